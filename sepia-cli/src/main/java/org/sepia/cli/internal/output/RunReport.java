package org.sepia.cli.internal.output;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.sepia.local.internal.loopback.LocalRun;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.store.TypedResult;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/** How a local run ended, as JSON or as text. */
public record RunReport(Protocol<?> protocol, Job job, LocalRun<?> run) {
  private record Document(
      String protocol,
      List<String> inputs,
      List<String> disqualified,
      boolean clipped,
      Object result,
      @Nullable NoiseLevel noise,
      Spent cost) {}

  private record Spent(
      double seconds, long rounds, long multiplications, long bytesPerPrivacyPeer) {}

  /** One object on one line. Scripts rely on its names. */
  public String json() {
    Result<?> result = run.result();
    return Json.line(
        new Document(
            protocol.name(),
            result.inputs(),
            List.copyOf(result.disqualified().keySet()),
            result.clipped(),
            isCommon()
                ? labelled(common())
                : Map.of("members", Maps.transformValues(run.members(), this::labelled)),
            NoiseLevel.of(job).orElse(null),
            new Spent(
                seconds(),
                result.cost().rounds(),
                result.cost().multiplications(),
                result.cost().bytes())));
  }

  /** The result, and below it who took part and what it cost. */
  public String text() {
    Result<?> result = run.result();
    List<List<String>> facts = new ArrayList<>();
    NoiseLevel.of(job).ifPresent(noise -> facts.add(List.of("noise", noise.clause())));
    facts.add(List.of("input peers", String.join(", ", result.inputs())));
    result
        .disqualified()
        .forEach((name, why) -> facts.add(List.of("disqualified", name + ": " + why)));
    if (result.clipped()) {
      facts.add(List.of("clipped", "some input was cut down to the given bounds"));
    }
    facts.add(
        List.of(
            "privacy peers",
            "%s, threshold %s, inputs %s"
                .formatted(
                    job.privacyPeers(),
                    job.threshold(),
                    (job.isVerified() ? "verified" : "not verified")
                        + (job.isActive() ? ", active security" : ""))));
    facts.add(List.of("cost", cost()));
    return values() + "\n" + new TextTable(List.of(), facts).text("");
  }

  private boolean isCommon() {
    return run.members().isEmpty() || protocol.questionSize().isPresent();
  }

  /** The one value to show: everybody's, or the asker's. */
  private Object common() {
    return run.members().values().stream().findFirst().orElse(run.result().value());
  }

  private String values() {
    if (isCommon()) {
      return Text.of(labelled(common()));
    }
    StringJoiner members = new StringJoiner("\n");
    run.members()
        .forEach((name, own) -> members.add(name + " alone learns:\n" + Text.of(labelled(own))));
    return members.toString();
  }

  private Object labelled(Object value) {
    return TypedResult.labelled(protocol, job, value);
  }

  /** The time, rounds, multiplications and bytes, in words. */
  public String cost() {
    return String.format(Locale.ROOT, "%.2f s, %s", seconds(), Text.cost(run.result().cost()));
  }

  private double seconds() {
    return run.elapsed().toNanos() / 1e9;
  }
}
