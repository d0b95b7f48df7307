package org.sepia.privacypeer.internal.daemon;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.net.internal.message.PeerMessage;

/** Takes members' questions, and calls for the others' histories. */
final class QuestionCalls {
  /** The most past questions that an input peer is told of when it connects, for its audit log. */
  private static final int MAX_MISSED = 200;

  private static final int MAX_UNASKED = 8;
  private static final Duration REPEAT = Duration.ofSeconds(1);

  private final PeerContext context;
  private Instant repeated = Instant.EPOCH;

  QuestionCalls(PeerContext context) {
    this.context = context;
  }

  boolean isAsked(Batch question) {
    return context.journal().call(question).isPresent();
  }

  /**
   * Notes a question and tells the others, or says why not. The members enforce the quota; this
   * count only keeps an asker from filling the disk.
   */
  Optional<String> take(String member, Batch question, byte[] signature) {
    if (isAsked(question)) {
      return Optional.empty();
    }
    if (!question.asker().equals(Optional.of(member))
        || !QuestionSignature.isValid(question, signature)) {
      return Optional.of("The question is not signed by its asker.");
    }
    // Or an asker could date it so that only the quickest members answer.
    if (context
        .now()
        .isAfter(
            question
                .due()
                .plus(Duration.between(question.due(), question.deadline()).dividedBy(2)))) {
      return Optional.of(
          "The question reached %s too late for all members to answer; ask again."
              .formatted(context.self()));
    }
    int quota = question.terms().jobs().get(0).scope().perDay();
    if (context.journal().questionsBefore(question) >= quota) {
      return Optional.of(
          "%s has had the job's %s questions from %s in 24 hours."
              .formatted(context.self(), quota, member));
    }
    context.journal().add(question, signature);
    call(question, question.inputPeers().subList(1, question.inputPeers().size()));
    return Optional.empty();
  }

  /**
   * Whether another privacy peer's word may open one more question that this peer has not been
   * asked.
   */
  boolean mayOpenUnasked(Collection<BatchRun> runs) {
    return runs.stream()
            .map(BatchRun::batch)
            .filter(batch -> batch.asker().isPresent() && !isAsked(batch))
            .count()
        < MAX_UNASKED;
  }

  /** Calls again on those that have yet to answer. */
  void repeat(Collection<BatchRun> runs) {
    if (Duration.between(repeated, context.now()).abs().compareTo(REPEAT) >= 0) {
      repeated = context.now();
      runs.stream()
          .filter(run -> run.batch().asker().isPresent() && !run.submissions().isClosed())
          .forEach(run -> call(run.batch(), run.submissions().awaited()));
    }
  }

  private void call(Batch question, List<String> members) {
    context
        .journal()
        .call(question)
        .ifPresent(
            call -> members.forEach(member -> context.environment().messages().send(member, call)));
  }

  /**
   * Tells a member of the questions that it may have missed. Under format 1 it may not know the
   * message.
   */
  void linked(String member) {
    Editions editions = context.environment().editions().get();
    if (editions.atOrLatest(context.now()).format() > 1) {
      for (PeerMessage.Call call : context.journal().calls(MAX_MISSED)) {
        if (editions
            .find(call.batch())
            .filter(question -> question.inputPeers().contains(member))
            .isPresent()) {
          context.environment().messages().send(member, call);
        }
      }
    }
  }
}
