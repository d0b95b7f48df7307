/**
 * The input peer of a local run, such as {@code sepia run}. It has no journal: it sends its shares
 * once, and counts the privacy peers' reports. A federation's input peer is in {@code daemon}.
 */
@NullMarked
package org.sepia.inputpeer.internal.local;

import org.jspecify.annotations.NullMarked;
