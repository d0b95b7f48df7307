/**
 * Reduces a peer's files or flows to the vector or the events that it shares. Start at {@link
 * org.sepia.inputpeer.internal.summary.Summaries}. Everything here is local and in the clear.
 */
@NullMarked
package org.sepia.inputpeer.internal.summary;

import org.jspecify.annotations.NullMarked;
