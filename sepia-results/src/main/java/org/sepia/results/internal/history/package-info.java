/**
 * Keeps an input peer's own values beside the aggregates, in the form in which the analysis reads
 * them.
 */
@NullMarked
package org.sepia.results.internal.history;

import org.jspecify.annotations.NullMarked;
