package org.sepia.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** For tests: who sent whom which frames in a run, without their contents. */
public final class FrameLog implements MemoryNetwork.Relay {
  /** One of the frames that a step sends on each link. */
  record Place(Header.Kind kind, long lane, int step, int chunk) {
    static final Comparator<Place> ORDER =
        Comparator.comparingLong(Place::lane)
            .thenComparingInt(Place::step)
            .thenComparingInt(Place::chunk)
            .thenComparing(Place::kind);
  }

  /** A frame that was sent. */
  record Entry(Place place, int sender, int receiver, boolean hasBody) {}

  private record Link(Header header, int sender, int receiver) {}

  private final Multiset<Link> chunks = HashMultiset.create();
  private final List<Entry> entries = new ArrayList<>();

  @Override
  public List<byte[]> pass(int sender, int receiver, byte[] frame) {
    add(sender, receiver, frame);
    return List.of(frame);
  }

  @CanIgnoreReturnValue
  synchronized Entry add(int sender, int receiver, byte[] frame) {
    Header header = requireNonNull(Header.read(frame));
    int chunk = chunks.add(new Link(header, sender, receiver), 1);
    Place place = new Place(header.kind(), header.lane(), header.step(), chunk);
    Entry entry = new Entry(place, sender, receiver, frame.length > Header.BYTES);
    entries.add(entry);
    return entry;
  }

  /** In an order that does not depend on the threads' timing. */
  synchronized List<Entry> entries() {
    return entries.stream()
        .sorted(
            Comparator.comparing(Entry::place, Place.ORDER)
                .thenComparingInt(Entry::sender)
                .thenComparingInt(Entry::receiver))
        .toList();
  }
}
