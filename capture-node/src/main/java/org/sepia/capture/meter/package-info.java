/** Packets in, flow records out. */
@NullMarked
package org.sepia.capture.meter;

import org.jspecify.annotations.NullMarked;
