/** Raft among the privacy peers, through MicroRaft, without threads or sockets of its own. */
@NullMarked
package org.sepia.privacypeer.internal.consensus;

import org.jspecify.annotations.NullMarked;
