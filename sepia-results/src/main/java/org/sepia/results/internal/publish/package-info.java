/** Noisy results as files for outsiders. */
@NullMarked
package org.sepia.results.internal.publish;

import org.jspecify.annotations.NullMarked;
