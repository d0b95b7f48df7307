package org.sepia.privacypeer.internal.agreement;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where one privacy peer stands with a batch. It tells the others whenever this changes, and again
 * from time to time, so whoever leads can carry on from any point and no single message matters.
 *
 * @param incarnation tells this run of its daemon from the others
 * @param links the other privacy peers of the edition to which it has a link
 * @param closed whether it has promised, on disk, to take no submission that is not in the roster
 * @param held the submissions on its disk, by input peer
 * @param admitted under active security, the attempt whose verified shares it has stored
 * @param alarm true if it knows of a failed check in the batch
 */
public record PeerStatus(
    long incarnation,
    NavigableSet<String> links,
    boolean closed,
    NavigableMap<String, UUID> held,
    Ledger ledger,
    @JsonProperty("finding") @JsonSetter(nulls = Nulls.SET) @Nullable AttemptReport attemptReport,
    @JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET)
        @Nullable Integer admitted,
    @JsonInclude(JsonInclude.Include.NON_NULL) @JsonSetter(nulls = Nulls.SET)
        @Nullable Boolean alarm) {

  boolean holds(Map<String, UUID> roster) {
    return held.entrySet().containsAll(roster.entrySet());
  }
}
