package org.sepia.capture.internal.survey;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.sepia.capture.internal.tls.Flight;

/**
 * Puts one direction's TCP segments in order for its flight. Where segments overlap, the bytes that
 * could be delivered first count. Sequence numbers wrap, so only their differences are compared.
 */
final class TcpReassembler {
  private static final int MOST_WAITING = 256;
  private static final int BYTES_PER_SEGMENT = 64;

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Segment(int sequence, byte[] bytes) {}

  final Flight flight = new Flight();
  private final List<Segment> waiting = new ArrayList<>();
  private int waitingBytes;
  private boolean started;
  private int first;
  private int next;

  /** Says where the flight starts, unless that is known. */
  void startAt(int sequence) {
    if (!started) {
      started = true;
      first = next = sequence;
    }
  }

  /** Whether it is known to have started somewhere else, and so belongs to another connection. */
  boolean startedOtherThan(int sequence) {
    return started && first != sequence;
  }

  void add(int sequence, byte[] data, int at, int length) {
    if (flight.isOver()) {
      return;
    }
    if (!started && Flight.startsAt(data, at, length)) {
      startAt(sequence);
    }
    if (started && sequence - next <= 0) {
      deliver(sequence, data, at, length);
      drain();
    } else if (waiting.size() < MOST_WAITING
        && waitingBytes + length <= Flight.LONGEST
        && (!started || sequence - next < Flight.LONGEST)) {
      waiting.add(new Segment(sequence, Arrays.copyOfRange(data, at, at + length)));
      waitingBytes += length;
    }
  }

  /** The bytes of memory that it holds, besides a constant. */
  int held() {
    return flight.held() + waitingBytes + BYTES_PER_SEGMENT * waiting.size();
  }

  private void deliver(int sequence, byte[] data, int at, int length) {
    int seen = next - sequence;
    if (seen >= 0 && seen < length) {
      flight.accept(data, at + seen, length - seen);
      next += length - seen;
    }
  }

  private void drain() {
    int base = next;
    waiting.sort(Comparator.comparingInt(segment -> segment.sequence() - base));
    int used = 0;
    for (Segment segment : waiting) {
      if (segment.sequence() - next > 0 && !flight.isOver()) {
        break;
      }
      deliver(segment.sequence(), segment.bytes(), 0, segment.bytes().length);
      waitingBytes -= segment.bytes().length;
      used++;
    }
    waiting.subList(0, used).clear();
  }
}
