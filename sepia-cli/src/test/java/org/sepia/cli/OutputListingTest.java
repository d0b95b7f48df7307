package org.sepia.cli;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Waiting.await;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.InputPeer;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.outputs.Outputs;
import org.sepia.results.internal.outputs.ResultActions;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.testsupport.Listing;
import org.sepia.testsupport.Samples;
import picocli.CommandLine;

/** What programs read of SEPIA, as it really comes out: JSON, metrics and HTTP routes. */
class OutputListingTest {
  private static RunningFederation running;
  private static List<Invocation> submissions;

  private final JsonFields fields = new JsonFields();

  @TempDir Path folder;

  @BeforeAll
  static void runAWindow(@TempDir Path home) throws Exception {
    running = new RunningFederation(home);
    running.start();
    submissions = List.of(running.submit("b", "--json"), running.submit("c", "--wait --json"));
    assertThat(submissions.get(1).out()).as("%s", submissions).contains("\"result\"", "\"failed\"");
    awaitNone(() -> running.registries.values().stream().flatMap(MonitorFigures::withoutValue));
  }

  private static void awaitNone(Supplier<Stream<String>> missing) {
    try {
      await(() -> missing.get().findAny().isEmpty());
    } catch (InterruptedException e) {
      throw new AssertionError("The rehearsal never showed " + missing.get().toList(), e);
    }
  }

  @AfterAll
  static void stop() throws IOException {
    running.close();
  }

  @Test
  void theMetricsAndRoutesAreAsListed() throws Exception {
    MonitorFigures figures = new MonitorFigures();
    Set<String> lines = new TreeSet<>(figures.of(running.peer("a")));
    lines.addAll(figures.of(running.peer("p1")));
    Listing.named("monitor.txt").check(lines);
  }

  @Test
  void theJsonFieldsAreAsListed() throws Exception {
    localRuns();
    traffic();
    settingUp();
    peers();
    questions();
    editions();
    anomalies();
    announcements();
    fields.add("sightings", new SightingsTest(folder.resolve("stored")).sightings("--json"));
    run("forget", "192.0.2.1 --config", folder.resolve("stored/a"));
    run("results", "--job any --config", folder.resolve("stored/a"));
    latestFormat();
    assertThat(printingJson("", Sepia.model()))
        .as("the commands with --json, each of which must be run here")
        .filteredOn(command -> !command.equals("bench ")) // slow, so BenchTest's run serves
        .allMatch(command -> fields.lines.stream().anyMatch(line -> line.startsWith(command)));
    Listing.named("json-fields.txt").check(fields.lines);
  }

  private static Stream<String> printingJson(String path, CommandLine command) {
    return Stream.concat(
        Stream.of(path).filter(unused -> command.getCommandSpec().findOption("--json") != null),
        command.getSubcommands().entrySet().stream()
            .flatMap(sub -> printingJson(path + sub.getKey() + " ", sub.getValue())));
  }

  private void run(String command, String options, Object... more) throws IOException {
    fields.add(command, sepia(command + " --json " + options, more));
  }

  private void localRuns() throws IOException {
    List<Path> tables = files(folder, "192.0.2.1,1\n192.0.2.2,2", "192.0.2.1,3");
    for (String protocol :
        List.of("entropy", "distinct", "correlate", "top-k", "intersection", "union", "ask")) {
      run("run " + protocol, "", tables);
    }
    run("inspect", "", tables);
    run("run entropy", "", files(folder, "0\n0", "0\n0"));
    run("run sum", "--epsilon 1", files(folder, "1\n0", "2\n0"));
    run("run distinct", "--epsilon 1", files(folder, "1\n0", "2\n0"));
    run("run ask", "--reporters", tables);
    run("run quantile", "", files(folder, "1.5\n0", "2.5\n0"));
    run("run rank", "", files(folder, "1\n0", "2\n0"));
  }

  private void traffic() throws Exception {
    Path web = GeneratedCapture.application(folder.resolve("web.pcap"), 100);
    Path mail = GeneratedCapture.application(folder.resolve("mail.pcap"), 900);
    Path model = folder.resolve("apps.model");
    run("classify train", "--out", model, web, mail);
    run("classify evaluate", "--model", model, web, mail);
    run("capture", "--table-size 4096 --model", model, "--read", web);
    run("run sum", "--feature volume", web, mail);
    run("cache", "", files(folder, "time,object,bytes\n1,a,5\n2,a,5\n"));
    run("sample", "--adaptive --read", web, "--write", folder.resolve("start.pcap"));
    try (ScannedServer server = new ScannedServer();
        Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String hosts =
          server.as("a.example") + server.as("b.example") + "127.0.0.1:" + deaf.getLocalPort();
      run("tls-scan", "--timeout 60s", files(folder, hosts));
    }
    run("inspect", "--exports", GeneratedCapture.export(folder.resolve("export.pcap")));
    run("inspect", "", running.peer("a").path().resolveSibling("late.log"));
    fields.add(
        "inspect --tls",
        sepia("inspect --tls --json", GeneratedCapture.handshake(folder.resolve("tls.pcap"))));
    fields.add(
        "submit --dry-run",
        running.as("b", "submit --dry-run --json --data flows --window " + running.window, web));
  }

