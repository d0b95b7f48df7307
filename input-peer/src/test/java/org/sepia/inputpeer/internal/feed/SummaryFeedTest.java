package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.batch;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.ports;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocols.Sum;

class SummaryFeedTest {
  private final EventWindowsFixture fixture;
  private final SummaryFolder folder;

  SummaryFeedTest(@TempDir Path path) {
    fixture = new EventWindowsFixture(path);
    folder = new SummaryFolder(path);
  }

  static CollectorPart part(long weight, String... shards) {
    long[] ports = new long[65_536];
    ports[443] = weight;
    Input top = Input.events(Map.of(Key.ipv4(1), weight));
    return new CollectorPart(
        Reading.of(Map.of("ports", Input.vector(ports), "top", top)),
        false,
        Set.of(shards),
        List.of());
  }

  private SummaryFeed feed(String options) throws IOException {
    return new SummaryFeed(
        fixture.setup("summaries = \".\"\nparts = [\"east\", \"west\"]\n" + options),
        fixture.clock);
  }

  @Test
  void thePartsAreAddedUpUnclipped() throws Exception {
    folder.write(batch(0), "east", part(1L << 40));
    folder.write(batch(0), "west", part(2));
    folder.write(batch(0), "stranger", part(4));
    Reading sum = feed("").read(batch(0)).orElseThrow();
    assertThat(ports(sum)).isEqualTo(Map.of(443, (1L << 40) + 2));
    assertThat(sum.input(EventWindowsFixture.TOP).events())
        .isEqualTo(Map.of(Key.ipv4(1), (1L << 40) + 2));
  }

  @Test
  void aMissingPartIsNamedAndWaitedFor() throws Exception {
    folder.write(batch(0), "east", part(1));
    fixture.now = batch(0).end().plusSeconds(13);
    assertThatThrownBy(() -> feed("partial = \"submit\"").read(batch(0)))
        .hasMessageContaining("from west");
    fixture.now = batch(0).end().plusSeconds(14);
    assertThatThrownBy(() -> feed("").read(batch(0))).hasMessageContaining("from west");
    SummaryFeed lenient = feed("partial = \"submit\"");
    assertThat(lenient.read(batch(0)).orElseThrow().warnings())
        .containsExactly("Added without the summaries of west.");
    lenient.journalled(batch(0));
    assertThat(lenient.problems()).singleElement().asString().contains("west");
  }

  @Test
  void nothingIsAddedTwice() throws Exception {
    folder.write(batch(0), "east", part(1, "flows-0"));
    Files.copy(folder.file(batch(0), "east"), folder.file(batch(0), "west"));
    assertThatThrownBy(() -> feed("").read(batch(0))).hasMessageContaining("than its name says");
    folder.write(batch(0), "west", part(1, "flows-0", "flows-1"));
    assertThatThrownBy(() -> feed("").read(batch(0))).hasMessageContaining("have both read");
  }

  @Test
  void aSummaryUnderOtherTermsOrAShorterNeverShareListIsRefused() throws Exception {
    folder.write(batch(0), "east", part(1));
    JobTerms flows =
        InputNodeFixture.job(
            "ports",
            "flows",
            new Sum(),
            EventWindowsFixture.PORTS.layout().job().bounds(),
            Map.of("feature", "dst-port"));
    Batch other =
        new Batch(
            InputNodeFixture.edition(2, InputNodeFixture.START, 60, flows),
            "flows",
            InputNodeFixture.START);
    assertThatThrownBy(() -> folder.read(other, other.jobs(), "east", List.of()))
        .hasMessageContaining("terms of the job ports");
    assertThatThrownBy(
            () ->
                folder.read(batch(0), batch(0).jobs(), "east", List.of(Prefix.parse("10.0.0.0/8"))))
        .hasMessageContaining("never-share");
  }

  @Test
  void summariesGoOnceTheirSharesHaveExpired() {
    folder.write(batch(0), "east", part(1));
    folder.expire(batch(240));
    assertThat(folder.file(batch(0), "east")).exists();
    folder.expire(batch(300));
    assertThat(folder.file(batch(0), "east")).doesNotExist();
  }
}
