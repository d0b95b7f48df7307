/**
 * Live capture on Linux: a memory-mapped ring and a flow table for each lane. JNA makes the system
 * calls, and packets never pass through it.
 */
@NullMarked
package org.sepia.capture.internal.live;

import org.jspecify.annotations.NullMarked;
