package org.sepia.privacypeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.TypedResult;
import org.sepia.testfederation.StoredFederation;

/** Each release's privacy peer under an edition in format 2, with active security. */
@ParameterizedClass
@MethodSource(StoredFederation.FORMAT_2)
class Format2PrivacySampleTest extends StoredPrivacyPeer {
  Format2PrivacySampleTest(String release, @TempDir Path folder) throws IOException {
    super(release, folder, "pp1");
  }

  @Test
  void aWindowThatEndedHasItsLedgerAndItsAdmission() {
    Batch batch = stored.ended("vector");
    Ledger ledger = journal.conclusion(batch).orElseThrow().ledger();
    assertThat(ledger.isFinal(batch)).isTrue();
    assertThat(ledger.roster()).containsOnlyKeys("a", "b", "c");
    assertThat(ledger.verdict().checkedBy()).containsExactly("pp1", "pp2", "pp3", "pp4");
    assertThat(journal.confirmed(batch).roster()).isEqualTo(ledger.roster());
    assertThat(journal.admitted(batch).orElseThrow().verdict()).isEqualTo(ledger.verdict());
    assertThat(journal.hasAlarm(batch)).isFalse();
  }

  @Test
  void theQuestionHasItsAskersSignature() {
    assertThat(journal.calls(10))
        .singleElement()
        .matches(
            call ->
                QuestionSignature.isValid(
                    new Editions(List.of(stored.edition())).find(call.batch()).orElseThrow(),
                    call.signature()));
  }

  /**
   * An input peer that was away may fetch them after both have been upgraded. A rank needs its pad.
   */
  @Test
  void theOutcomesGiveTheResultsThatTheyGaveThen() throws IOException {
    List<String> read = new ArrayList<>();
    List<JsonNode> then =
        Files.readAllLines(stored.folder().resolve("a/results.jsonl")).stream()
            .map(Json::parse)
            .toList();
    for (Batch batch :
        List.of(stored.ended("vector"), stored.ended("signed"), stored.ended("table"))) {
      Map<String, JobTerms> jobs = Maps.uniqueIndex(batch.jobs(), JobTerms::name);
      for (PrivacyJournal.Computed computed : journal.outcomes(batch)) {
        Layout layout = jobs.get(computed.job()).layout();
        if (!layout.hasPrivateOutputs()) {
          Object value =
              Outcomes.decode(computed.report().outcome())
                  .read(layout.protocol(), layout.job(), Cost.NONE)
                  .value();
          assertThat(then)
              .filteredOn(
                  line ->
                      line.path("job").asText().equals(computed.job())
                          && line.path("window").asText().equals(batch.start().toString()))
              .extracting(line -> line.get("result"))
              .containsExactly(
                  Json.parse(
                      Json.line(TypedResult.labelled(layout.protocol(), layout.job(), value))));
          read.add(computed.job());
        }
      }
    }
    assertThat(read).containsExactlyInAnyOrder("total", "noisy", "spread", "median", "common");
  }
}
