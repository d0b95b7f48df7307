package org.sepia.cli.internal.output;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
  /** One job's input after clipping: a vector, or events with the heaviest first. */
  public record Shared(String job, boolean clipped, Object input) {}

  private record Vector(List<Long> values, @Nullable List<String> labels) {}

  private record Events(List<Event> events) {}

  private record Event(Key key, long weight) {}

  public static DryRun of(Batch batch, Reading reading) {
    List<Shared> jobs =
        batch.jobs().stream()
            .map(job -> new Shared(job.name(), !reading.fits(job), shown(job, reading.shared(job))))
            .toList();
    return new DryRun(
        batch.start().toString(),
        batch.data(),
        batch.edition().privacyPeers(),
        batch.size(),
        reading.withheld(),
        jobs);
  }

  private static Object shown(JobTerms job, Input input) {
    if (input.kind() == Input.Kind.VECTOR) {
      List<String> labels = job.layout().job().bounds().labels();
      return new Vector(Longs.asList(input.values()), labels.isEmpty() ? null : labels);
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
      text.append(Text.of(shared.input())).append('\n');
    }
    if (withheld > 0) {
      text.append("Left out by the never-share list: ").append(Text.number(withheld)).append(".\n");
    }
    return text
        + "Nothing was sent. For the window %s, each of %s would get %s of shares of the above.\n"
            .formatted(window, String.join(", ", privacyPeers), Text.bytes(bytesPerPrivacyPeer));
  }
}
