package org.sepia.internal.engine;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;

/**
 * One round: rows are cut into chunks, and each chunk is sent as soon as it is computed, so that
 * computation overlaps transfer.
 *
 * <p>A peer sends at most {@link #WINDOW} chunks beyond the last it has received. For every chunk
 * it also hears from its successor in the ring, if only an empty frame. So no peer gets more than m
 * windows ahead of any other, which bounds every queue without a message of acknowledgement.
 */
abstract class Exchange {
  /** The elements in one frame. */
  static final int CHUNK = 8192;

  /** At 320 ms round-trip time this lets each lane send 1.6 M elements a second on each link. */
  static final int WINDOW = 32;

  final Lane lane;
  final Committee committee;
  final Arithmetic field;

  /** The words of a row for each that is sent. */
  private final int wordsForOne;

  Exchange(Lane lane, Arithmetic field) {
    this(lane, field, 1);
  }

  Exchange(Lane lane, Arithmetic field, int wordsForOne) {
    this.wordsForOne = wordsForOne;
    this.lane = lane;
    this.committee = lane.session().committee();
    this.field = field;
  }

  /** Whether one member sends elements to another. */
  abstract boolean carries(int sender, int receiver);

  /** Computes a block, and packs what each receiver gets at {@code at} in its frame. */
  abstract void produce(Row row, int position, int count, byte[][] frames, int at);

  /** Takes in a block from each sender's frame. */
  abstract void consume(Row row, int position, int count, byte[][] frames, int at);

  final void run(Header.Kind kind, List<Row> rows) {
    long total = rows.stream().mapToLong(row -> row.to - row.from).sum();
    if (total == 0) {
      return;
    }
    Header header = lane.step(kind, field.id(), total);
    int self = committee.self();
    int[] receivers = others(member -> talks(self, member));
    int[] senders = others(member -> talks(member, self));
    byte[][] outgoing = lane.frames(Header.BYTES + (int) Math.min(total, CHUNK) * field.bytes());
    byte[][] incoming = new byte[committee.size()][];
    Cursor sending = new Cursor(rows, total);
    Cursor receiving = new Cursor(rows, total);

    while (receiving.left > 0) {
      long ahead = receiving.left - sending.left;
      boolean maySend = sending.left > 0 && ahead < (long) WINDOW * CHUNK * wordsForOne;
      if (maySend && (ahead == 0 || !lane.hasFrames(senders))) {
        int body = bytes(sending.nextChunk());
        sending.advance(this::produce, outgoing);
        for (int member : receivers) {
          header.write(outgoing[member]);
          lane.session()
              .send(member, outgoing[member], Header.BYTES + (carries(self, member) ? body : 0));
        }
      } else {
        int count = receiving.nextChunk();
        for (int member : senders) {
          incoming[member] = lane.receive(member, header, carries(member, self) ? bytes(count) : 0);
        }
        receiving.advance(this::consume, incoming);
        for (int member : senders) {
          FrameArrays.release(incoming[member]);
        }
        if (kind == Header.Kind.MULTIPLY) {
          lane.session()
              .countMultiplications((long) count / field.stride() * Long.bitCount(field.one()));
        }
      }
    }
    lane.countRound();
  }

  private int bytes(int words) {
    return words / wordsForOne * field.bytes();
  }

  private boolean talks(int sender, int receiver) {
    return carries(sender, receiver) || committee.distance(receiver, sender) == 1;
  }

  /** The other members that pass a test, in ring order. */
  final int[] others(IntPredicate test) {
    return Arrays.stream(committee.others()).filter(test).toArray();
  }

  /** Reads elements from a member's frame, refusing any that is not in the field. */
  final void unpack(int member, byte[] frame, int from, long[] into, int at, int count) {
    if (!field.unpack(frame, from, into, at, count)) {
      throw lane.session()
          .forGood(
              new ComputationException(
                  committee.name(member)
                      + " sent a number that is not an element of "
                      + field
                      + "."));
    }
  }

  private interface BlockStep {
    void run(Row row, int position, int count, byte[][] frames, int at);
  }

  /** A position in the rows, taken end to end. */
  private final class Cursor {
    private final List<Row> rows;
    private long left;
    private int row;
    private int done;

    Cursor(List<Row> rows, long total) {
      this.rows = rows;
      this.left = total;
    }

    int nextChunk() {
      return (int) Math.min(left, (long) CHUNK * wordsForOne / field.stride() * field.stride());
    }

    void advance(BlockStep step, byte[][] frames) {
      int chunk = nextChunk();
      int block = Row.BLOCK - Row.BLOCK % field.stride();
      for (int filled = 0; filled < chunk; ) {
        Row current = rows.get(row);
        int position = current.from + done;
        int count = Math.min(Math.min(block, chunk - filled), current.to - position);
        if (count == 0) {
          row++;
          done = 0;
          continue;
        }
        step.run(current, position, count, frames, Header.BYTES + bytes(filled));
        done += count;
        filled += count;
      }
      left -= chunk;
    }
  }
}
