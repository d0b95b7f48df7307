package org.sepia.federation.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;

class FormatTest {
  @TempDir Path folder;

  /** The file holds what release 1.0.0 gave for three input peers and three privacy peers. */
  @ParameterizedTest
  @CsvFileSource(resources = "/jobs-1.0.0.txt", delimiter = '|', quoteCharacter = '`')
  void aJobInFormat1HasTheApprovalAndTheLayoutThatItHad(
      String table, String approval, String layout) {
    ConfigTable top =
        FederationFile.top(
            "file", "format = 1\n" + table.replace(';', '\n').replaceFirst("^", "[job]\n"));
    JobTerms job =
        JobTable.read(
            "j",
            top.table("job"),
            new JobTable.Context(
                1,
                false,
                Instant.EPOCH,
                new Timing(Duration.ofMinutes(5), Duration.ZERO, Duration.ZERO, Duration.ZERO),
                3,
                3,
                1));
    assertThat(job.approval()).isEqualTo(approval);
    assertThat(job.layout().digest().toString()).startsWith(layout);
  }

  @Test
  void theNextFormatIsANewEditionWhoseJobsNeedApproval() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    TestFederation.edit(setup.file(), "format = 2", "format = 1");
    TestFederation.edit(setup.file(), "hash-key =", "#");
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    Edition first = archive.held().latest();

    setup.change(draft -> draft.set("format", "2"));
    Instant now = first.effective();
    assertThatThrownBy(() -> archive.refresh(now)).hasMessageContaining("other terms for format,");
    setup.next(now.plusSeconds(60));
    archive.refresh(now);

    List<Edition> held = new EditionArchive(setup.peer("a")).held().all();
    assertThat(held).extracting(Edition::format).containsExactly(1, 2);
    assertThat(held)
        .extracting(edition -> edition.jobs().get(0).job().format())
        .containsExactly(1, 2);
    assertThat(held.get(1).jobs())
        .extracting(JobTerms::approval)
        .doesNotContainAnyElementsOf(first.jobs().stream().map(JobTerms::approval).toList());
  }

  @Test
  void aPeersFileHasNoFormat2() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    TestFederation.edit(setup.peer("a").path(), "format = 1", "format = 2");
    assertThatThrownBy(() -> setup.peer("a")).hasMessageContaining("upgrade SEPIA");
  }

  @Test
  void aPlugInsOptionKeepsItsNameAgainstANewerTerm() {
    Option newer = Option.decimal("epsilon", "Of every job.", 1, 0, 9).sinceFormat(2, "0");
    Option own = Option.number("epsilon", "Of a plug-in.", 3, 0, 9);
    assertThat(Term.merge(List.of(new Term.OfOption("", newer)), List.of(own)))
        .containsExactly(new Term.OfOption("options.", own));
    Job job = Job.of(3, Bounds.vector(1, 1)).with(own, 7);
    assertThat(job.get(own)).isEqualTo(7);
    assertThat(job.getDecimal(newer)).isEqualTo(1);
  }
}
