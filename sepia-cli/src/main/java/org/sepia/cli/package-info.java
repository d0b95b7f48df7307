/** The {@code sepia} command: one picocli class for each subcommand. */
@NullMarked
package org.sepia.cli;

import org.jspecify.annotations.NullMarked;
