package org.sepia.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/**
 * For tests: what a cheat does to one of its frames.
 *
 * @param frame the frame, as an honest run had it; its sender is the cheat
 * @param position which of its elements or bytes is changed, counted round
 * @param amount what is added to that; if it comes to 0, 1 is
 */
record Lie(FrameLog.Entry frame, Manner manner, int position, long amount) {
  enum Manner {
    /**
     * Changes an element for every receiver, and goes on as if that were the truth: the cheat's own
     * sum in a resharing changes alike, so that only the check of products can tell.
     */
    ALTERS_AND_BELIEVES,
    /** Changes an element for every receiver. */
    ALTERS,
    /** Changes an element for one receiver. */
    EQUIVOCATES,
    /** Sends one receiver nothing more. */
    WITHHOLDS,
    /** Sends one receiver a frame that is too short, repeated, or full of ones. */
    GARBLES
  }

  /** Whether it changes the value that a frame at its place has on this link. */
  boolean shifts(int sender, int receiver) {
    return sender == frame.sender()
        && switch (manner) {
          case ALTERS_AND_BELIEVES, ALTERS -> true;
          case EQUIVOCATES -> receiver == frame.receiver();
          case WITHHOLDS, GARBLES -> false;
        };
  }

  /** Changes an element to another, or a byte where the frame has no elements. */
  void shift(byte[] bytes) {
    long id = requireNonNull(Header.read(bytes)).modulus();
    int body = bytes.length - Header.BYTES;
    if (id > 0) {
      Kernels field = new Kernels(Field.of(id));
      long[] elements = new long[body / field.bytes()];
      boolean unused = field.unpack(bytes, Header.BYTES, elements, 0, elements.length);
      int at = position % elements.length;
      elements[at] = field.modulus().add(elements[at], Math.max(1, field.modulus().reduce(amount)));
      field.pack(elements, elements.length, bytes, Header.BYTES);
    } else {
      bytes[Header.BYTES + position % body] ^= (byte) Math.max(1, amount & 0xff);
    }
  }

  List<byte[]> garble(byte[] bytes) {
    return switch (position % 3) {
      case 0 -> List.of(Arrays.copyOf(bytes, bytes.length - 1));
      case 1 -> List.of(bytes, bytes.clone());
      default -> {
        Arrays.fill(bytes, Header.BYTES, bytes.length, (byte) -1);
        yield List.of(bytes);
      }
    };
  }
}
