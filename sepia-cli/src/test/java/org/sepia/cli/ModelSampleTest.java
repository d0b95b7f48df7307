package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.testsupport.Samples;

/** The sample is from {@code sepia classify train}, on generated flows of the two sizes below. */
class ModelSampleTest {
  @Test
  void aModelKeepsItsHashAndItsVerdicts(@TempDir Path folder) throws IOException {
    Path model = Samples.path("model-1/generated.model");
    JsonNode report =
        sepia(
                "classify evaluate --json --all --model",
                model,
                GeneratedCapture.application(folder.resolve("web.pcap"), 100),
                GeneratedCapture.application(folder.resolve("mail.pcap"), 900),
                GeneratedCapture.application(folder.resolve("other.pcap"), 400))
            .json();
    assertThat(report.get("model").asText())
        .isEqualTo(Hashing.sha256().hashBytes(Files.readAllBytes(model)).toString());
    assertThat(report.get("labels")).isEqualTo(Invocation.tree("['mail', 'web', 'unknown']"));
    assertThat(report.findValues("verdicts")).hasToString("[[40,0,0], [0,0,40], [0,40,0]]");
  }

  @Test
  void trainingWarnsOfALabelThatItCannotRecognise(@TempDir Path folder) throws IOException {
    Path web = GeneratedCapture.application(folder.resolve("web.pcap"), 100);
    Path mail = GeneratedCapture.application(folder.resolve("mail.pcap"), 900);
    assertThat(sepia("classify train --out", folder.resolve("a"), web, mail).err()).isEmpty();
    assertThat(
            sepia("classify train --hold-out 0 --out", folder.resolve("b"), web, "www=" + web)
                .err())
        .hasLineCount(1)
        .contains("only 0 of the 40 flows that it learnt www from", "mostly web");
  }
}
