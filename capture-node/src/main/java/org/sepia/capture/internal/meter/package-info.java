/** Packets into flows. Each lane has a table of its own, and nothing is allocated for a packet. */
@NullMarked
package org.sepia.capture.internal.meter;

import org.jspecify.annotations.NullMarked;
