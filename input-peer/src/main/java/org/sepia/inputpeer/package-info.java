/**
 * The input peer, to run inside another program: {@link org.sepia.inputpeer.InputPeer} shares a
 * window's data with a federation's privacy peers and receives the result.
 */
@NullMarked
package org.sepia.inputpeer;

import org.jspecify.annotations.NullMarked;
