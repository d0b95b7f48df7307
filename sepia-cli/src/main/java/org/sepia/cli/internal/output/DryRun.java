package org.sepia.cli.internal.output;

import com.google.common.base.Joiner;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.indicator.KeyCounts;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;

/** What a submission would hold, in the clear, for the peer's own operator. */
public record DryRun(
    String window,
    String data,
    List<String> privacyPeers,
    int bytesPerPrivacyPeer,
    long withheld,
    List<Shared> jobs) {
  /**
   * One job's input after clipping: a vector, or events with the heaviest first.
   *
   * @param keys how many of those events have each kind of key
   * @param respelled how many rows had their key written in another way
   * @param clipping how much was clipped, and which bounds would hold it
   */
  public record Shared(
      String job,
      boolean clipped,
      Object input,
      @Nullable Map<String, Long> keys,
      @Nullable Long respelled,
      @Nullable String clipping) {}

  private record Vector(List<? extends Number> values, @Nullable List<String> labels) {}

  private record Events(List<Event> events) {}

  private record Event(Key key, long weight) {}

  public static DryRun of(Batch batch, Reading reading) {
    List<Shared> jobs =
        Stream.concat(batch.jobs().stream(), batch.laterJobs().stream())
            .filter(reading::has)
            .map(job -> shared(job, reading))
            .toList();
    return new DryRun(
        batch.start().toString(),
        batch.data(),
        batch.edition().privacyPeers(),
        batch.size(),
        reading.withheld(),
        jobs);
  }

  private static Shared shared(JobTerms job, Reading whole) {
    Reading reading = whole.withoutBenign(job);
    Input input = reading.shared(job);
    Map<String, Long> keys = null;
    if (input.kind() == Input.Kind.EVENTS) {
      KeyCounts kinds = new KeyCounts();
      input.events().keySet().forEach(key -> kinds.add(kind(key)));
      keys = kinds.byName();
    }
    return new Shared(
        job.name(),
        !reading.fits(job),
        shown(job, input),
        keys,
        keys == null ? null : reading.respelled().getOrDefault(job.name(), 0L),
        reading.clipping(job).orElse(null));
  }

  /** Text that is left in another spelling is no more than text to the other members. */
  private static Indicator.Kind kind(Key key) {
    if (key.kind() != Key.Kind.TEXT) {
      return Indicator.Kind.valueOf(key.kind().name());
    }
    Indicator indicator = Indicator.of(key.toString());
    return indicator.text().equals(key.toString()) ? indicator.kind() : Indicator.Kind.TEXT;
  }

  private static Object shown(JobTerms job, Input input) {
    if (input.kind() == Input.Kind.VECTOR) {
      List<String> labels = job.layout().job().bounds().labels();
      List<Long> values = Longs.asList(input.values());
      return new Vector(
          input.decimals() == 0
              ? values
              : Lists.transform(values, value -> BigDecimal.valueOf(value, input.decimals())),
          labels.isEmpty() ? null : labels);
    }
    return new Events(
        input.events().entrySet().stream()
            .map(event -> new Event(event.getKey(), event.getValue()))
            .sorted(Comparator.comparingLong(Event::weight).reversed().thenComparing(Event::key))
            .toList());
  }

  public String json() {
    return Json.line(this);
  }

  public String text() {
    StringBuilder text = new StringBuilder();
    for (Shared shared : jobs) {
      text.append(shared.job()).append(shared.clipped() ? ", clipped to its bounds:\n" : ":\n");
      text.append(Text.of(shared.input()));
      if (shared.clipping() != null) {
        text.append("Clipped: ").append(shared.clipping()).append(".\n");
      }
      Map<String, Long> keys = shared.keys();
      if (keys != null && !keys.isEmpty()) {
        text.append(
            "Keys: %s. Respelled: %s.\n"
                .formatted(
                    Joiner.on(", ").withKeyValueSeparator(' ').join(keys), shared.respelled()));
      }
      text.append('\n');
    }
    if (withheld > 0) {
      text.append("Left out by the never-share list: ").append(Text.number(withheld)).append(".\n");
    }
    if (bytesPerPrivacyPeer == 0) {
      return text
          + "Nothing was sent. The window %s would be kept, for jobs that are due later.\n"
              .formatted(window);
    }
    return text
        + "Nothing was sent. For the window %s, each of %s would get up to %s of shares of the above.\n"
            .formatted(window, String.join(", ", privacyPeers), Text.bytes(bytesPerPrivacyPeer));
  }
}
