package org.sepia.inputpeer.internal.daemon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.mpc.ComputationException;
import org.sepia.protocol.Key;
import org.sepia.protocol.Result;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;

/** A question and its answer as scripts read them. They rely on its names. */
public final class AnswerDocument {
  /**
   * A key of the asker's list that was not put to the others.
   *
   * @param reason {@code never-share}, {@code benign} or {@code key-kinds}
   */
  record LeftOut(Key key, String reason) {}

  private record Asked(
      int version,
      String job,
      String asked,
      String since,
      String until,
      int keys,
      List<LeftOut> notAsked) {}

  /**
   * Who stands behind an answer.
   *
   * @param inputs the members that answered
   * @param incomplete whether some history lacked a part, so that each count is a lower bound
   */
  private record Answered(
      List<String> inputs, List<String> missing, List<String> disqualified, boolean incomplete) {}

  private record Unanswered(String reason, boolean provisional) {}

  private AnswerDocument() {}

  static String question(Batch question, int keys, List<LeftOut> leftOut) {
    return Json.line(
        new Asked(
            1,
            question.jobs().get(0).name(),
            question.start().toString(),
            question.span().lowerEndpoint().toString(),
            question.span().upperEndpoint().toString(),
            keys,
            leftOut));
  }

  static String ending(Conclusion conclusion) {
    if (conclusion instanceof Conclusion.Failed failed) {
      return Json.line(new Unanswered(failed.reason(), failed.provisional()));
    }
    Conclusion.Computed computed = (Conclusion.Computed) conclusion;
    Result<?> result = computed.result();
    JsonNode value = Json.tree(result.value());
    ObjectNode all =
        value instanceof ObjectNode fields
            ? fields
            : JsonNodeFactory.instance.objectNode().set("answers", value);
    all.setAll(
        (ObjectNode)
            Json.tree(
                new Answered(
                    result.inputs().subList(1, result.inputs().size()),
                    computed.missing(),
                    List.copyOf(result.disqualified().keySet()),
                    result.clipped())));
    return Json.line(all);
  }

  /**
   * The two as one object.
   *
   * @throws ComputationException if there is no answer, with the reason
   */
  public static ObjectNode of(QuestionLog.Own own) {
    ObjectNode question = (ObjectNode) Json.parse(own.question());
    JsonNode ending = own.answer() == null ? null : Json.parse(own.answer());
    if (ending != null && !ending.has("reason")) {
      return question.setAll((ObjectNode) ending);
    }
    String later =
        " It may still come: 'sepia ask --job %s --asked %s' shows it."
            .formatted(question.path("job").asText(), own.asked());
    throw new ComputationException(
        ending == null
            ? "The question has no answer yet." + later
            : "The question has no answer. "
                + ending.path("reason").asText()
                + (ending.path("provisional").asBoolean() ? later : ""));
  }
}
