/**
 * The privacy peer: it collects submissions for each open window, fixes the roster with the others,
 * computes, and reports to the input peers.
 */
@NullMarked
package org.sepia.privacypeer.internal;

import org.jspecify.annotations.NullMarked;
