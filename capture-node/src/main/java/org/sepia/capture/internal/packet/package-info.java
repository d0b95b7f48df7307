/**
 * Capture files and the frames in them. Nothing is allocated or copied for a packet: it is a set of
 * offsets into the reader's buffer.
 */
@NullMarked
package org.sepia.capture.internal.packet;

import org.jspecify.annotations.NullMarked;
