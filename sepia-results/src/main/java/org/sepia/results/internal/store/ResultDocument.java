package org.sepia.results.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Term;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.protocol.ResultType.Kind;

/**
 * A conclusion as scripts read it. They rely on its names.
 *
 * @param tlp in format 2
 * @param status {@code result} or {@code failed}, which says which of the later parts are there
 * @param keys a plug-in's rows, unless the result has them where {@link ResultComponent} looks
 */
record ResultDocument(
    int version,
    String federation,
    int edition,
    String job,
    String protocol,
    String window,
    String windowEnd,
    @Nullable Tlp tlp,
    String status,
    @Nullable String reason,
    @Nullable Boolean provisional,
    @Nullable List<String> inputs,
    @Nullable List<String> missing,
    @Nullable List<String> disqualified,
    @Nullable Boolean clipped,
    @Nullable JsonNode result,
    @Nullable NoiseLevel noise,
    @Nullable List<RevealedKey> keys,
    @Nullable Spent cost) {
  private static final int VERSION = 1;

  record Spent(long rounds, long multiplications, long bytesPerPrivacyPeer) {}

  static ResultDocument of(Conclusion conclusion) {
    Batch batch = conclusion.batch();
    Conclusion.Failed failed = conclusion instanceof Conclusion.Failed f ? f : null;
    Result<?> result = conclusion instanceof Conclusion.Computed c ? c.result() : null;
    Protocol<?> protocol = conclusion.job().layout().protocol();
    Job job = conclusion.job().layout().job();
    JsonNode value =
        result == null ? null : Json.tree(TypedResult.labelled(protocol, job, result.value()));
    List<RevealedKey> keys = null;
    if (result != null
        && value != null
        && TypedResult.shape(protocol, job)
            .filter(shape -> shape.kind() == Kind.ROWS)
            .isPresent()) {
      List<RevealedKey> rows = TypedResult.of(protocol, job, result.value()).keys();
      keys = rows.equals(ResultComponent.keys(value)) ? null : rows;
    }
    return new ResultDocument(
        VERSION,
        batch.edition().name(),
        batch.edition().number(),
        conclusion.job().name(),
        protocol.name(),
        batch.start().toString(),
        batch.end().toString(),
        job.format() < Term.TLP.firstFormat() ? null : Tlp.of(conclusion.job().terms()),
        result == null ? "failed" : "result",
        failed == null ? null : failed.reason(),
        failed == null ? null : failed.provisional(),
        result == null ? null : result.inputs(),
        conclusion instanceof Conclusion.Computed c ? c.missing() : null,
        result == null ? null : List.copyOf(result.disqualified().keySet()),
        result == null ? null : result.clipped(),
        value,
        result == null ? null : NoiseLevel.of(job).orElse(null),
        keys,
        result == null
            ? null
            : new Spent(
                result.cost().rounds(), result.cost().multiplications(), result.cost().bytes()));
  }

  byte[] json() {
    return Json.line(this).getBytes(UTF_8);
  }
}
