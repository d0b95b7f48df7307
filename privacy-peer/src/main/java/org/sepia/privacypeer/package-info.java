/**
 * The privacy peer, to run inside another program: {@link org.sepia.privacypeer.PrivacyPeer} takes
 * a federation's shares and computes its jobs.
 */
@NullMarked
package org.sepia.privacypeer;

import org.jspecify.annotations.NullMarked;
