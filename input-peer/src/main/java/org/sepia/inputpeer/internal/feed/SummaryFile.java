package org.sepia.inputpeer.internal.feed;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** One collector's unclipped totals for one window, as JSON. They are private. */
final class SummaryFile {
  /** Reading a summary takes up to 13 times its size. */
  static final int LARGEST = (int) Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 24);

  private static final int VERSION = 1;
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL))
          .build();

  /** What a summary is of. It is added to nothing else. */
  record Subject(String federation, String data, String window, String windowEnd, String part) {
    static Subject of(Batch batch, String part) {
      return new Subject(
          batch.edition().name(),
          batch.data(),
          batch.start().toString(),
          batch.end().toString(),
          part);
    }
  }

  /** The totals that are not 0, by key or by position, under the terms with this approval. */
  record Totals(String terms, Map<String, Long> totals) {}

  record Content(
      int version,
      Subject subject,
      List<String> shards,
      List<String> neverShare,
      boolean silent,
      long withheld,
      List<String> warnings,
      Map<String, Totals> jobs) {}

  /** All that can be read of a summary of any version. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  record Stamp(int version) {}

  private SummaryFile() {}

  static byte[] write(Batch batch, String name, CollectorPart part) {
    Map<String, Totals> jobs = new TreeMap<>();
    for (JobTerms job : Iterables.concat(batch.jobs(), batch.laterJobs())) {
      if (!part.reading().has(job)) {
        continue;
      }
      Input input = part.reading().input(job);
      Map<String, Long> totals = new LinkedHashMap<>();
      if (input.kind() == Input.Kind.EVENTS) {
        input.events().forEach((key, weight) -> totals.put(key.toString(), weight));
      } else {
        long[] values = input.values();
        for (int i = 0; i < values.length; i++) {
          if (values[i] != 0) {
            totals.put(Integer.toString(i), values[i]);
          }
        }
      }
      jobs.put(job.name(), new Totals(job.approval(), totals));
    }
    try {
      return JSON.writeValueAsBytes(
          new Content(
              VERSION,
              Subject.of(batch, name),
              List.copyOf(part.shards()),
              part.neverShare().stream().map(Prefix::toString).toList(),
              part.silent(),
              part.reading().withheld(),
              part.reading().warnings(),
              jobs));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Refuses any but this part of this batch, made with at least this never-share list. */
  static CollectorPart read(
      String file,
      byte[] bytes,
      Batch batch,
      List<JobTerms> jobs,
      String name,
      List<Prefix> neverShare)
      throws BadInputException {
    Content content = parse(file, bytes);
    if (!content.subject().equals(Subject.of(batch, name))) {
      throw new BadInputException(
          file,
          "this is of another federation, data, window or part than its name says",
          "do not rename summaries");
    }
    if (!neverShare.stream().map(Prefix::toString).allMatch(content.neverShare()::contains)) {
      throw new BadInputException(
          file,
          "it was made without all of this peer's never-share list",
          "copy the list to the collector");
    }
    Map<String, Input> inputs = new HashMap<>();
    UnmetNeeds unmet = new UnmetNeeds(jobs);
    for (JobTerms job : jobs) {
      Totals totals = content.jobs().get(job.name());
      if (totals == null || !totals.terms().equals(job.approval())) {
        unmet.add(
            job,
            new BadInputException(
                file,
                "it has nothing under the present terms of the job " + job.name(),
                "see the collector's log, and that it has this edition of the federation file"));
        continue;
      }
      try {
        inputs.put(job.name(), input(job.layout().job().bounds(), totals.totals()));
      } catch (IllegalArgumentException e) {
        throw damaged(file);
      }
    }
    List<String> warnings =
        content.warnings().stream()
            .limit(100)
            .map(text -> name + ": " + BadInputException.escape(Ascii.truncate(text, 1000, "...")))
            .toList();
    return new CollectorPart(
        new Reading(inputs, content.withheld(), warnings).leavingOut(unmet.byJob()),
        content.silent(),
        Set.copyOf(content.shards()),
        neverShare);
  }

  private static Content parse(String file, byte[] bytes) throws BadInputException {
    if (bytes.length > LARGEST) {
      throw new BadInputException(
          file,
          "it is larger than %s MiB, the lesser of 512 and a 24th of the heap"
              .formatted(LARGEST >> 20),
          "lower the collector's max-keys, or raise -Xmx here");
    }
    try {
      Stamp stamp = JSON.readValue(bytes, Stamp.class);
      if (stamp != null && stamp.version() > VERSION) {
        throw new BadInputException(
            file,
            "it has version " + stamp.version() + ", which a later release wrote",
            "upgrade SEPIA on this host");
      }
      Content content = JSON.readValue(bytes, Content.class);
      if (content == null || content.version() != VERSION || content.withheld() < 0) {
        throw damaged(file);
      }
      return content;
    } catch (IOException e) {
      throw damaged(file);
    }
  }

  private static Input input(Bounds bounds, Map<String, Long> totals) {
    checkArgument(
        totals.values().stream().allMatch(total -> total >= 0 && total <= PlainText.LARGEST));
    if (bounds.kind() == Input.Kind.EVENTS) {
      Map<Key, Long> events = new HashMap<>();
      totals.forEach((key, weight) -> checkArgument(events.put(Key.parse(key), weight) == null));
      return Input.events(events);
    }
    long[] values = new long[bounds.length()];
    totals.forEach(
        (position, total) -> {
          int at = Integer.parseInt(position);
          checkArgument(at >= 0 && at < values.length && values[at] == 0);
          values[at] = total;
        });
    return Input.vector(values);
  }

  private static BadInputException damaged(String file) {
    return new BadInputException(
        file,
        "this is no whole summary of version " + VERSION,
        "copy it under another name and rename it");
  }
}
