/**
 * Is it just us, or everyone? An input peer's own values beside the aggregates, as plain data, and
 * the anomalies in them. All of it is private to the peer.
 */
@NullMarked
package org.sepia.results.internal.analysis;

import org.jspecify.annotations.NullMarked;
