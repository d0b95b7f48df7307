/** Files that say which AS announces which prefix. */
@NullMarked
package org.sepia.capture.internal.origin;

import org.jspecify.annotations.NullMarked;
