package org.sepia.privacypeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * What one privacy peer holds for one window: at most one submission from each input peer, for
 * good. A refusal is an {@link IllegalArgumentException} with a sentence. Not thread-safe.
 */
final class Submissions {
  private final WindowPlan plan;
  private final Set<String> invited;
  private final Map<String, UUID> ids = new HashMap<>();
  private final Map<String, byte[]> shares = new HashMap<>();
  private boolean closed;

  Submissions(WindowPlan plan) {
    this.plan = plan;
    this.invited = Set.copyOf(plan.inputPeers());
  }

  /** Whether an announced submission must be read; if not, it is held already. */
  boolean wants(String inputPeer, UUID id, int size) {
    checkArgument(invited.contains(inputPeer), "It takes no part in this window.");
    checkArgument(
        size == plan.layout().size(),
        "A submission to this job has %s bytes, not %s.",
        plan.layout().size(),
        size);
    UUID held = ids.get(inputPeer);
    if (held != null) {
      // Shares of two sharings of one input would reconstruct to noise.
      checkArgument(held.equals(id), "It has already made another submission to this window.");
      return false;
    }
    checkArgument(!closed, "The window has closed.");
    return true;
  }

  /** Keeps a submission whose form has been checked, unless it is a resend. */
  void add(String inputPeer, UUID id, byte[] submission) {
    if (wants(inputPeer, id, submission.length)) {
      ids.put(inputPeer, id);
      shares.put(inputPeer, submission);
    }
  }

  boolean awaits(String inputPeer) {
    return !closed && invited.contains(inputPeer) && !ids.containsKey(inputPeer);
  }

  Set<String> submitters() {
    return Set.copyOf(ids.keySet());
  }

  boolean isComplete() {
    return ids.size() == invited.size();
  }

  /** Takes no more, and says which are held. */
  Map<String, UUID> close() {
    closed = true;
    return Map.copyOf(ids);
  }

  /** The shares of these input peers, in their order. */
  Map<String, byte[]> of(List<String> roster) {
    Map<String, byte[]> chosen = new LinkedHashMap<>();
    roster.forEach(name -> chosen.put(name, shares.get(name)));
    return chosen;
  }

  /** Closes, and forgets the shares. The ids stay, so that a resend still gets its answer. */
  void drop() {
    closed = true;
    shares.clear();
  }
}
