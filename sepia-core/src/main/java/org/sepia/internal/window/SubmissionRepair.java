package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.vector.SharedBackend;

/** Gives every member shares of each submission, from members whose shares of it fit together. */
final class SubmissionRepair {
  /** Submissions with the same senders and receiver share their rounds, up to so many bytes. */
  private static final int BYTES_AT_ONCE = 1 << 24;

  private final Lane lane;
  private final Committee committee;
  private final Layout layout;
  private final BinaryField binary;
  private final Map<String, StoredShares> held;

  /** With this member's own shares, of which it reads only those that it is a source of. */
  SubmissionRepair(SharedBackend engine, Layout layout, Map<String, StoredShares> held) {
    lane = engine.session().lane();
    committee = engine.session().committee();
    binary = engine.gates().field();
    this.layout = layout;
    this.held = held;
  }

  /**
   * This member's shares of each submission: its own if it is a source, and otherwise repaired
   * ones, which are still unchecked.
   *
   * @param sources by input peer, t + 1 or more members
   */
  Map<String, StoredShares> run(Map<String, int[]> sources, RepairStore store) {
    Map<String, StoredShares> repaired = new HashMap<>();
    for (int receiver = 0; receiver < committee.size(); receiver++) {
      for (var bySenders : lackedBy(receiver, sources).entrySet()) {
        int each = Math.max(1, BYTES_AT_ONCE / Math.max(1, layout.size()));
        for (List<String> names : Lists.partition(bySenders.getValue(), each)) {
          repair(Ints.toArray(bySenders.getKey()), receiver, names)
              .forEach(
                  (name, bytes) ->
                      repaired.put(name, StoredShares.repaired(store.put(name, bytes))));
        }
      }
    }
    return Maps.toMap(
        sources.keySet(), name -> repaired.containsKey(name) ? repaired.get(name) : own(name));
  }

  private StoredShares own(String name) {
    StoredShares stored = held.get(name);
    checkArgument(stored != null, "It lacks the shares of %s, which it is said to have.", name);
    return stored;
  }

  private Map<List<Integer>, List<String>> lackedBy(int member, Map<String, int[]> sources) {
    Map<List<Integer>, List<String>> bySenders = new LinkedHashMap<>();
    sources.forEach(
        (name, members) -> {
          if (!Ints.contains(members, member)) {
            List<Integer> senders = Ints.asList(members).subList(0, committee.threshold() + 1);
            bySenders.computeIfAbsent(senders, unused -> new ArrayList<>()).add(name);
          }
        });
    return bySenders;
  }

  /** One round for each field. At the receiver, returns its shares. */
  private Map<String, byte[]> repair(int[] senders, int receiver, List<String> names) {
    boolean sends = Ints.contains(senders, committee.self());
    boolean receives = receiver == committee.self();
    Map<Arithmetic, List<Row>> rows = new LinkedHashMap<>();
    Map<String, byte[]> result = new LinkedHashMap<>();
    List<Runnable> packing = new ArrayList<>();
    for (String name : names) {
      HeldSubmission source = sends ? new HeldSubmission(layout, own(name)) : null;
      byte[] bytes = new byte[receives ? layout.size() : 0];
      for (Part part : parts(source)) {
        long[] shares = new long[receives ? part.length() : 0];
        rows.computeIfAbsent(part.field(), unused -> new ArrayList<>())
            .add(new Row(part.shares(), shares, 0, part.length()));
        packing.add(() -> part.field().pack(shares, shares.length, bytes, part.offset()));
      }
      result.put(name, bytes);
    }
    rows.forEach((field, some) -> lane.repair(field, senders, receiver, some));
    if (!receives) {
      return Map.of();
    }
    packing.forEach(Runnable::run); // in order, as packing elements writes beyond them
    return result;
  }

  /** A run of a submission's shares in one field, and where in its bytes they lie. */
  private record Part(Arithmetic field, int length, int offset, Row.Source shares) {}

  private List<Part> parts(@Nullable HeldSubmission source) {
    List<Part> parts = new ArrayList<>();
    for (Layout.Section section : layout.sections()) {
      Row.Source shares =
          (position, count, block) ->
              section.read(requireNonNull(source).elements, position, block, 0, count);
      parts.add(
          new Part(
              lane.session().kernels(section.field()), section.length(), section.offset(), shares));
    }
    int words = Math.toIntExact(layout.words().words());
    Supplier<long[]> all =
        Suppliers.memoize(
            () ->
                layout
                    .words()
                    .read(
                        requireNonNull(source).words, committee.point(committee.self()), 0, words));
    Row.Source shares =
        (position, count, block) -> System.arraycopy(all.get(), position, block, 0, count);
    parts.add(new Part(binary, words, layout.elementBytes(), shares));
    return parts;
  }
}
