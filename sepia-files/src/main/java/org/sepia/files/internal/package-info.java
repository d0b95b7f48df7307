/** How bytes become text, and how a file is written in one step. */
@NullMarked
package org.sepia.files.internal;

import org.jspecify.annotations.NullMarked;
