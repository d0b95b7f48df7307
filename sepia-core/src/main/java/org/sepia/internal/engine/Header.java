package org.sepia.internal.engine;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The start of every frame between privacy peers. Sender and receiver each compute the header from
 * their own position in the protocol, so the first step in which they differ is caught at once.
 *
 * @param kind what the frame is for
 * @param step how many steps the lane took before this one
 * @param lane which lane it belongs to
 * @param modulus the {@link Arithmetic#id} of its elements' field, or 0
 * @param length the number of elements in the whole step, or of branches in a fork
 */
record Header(Kind kind, int step, long lane, long modulus, long length) {
  static final int BYTES = 32;

  /** The engine's version: peers with different ones would compute different things. */
  static final short VERSION = 1;

  enum Kind {
    HELLO(1, "the start of the session"),
    FINISHED(2, "the end of the computation"),
    ABORT(3, "an abort"),
    FORK(4, "a fork"),
    MULTIPLY(5, "a multiplication"),
    DEAL(6, "a dealing"),
    OPEN(7, "an opening"),
    BROADCAST(8, "a broadcast"),
    GROUP_KEYS(9, "the choice of group keys"),
    HANDOVER(10, "a shuffle"),
    AGREE(11, "the check before an opening"),
    RESHARE(12, "a resharing"),
    COMPARE(13, "a comparison of what was received"),
    CHECK(14, "a check of products"),
    REPAIR(15, "a repair of shares"),
    ALARM(16, "an alarm");

    private final short code;
    private final String phrase;

    Kind(int code, String phrase) {
      this.code = (short) code;
      this.phrase = phrase;
    }
  }

  /** The header of a frame about the session as a whole. */
  static Header control(Kind kind) {
    return new Header(kind, 0, 0, 0, 0);
  }

  /** The header of a frame, or null if it has none that this version knows. */
  static @Nullable Header read(byte[] frame) {
    ByteBuffer in = ByteBuffer.wrap(frame);
    if (frame.length < BYTES || in.getShort() != VERSION) {
      return null;
    }
    short code = in.getShort();
    for (Kind kind : Kind.values()) {
      if (kind.code == code) {
        return new Header(kind, in.getInt(), in.getLong(), in.getLong(), in.getLong());
      }
    }
    return null;
  }

  /** Writes this header at the start of a frame, and returns the position after it. */
  ByteBuffer write(byte[] frame) {
    return ByteBuffer.wrap(frame)
        .putShort(VERSION)
        .putShort(kind.code)
        .putInt(step)
        .putLong(lane)
        .putLong(modulus)
        .putLong(length);
  }

  /** A whole frame with this header. */
  byte[] frame(byte[] body) {
    byte[] frame = new byte[BYTES + body.length];
    write(frame).put(body);
    return frame;
  }

  @Override
  public String toString() {
    return switch (kind) {
      case HELLO, FINISHED, ABORT, ALARM, GROUP_KEYS -> kind.phrase;
      case FORK -> "a fork into %d branches (step %d)".formatted(length, step);
      case AGREE, COMPARE -> "%s (step %d)".formatted(kind.phrase, step);
      default ->
          "%s of %d%s in GF(%d) (step %d)"
              .formatted(kind.phrase, length, modulus < 0 ? " words" : "", Math.abs(modulus), step);
    };
  }
}
