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
import org.sepia.compatibility.Samples;
import org.sepia.net.internal.edition.BatchId;
import org.sepia.net.internal.letter.Letter;
import org.sepia.net.internal.wire.Frames;
import org.sepia.privacypeer.internal.agreement.Finding;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.agreement.Standing;
import org.sepia.privacypeer.internal.consensus.Motion;
import org.sepia.privacypeer.internal.consensus.Votes;

/** The bodies of memos. Their fields are named after the records' components. */
class NoteSampleTest {
  private static final BatchId BATCH = new BatchId(Instant.EPOCH, "flows", HashCode.fromInt(0));

  @Test
  void everyKindIsWrittenAndReadAsInTheSamples() throws IOException {
    Map<String, Note> notes = notes();
    assertThat(notes.values().stream().<Class<?>>map(Object::getClass))
        .hasSameElementsAs(Samples.kinds(Note.class).toList());
    Map<String, String> stored =
        Samples.matchText(
            "wire-" + Frames.VERSION + "/memos.txt",
            Maps.transformValues(notes, note -> new String(note.about(BATCH).body(), UTF_8)));
    assertThat(
            Maps.transformValues(
                stored, text -> Note.in(new Letter.Memo(BATCH, text.getBytes(UTF_8)))))
        .isEqualTo(notes);
  }

  private static Map<String, Note> notes() {
    NavigableMap<String, UUID> held = ImmutableSortedMap.of("a", new UUID(1, 2));
    NavigableMap<String, String> disqualified = ImmutableSortedMap.of("b", "Why.");
    Ledger ledger =
        new Ledger(
            5,
            held,
            new Ledger.Verdict(disqualified, List.of("p1", "p2")),
            new Ledger.Attempt(ImmutableSortedMap.of("p1", -7L), List.of("ports")),
            ImmutableSortedMap.of(
                "top", new Ledger.Finish(3, null), "total", new Ledger.Finish(4, "Too few.")),
            2,
            1);
    Finding finding =
        new Finding(4, true, disqualified, Map.of("top", "0123"), Map.of("total", "Too few."));
    ImmutableSortedSet<String> links = ImmutableSortedSet.of("p2");
    Map<String, Note> notes = new TreeMap<>();
    notes.put("concluded", new Note.Concluded(ledger));
    notes.put("standing", new Note.Update(9, new Standing(-7, links, true, held, ledger, finding)));
    notes.put(
        "standing-at-first",
        new Note.Update(1, new Standing(-7, links, false, held, Ledger.BLANK, null)));
    for (Motion.Kind kind : Motion.Kind.values()) {
      List<Votes.Entry> entries =
          kind == Motion.Kind.APPEND ? List.of(new Votes.Entry(6, "A proposal.")) : List.of();
      notes.put("raft-" + kind, new Note.Raft(new Motion(kind, 1, 2, 3, 4, 5, entries)));
    }
    return notes;
  }
}
