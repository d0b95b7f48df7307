package org.sepia.privacypeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.StoredShares;
import org.sepia.net.internal.letter.Letter;

/** The submissions to one batch: at most one from each input peer, and each of the batch's size. */
final class ReceivedSubmissions {
  private static final Duration MIN_GRACE = Duration.ofSeconds(5);
  private static final Duration MAX_GRACE = Duration.ofSeconds(30);

  private final Batch batch;
  private final PeerContext context;
  private final NavigableMap<String, UUID> held;
  private final Set<String> abstainers = new HashSet<>();
  private final Set<String> lost = new HashSet<>();
  private boolean closed;

  ReceivedSubmissions(Batch batch, PeerContext context) {
    this.batch = batch;
    this.context = context;
    this.held = new TreeMap<>(context.journal().submissions(batch));
    this.closed = context.journal().isClosed(batch);
  }

  /** Stores a submission if it can still count, and answers it. */
  Letter take(String member, Letter.Submission submission, @Nullable Map<String, UUID> roster) {
    UUID id = submission.id();
    Letter receipt = new Letter.Receipt(batch.id(), id);
    if (id.equals(held.get(member))) {
      return receipt;
    } else if (lost.contains(member)) {
      // The id is the sender's choice, so these need not be the shares that were verified.
      return refusal(
          true, context.self() + " has lost your shares, and cannot take others for them.");
    } else if (roster != null && !id.equals(roster.get(member))) {
      return refusal(true, "The roster was fixed before this submission arrived.");
    } else if (roster == null && held.containsKey(member)) {
      return refusal(false, context.self() + " holds another submission of yours to this window.");
    } else if (roster == null && closed) {
      return refusal(false, context.self() + " has closed the window, and waits for its roster.");
    }
    byte[] shares = submission.shares();
    try {
      checkForm(shares);
    } catch (IllegalArgumentException e) {
      return refusal(true, String.valueOf(e.getMessage()));
    }
    context.files().write(batch, member, id, shares);
    context.journal().add(batch, member, id);
    held.put(member, id);
    context.metrics().submissions().labelValues("stored").inc();
    return receipt;
  }

  private void checkForm(byte[] shares) {
    checkArgument(
        shares.length == batch.size(context.self()),
        "A submission to this window has %s bytes, not %s.",
        batch.size(context.self()),
        shares.length);
    for (JobTerms job : batch.jobs()) {
      job.layout().check(StoredShares.of(shares).from(batch.offset(job, context.self())));
    }
  }

  private Letter refusal(boolean lasting, String sentence) {
    return new Letter.Refusal(batch.id(), lasting, sentence);
  }

  void abstain(String member) {
    abstainers.add(member);
  }

  /** Gives up shares that have been damaged on disk, for good. */
  void lose(Set<String> members) {
    held.keySet().removeAll(members);
    lost.addAll(members);
  }

  /** Closes once nobody is awaited, the roster is known or time is up. */
  void closeIfDue(boolean hasRoster) {
    if (!closed && (hasRoster || awaited().isEmpty() || !context.now().isBefore(closingTime()))) {
      context.journal().markClosed(batch);
      closed = true;
    }
  }

  /** The deadline, or later after a start: input peers need a moment to find this peer again. */
  private Instant closingTime() {
    Duration grace =
        Comparators.min(MAX_GRACE, Comparators.max(MIN_GRACE, batch.edition().timing().deadline()));
    return Comparators.max(batch.deadline(), context.started().plus(grace));
  }

  List<String> awaited() {
    return batch.edition().inputPeers().stream()
        .filter(name -> !held.containsKey(name) && !abstainers.contains(name))
        .toList();
  }

  boolean isClosed() {
    return closed;
  }

  NavigableMap<String, UUID> held() {
    return ImmutableSortedMap.copyOfSorted(held);
  }
}
