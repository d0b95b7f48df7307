/** What makes a peer a daemon: one thread that feeds it messages and time, and its monitoring. */
@NullMarked
package org.sepia.daemon.internal;

import org.jspecify.annotations.NullMarked;
