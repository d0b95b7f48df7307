package org.sepia.privacypeer.internal.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Frames;
import org.sepia.privacypeer.internal.agreement.AttemptReport;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.PeerStatus;
import org.sepia.privacypeer.internal.consensus.DurableRaftState;
import org.sepia.privacypeer.internal.consensus.RaftMessage;
import org.sepia.testsupport.Samples;

/** The bodies of coordination messages. Their fields are named after the records' components. */
class CoordinationSampleTest {
  private static final BatchId BATCH = new BatchId(Instant.EPOCH, "flows", HashCode.fromInt(0));

  @Test
  void everyKindIsWrittenAndReadAsInTheSamples() throws IOException {
    Map<String, CoordinationBody> notes = notes();
    assertThat(notes.values().stream().<Class<?>>map(Object::getClass))
        .hasSameElementsAs(Samples.kinds(CoordinationBody.class).toList());
    Map<String, String> stored =
        Samples.matchText(
            "wire-" + Frames.VERSION + "/memos.txt",
            Maps.transformValues(notes, note -> new String(note.about(BATCH).body(), UTF_8)));
    assertThat(
            Maps.transformValues(
                stored,
                text ->
                    CoordinationBody.in(new PeerMessage.Coordination(BATCH, text.getBytes(UTF_8)))))
        .isEqualTo(notes);
  }

  @Test
  void soAreTheFieldsOfFormat2() throws IOException {
    NavigableMap<String, UUID> held = ImmutableSortedMap.of("a", new UUID(1, 2));
    Ledger ledger =
        new Ledger(
            5,
            held,
            new Ledger.Verdict(
                ImmutableSortedMap.of("b", Ledger.Verdict.ABSENT), List.of("p1", "p2"), 2),
            new Ledger.Attempt(ImmutableSortedMap.of("p1", -7L), List.of("ports"), List.of("p2")),
            ImmutableSortedMap.of(),
            2,
            1);
    CoordinationBody status =
        new CoordinationBody.Update(
            9, new PeerStatus(-7, ImmutableSortedSet.of("p2"), true, held, ledger, null, 2, true));
    String stored =
        Samples.matchText(
                "wire-" + Frames.VERSION + "/format-2-coordination.txt",
                Map.of("status", new String(status.about(BATCH).body(), UTF_8)))
            .get("status");
    assertThat(CoordinationBody.in(new PeerMessage.Coordination(BATCH, stored.getBytes(UTF_8))))
        .isEqualTo(status);
  }

  private static Map<String, CoordinationBody> notes() {
    NavigableMap<String, UUID> held = ImmutableSortedMap.of("a", new UUID(1, 2));
    NavigableMap<String, String> disqualified = ImmutableSortedMap.of("b", "Why.");
    Ledger ledger =
        new Ledger(
            5,
            held,
            new Ledger.Verdict(disqualified, List.of("p1", "p2")),
            new Ledger.Attempt(ImmutableSortedMap.of("p1", -7L), List.of("ports"), null),
            ImmutableSortedMap.of(
                "top", new Ledger.Finish(3, null), "total", new Ledger.Finish(4, "Too few.")),
            2,
            1);
    AttemptReport finding =
        new AttemptReport(
            4, true, disqualified, Map.of("top", "0123"), Map.of("total", "Too few."));
    ImmutableSortedSet<String> links = ImmutableSortedSet.of("p2");
    Map<String, CoordinationBody> notes = new TreeMap<>();
    notes.put("concluded", new CoordinationBody.Concluded(ledger));
    notes.put(
        "standing",
        new CoordinationBody.Update(
            9, new PeerStatus(-7, links, true, held, ledger, finding, null, null)));
    notes.put(
        "standing-at-first",
        new CoordinationBody.Update(
            1, new PeerStatus(-7, links, false, held, Ledger.BLANK, null, null, null)));
    for (RaftMessage.Kind kind : RaftMessage.Kind.values()) {
      List<DurableRaftState.Entry> entries =
          kind == RaftMessage.Kind.APPEND
              ? List.of(new DurableRaftState.Entry(6, "A proposal."))
              : List.of();
      notes.put(
          "raft-" + kind, new CoordinationBody.Raft(new RaftMessage(kind, 1, 2, 3, 4, 5, entries)));
    }
    return notes;
  }
}
