package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.ExampleFederation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.inputpeer.InputPeer;
import org.sepia.protocol.Input;

/** Members rank themselves and learn their median, through privacy peers that are daemons. */
class BenchmarkingInFederationTest {
  @Test
  @Timeout(180)
  void eachMemberReadsItsOwnRankThoughItWasNotRunningWhenThatWasComputed(@TempDir Path folder)
      throws IOException {
    Instant window = Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(1));
    String terms = " data=mail labels=spam,bounces max-value=1000";
    try (ExampleFederation federation =
        new ExampleFederation(
            folder,
            "1h",
            window,
            "place protocol=rank" + terms,
            "middle protocol=quantile" + terms)) {
      ExampleFederation.MEMBERS.forEach(
          name -> sepia("approve place middle --config", folder.resolve(name)));
      InputPeer a = InputPeer.of(folder.resolve("a"));
      a.submit("mail", window, Input.vector(30, 7));
      String submit = "submit --window " + window + " --config";
      sepia(submit, folder.resolve("b"), Files.writeString(folder.resolve("b.csv"), "1000,7\n"));
      Path c = Files.writeString(folder.resolve("c.csv"), "0,8\n");
      assertThat(sepia(submit, folder.resolve("c"), "--wait", "--json", c))
          .contains("\"values\":[3,1]", "\"values\":[30,7]");

      assertThat(a.awaitResult("place", window)).contains("\"values\":[2,2]");
      federation.startInputPeer("b");
      assertThat(InputPeer.of(folder.resolve("b")).awaitResult("place", window))
          .contains("\"values\":[1,2]");
      assertThat(sepia("explain place --json --config", folder.resolve("a")))
          .contains("one-time pad that only that peer has")
          .doesNotContain("The privacy peers learn the result");
    }
  }
}
