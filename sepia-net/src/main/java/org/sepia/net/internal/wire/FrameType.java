package org.sepia.net.internal.wire;

import org.sepia.internal.engine.Transport;

/**
 * The kinds of frame, each with its code and the longest body it may have. Codes 1 and 5 to 9 are
 * reserved.
 */
enum FrameType {
  HEARTBEAT(2, 0),
  GOODBYE(3, 4096),
  CHUNK(4, Frames.CHUNK_BYTES),
  ENGINE(10, Transport.MAX_FRAME_BYTES),
  ABORT(11, 4096),
  INTRODUCTION(12, 4096),
  TERMS(13, 8),
  ENVELOPE(14, 4096),
  PROPOSAL(15, 6);

  private static final FrameType[] ALL = values();

  final int code;
  final int maxBytes;

  FrameType(int code, int maxBytes) {
    this.code = code;
    this.maxBytes = maxBytes;
  }

  static FrameType of(int code) {
    for (FrameType type : ALL) {
      if (type.code == code) {
        return type;
      }
    }
    throw new WireException("sent a frame of the unknown type " + code);
  }
}
