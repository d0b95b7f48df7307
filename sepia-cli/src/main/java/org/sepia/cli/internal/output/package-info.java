/** What the commands print: JSON, text rendered from the same tree, and progress. */
@NullMarked
package org.sepia.cli.internal.output;

import org.jspecify.annotations.NullMarked;
