/**
 * The privacy peer of a local run, such as {@code sepia run}. It has no journal and no consensus:
 * it holds the submissions in memory, and needs every other privacy peer to be up. A federation's
 * privacy peer is in {@code daemon}.
 */
@NullMarked
package org.sepia.privacypeer.internal.local;

import org.jspecify.annotations.NullMarked;