  private void settingUp() throws IOException {
    Path file = folder.resolve("federation.toml");
    run("keygen", "d --organisation d --dir", folder.resolve("d"));
    run("keygen", "e --organisation e --role both --address 127.0.0.1 --dir", folder.resolve("e"));
    Path card = folder.resolve("d/d.card");
    run("federation init", "other -f", folder.resolve("other.toml"), card);
    Files.copy(running.peer("a").federation(), file);
    run("federation add", "-f", file, card);
    run("federation check", "", file);
    run("federation remove", "c -f", file);
    run("federation add", "--job more protocol=sum length=2 -f", file);
    run("federation diff", "", running.peer("a").federation(), file);
    run("federation next", "-f", file);
  }

  private void peers() throws IOException {
    for (Invocation submission : submissions) {
      fields.add("submit", submission);
    }
    fields.add("submit --dry-run", running.submit("b", "--dry-run --json"));
    for (String words :
        List.of("explain total", "explain --all", "approve total", "results", "audit", "doctor")) {
      fields.add(words.replaceFirst(" .*", ""), running.as("c", words + " --json"));
    }
    fields.add("report", running.as("c", "report --json", "--out", folder.resolve("report.html")));
    List<String> names = new ArrayList<>(RunningFederation.PRIVACY_PEERS);
    names.add("a");
    for (String name : names) {
      // The file is up to a second behind.
      List<String> awaited =
          name.equals("a")
              ? List.of("left_out", "a result over", "privacy_budget")
              : List.of("last_window_ended");
      awaitNone(
          () -> awaited.stream().filter(not(running.as(name, "status --json").out()::contains)));
      fields.add("status", running.as(name, "status --json"));
    }
  }

  private void questions() throws IOException {
    Path keys = Files.writeString(folder.resolve("keys"), "192.0.2.1\n2001:db8::1\n");
    fields.add("backfill", running.as("a", "backfill seen --json --at " + running.window, keys));
    Invocation answer = running.as("b", "ask --json", keys);
    assertThat(answer.json().get("answers"))
        .isEqualTo(Invocation.tree("[{'key': '192.0.2.1', 'peers': 1, 'reporters': ['a']}]"));
    fields.add("ask", answer);
    assertThat(
            InputPeer.of(running.peer("b").path())
                .ask("seen", List.of(Key.parse("192.0.2.1"), Key.parse("192.0.2.2"))))
        .contains("\"answers\":[{\"key\":\"192.0.2.1\",\"peers\":1,\"reporters\":[\"a\"]}]");
    fields.add("replay", running.as("c", "replay old --progress --json"));
    fields.add("distrust", running.as("c", "distrust p3 --undo --json"));
    fields.add("decline", running.as("c", "decline old --json"));
  }

  private void editions() throws IOException {
    Path file = Files.copy(running.peer("a").federation(), folder.resolve("proposed.toml"));
    FederationFolder.edit(file, "127.0.0.1", "localhost");
    run(
        "federation add",
        "--job more protocol=sum length=2 verify=false -f",
        file,
        "--propose",
        running.peer("b").path());
    fields.add("federation propose", running.as("b", "federation propose --json", file));
    awaitNone(
        () ->
            Stream.of("proposed_by").filter(not(running.as("a", "status --json").out()::contains)));
    fields.add("status", running.as("a", "status --json"));
    String digest = FederationFile.read(file).digest().toString();
    fields.add(
        "federation fetch",
        running.as("b", "federation fetch --json --approve --accept " + digest));
  }

  private void latestFormat() throws IOException {
    running.as("c", "publish", "--out", folder.resolve("public")).text();
    fields.add("publish figures.json", folder.resolve("public/figures.json"));
    fields.add(
        "submit --dry-run",
        running.as(
            "b",
            "submit --dry-run --json --data total --window " + running.window,
            files(folder, "1\n99").get(0)));
    run("federation check", "", Samples.path("test-only-1.1.0/federation.toml"));
  }

  private void anomalies() throws IOException {
    AnomaliesTest hours = new AnomaliesTest(Files.createDirectory(folder.resolve("hours")));
    hours.record(144);
    fields.add("anomalies", hours.anomalies("--json"));
    fields.add("anomalies", hours.anomalies("--json --detector paper --training 7d"));
  }

  /** An anomaly that has just begun, and a plug-in's key, as an output is told of them. */
  private void announcements() throws IOException {
    AnomaliesTest hours = new AnomaliesTest(Files.createDirectory(folder.resolve("announced")));
    Conclusion unusual = hours.record(121);
    Batch batch = unusual.batch();
    Files.writeString(
        hours.setup.peer("a").path(),
        "[outputs.told]\ntype = 'json-lines'\npath = 'told'\ncarry = ['sightings', 'anomalies']\n",
        StandardOpenOption.APPEND);
    PeerFile peer = hours.setup.peer("a");
    // Under the name of a job that has a feature.
    JobTerms job = RowsPlugIn.job("ports");
    Conclusion revealing = RowsPlugIn.conclusion(batch, job);
    NodeEnvironment environment =
        new NodeEnvironment(
            "a",
            () -> EditionArchive.view(peer),
            Clock.fixed(batch.end(), ZoneOffset.UTC),
            (to, message) -> {},
            Runnable::run,
            Runnable::run,
            new PrometheusRegistry());
    try (InputJournal journal = InputJournal.open(peer.state())) {
      journal
          .history()
          .keep(batch, job, LocalValue.of(job, Input.events(Map.of(RowsPlugIn.KEY, 1L))));
      journal.conclude(revealing);
      List.of(unusual, revealing)
          .forEach(new ResultActions(peer, Outputs.of(peer), journal, environment)::accept);
    }
    fields.add("announcement", peer.path().resolveSibling("told"));
    run("results", "--job ports --config", peer.path());
  }
}
