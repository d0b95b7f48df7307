package org.sepia.local.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterators;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.net.internal.message.PeerMessage;

/** Rewrites the messages of a privacy peer that runs the honest code, against the input peer a. */
final class Liar {
  static final String VICTIM = "a";
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * What it says. Those that change a ledger change it in its status, and in what it proposes as
   * the leader.
   */
  enum Lie {
    NONE,
    /** It never got the victim's shares. */
    NEVER_RECEIVED,
    /** The same, and the roster is without the victim. */
    LEAVES_OUT,
    /** The roster is without the victim for some peers, and with it for the others. */
    TWO_ROSTERS,
    /** The victim failed verification. */
    DISQUALIFIES,
    /** The same, to some peers. */
    TWO_VERDICTS,
    /** The window is over, and the victim is to blame. */
    BLAMES,
    /** The victim has left a job out of its submission. */
    FORGES_AN_ID,
    /** It is on every committee, even if a member distrusts it. */
    SEATS_ITSELF
  }

  private final Lie lie;

  private final String name;

  Liar(String name, Lie lie) {
    this.name = name;
    this.lie = lie;
  }

  PeerMessage rewrite(PeerMessage message, String receiver) {
    boolean spared =
        (lie == Lie.TWO_ROSTERS || lie == Lie.TWO_VERDICTS)
            && receiver.charAt(receiver.length() - 1) % 2 == 0;
    if (message instanceof PeerMessage.Ending && lie == Lie.BLAMES) {
      return new PeerMessage.Ending(
          message.batch(),
          Map.of(),
          Map.of("sum", "Disqualified: a.", "distinct", "Disqualified: a."));
    } else if (!(message instanceof PeerMessage.Coordination coordination)
        || lie == Lie.NONE
        || spared) {
      return message;
    } else {
      try {
        return new PeerMessage.Coordination(
            message.batch(), JSON.writeValueAsBytes(rewrite(JSON.readTree(coordination.body()))));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private JsonNode rewrite(JsonNode note) throws IOException {
    if (note.findPath("held") instanceof ObjectNode held && lie.compareTo(Lie.TWO_ROSTERS) <= 0) {
      held.remove(VICTIM);
    }
    if (note.findPath("ledger") instanceof ObjectNode ledger) {
      forge(ledger);
    }
    for (JsonNode entry : note.findPath("entries")) {
      String proposal = entry.path("proposal").asText();
      if (proposal.startsWith("{")) {
        ObjectNode ledger = (ObjectNode) JSON.readTree(proposal);
        forge(ledger);
        ((ObjectNode) entry).put("proposal", ledger.toString());
      }
    }
    return note;
  }

  private void forge(ObjectNode ledger) {
    if (!(ledger.get("roster") instanceof ObjectNode roster)) {
      return;
    }
    switch (lie) {
      case LEAVES_OUT, TWO_ROSTERS -> roster.remove(VICTIM);
      case FORGES_AN_ID -> roster.put(VICTIM, SubmissionId.VETO.toString());
      case DISQUALIFIES, TWO_VERDICTS -> {
        if (ledger.path("verdict").path("disqualified") instanceof ObjectNode disqualified) {
          disqualified.put(VICTIM, "its shares do not lie on one polynomial");
        }
      }
      case BLAMES -> {
        ledger.putNull("attempt");
        List.of("sum", "distinct")
            .forEach(
                job ->
                    ((ObjectNode) ledger.get("finishes"))
                        .putObject(job)
                        .put("attempt", 0)
                        .put("failure", "Disqualified: a."));
      }
      case SEATS_ITSELF -> {
        if (ledger.path("attempt").path("committee") instanceof ObjectNode committee
            && !committee.has(name)) {
          committee.remove(Iterators.getLast(committee.fieldNames()));
          committee.put(name, 0);
        }
      }
      case NONE, NEVER_RECEIVED -> {}
    }
  }
}
