package org.sepia.capture.internal.survey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.capture.internal.survey.Issued.HOST;
import static org.sepia.capture.internal.survey.Issued.NOW;
import static org.sepia.capture.internal.survey.Issued.ROOT;
import static org.sepia.capture.internal.survey.Issued.issue;
import static org.sepia.capture.internal.survey.LoopbackServer.tls;

import com.google.common.base.Joiner;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.capture.internal.scan.HostComparison;
import org.sepia.capture.internal.scan.PeriodicScan;
import org.sepia.capture.internal.scan.ScanAttempt;
import org.sepia.capture.internal.scan.ScanAttempt.ScanOutcome;
import org.sepia.capture.internal.scan.ScanLimits;
import org.sepia.capture.internal.scan.ScanTarget;
import org.sepia.capture.internal.scan.TlsScan;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.HostMatch;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.testsupport.Need;
import org.sepia.testsupport.Needs;

class TlsScanTest {
  private static final Issued MIDDLE = issue(ROOT, order -> order.authority("middle"));
  private static final List<Issued> GOOD = List.of(issue(MIDDLE, order -> {}), MIDDLE);
  private static final ScanLimits PATIENT = new ScanLimits(1000, 4, Duration.ofSeconds(60));
  private static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);

  private final List<LoopbackServer> servers = new ArrayList<>();
  @TempDir Path folder;
  private Path roots;

  @BeforeEach
  void writeRoots() throws IOException {
    roots = pem("roots", "CERTIFICATE", ROOT.encoded());
  }

  @AfterEach
  void stop() throws IOException {
    for (LoopbackServer server : servers) {
      server.close();
    }
  }

  private Path pem(String name, String type, byte[] der) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(type, Base64.getMimeEncoder().encodeToString(der)));
  }

  private LoopbackServer serve(LoopbackServer.Conduct conduct) throws IOException {
    LoopbackServer server = new LoopbackServer(conduct);
    servers.add(server);
    return server;
  }

  private List<ScanTarget> list(String... lines) throws Exception {
    return ScanTarget.read(Files.write(folder.resolve("hosts"), List.of(lines)));
  }

  private List<ScanAttempt> scan(ScanLimits limits, String... lines) throws Exception {
    try (TlsScan scan = new TlsScan(list(lines), limits, null, TrustStore.read(roots), CLOCK)) {
      return scan.attempts();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  @Needs(Need.OPENSSL)
  void chainsAreJudgedAsOpensslJudgesThem(String version) throws Exception {
    Map<Integer, String> meanings =
        Map.of(
            0,
            "",
            10,
            "expired",
            18,
            "self-signed",
            20,
            "unknown-issuer",
            21,
            "unknown-issuer",
            62,
            "mismatch");
    Map<String, List<Issued>> chains =
        Map.of(
            "", GOOD,
            "expired", List.of(issue(MIDDLE, order -> order.days = 5), MIDDLE),
            "self-signed", List.of(issue(null, order -> order.rsa(2048))),
            "mismatch",
                List.of(issue(MIDDLE, order -> order.alternativeName = "other.example"), MIDDLE),
            "unknown-issuer", GOOD.subList(0, 1));
    for (Map.Entry<String, List<Issued>> chain : chains.entrySet()) {
      LoopbackServer server = serve(tls(version, chain.getValue(), GOOD));
      Process openssl =
          Need.OPENSSL
              .command(
                  "s_client",
                  "-connect",
                  server.address(),
                  "-servername",
                  HOST,
                  "-verify_hostname",
                  HOST,
                  "-CAfile",
                  roots,
                  "-attime",
                  NOW.getEpochSecond())
              .redirectErrorStream(true)
              .start();
      openssl.getOutputStream().close();
      String said = new String(openssl.getInputStream().readAllBytes(), UTF_8);
      Handshake seen = scan(PATIENT, server.as(HOST)).get(0).handshake();
      String fault = seen.chain().host() == HostMatch.MATCH ? "" : seen.chain().host().toString();
      assertThat(fault + Joiner.on(',').join(seen.chain().errors()))
          .isEqualTo(chain.getKey())
          .isEqualTo(meanings.get(Integer.valueOf(found("Verify return code: (\\d+)", said))));
      assertThat(seen.versionName()).isEqualTo("tls" + found("New, TLSv(1\\.\\d)", said));
      byte[] leaf = Base64.getMimeDecoder().decode(found("BEGIN CERTIFICATE-----([^-]+)", said));
      assertThat(seen.chain().leaf().fingerprint())
          .isEqualTo(Hashing.sha256().hashBytes(leaf).toString());
    }
  }

  private static String found(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as(text).isTrue();
    return matcher.group(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"AES128-SHA", "ECDHE-RSA-AES256-SHA"})
  @Needs(Need.OPENSSL)
  void anOldVersionIsAResultWithItsCertificate(String cipher) throws Exception {
    Issued weak = issue(ROOT, order -> order.rsa(1024));
    Process openssl =
        Need.OPENSSL
            .command(
                "s_server",
                "-accept",
                "127.0.0.1:0",
                "-tls1",
                "-cipher",
                cipher + ":@SECLEVEL=0",
                "-cert",
                pem("leaf", "CERTIFICATE", weak.encoded()),
                "-key",
                pem("key", "PRIVATE KEY", weak.keys().getPrivate().getEncoded()))
            .start();
    try {
      String address =
          openssl
              .inputReader(UTF_8)
              .lines()
              .filter(line -> line.startsWith("ACCEPT "))
              .findFirst()
              .orElseThrow()
              .substring(7);
      ScanAttempt attempt = Iterables.getOnlyElement(scan(PATIENT, address));
      assertThat(attempt.cause()).contains("version is tls1.0");
      assertThat(attempt.handshake().chain().grade()).isEqualTo("poor");
    } finally {
      openssl.destroy();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void nothingIsSentAfterTheHandshake(String version) throws Exception {
    CompletableFuture<Integer> next = new CompletableFuture<>();
    LoopbackServer server =
        serve(
            socket -> {
              try {
                tls(version, GOOD, GOOD).serve(socket);
                next.complete(socket.getInputStream().read());
              } catch (SocketException reset) {
                next.complete(-1); // the client left a ticket unread
              } finally {
                next.complete(-2);
              }
            });
    assertThat(scan(PATIENT, server.address()))
        .extracting(ScanAttempt::outcome)
        .containsExactly(ScanOutcome.COMPLETED);
    assertThat(next.get()).isEqualTo(-1);
  }

  private String answering(String hex) throws IOException {
    return serve(
            socket -> {
              socket.getOutputStream().write(HexFormat.of().parseHex(hex));
              socket.shutdownOutput();
              socket.getInputStream().readAllBytes();
            })
        .address();
  }

  @Test
  void rubbishAndRefusalsAreResults() throws Exception {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      assertThat(
              scan(
                  PATIENT,
                  "127.0.0.1:" + deaf.getLocalPort(),
                  answering(""),
                  answering("485454502f312e3120343030"),
                  answering("15030300020246"),
                  answering("160303000802ffffff00000000"),
                  answering("1603030006020000020303")))
          .allMatch(attempt -> attempt.handshake() == null && !attempt.cause().isEmpty())
          .extracting(attempt -> attempt.outcome().toString())
          .containsExactly(
              "refused", "closed", "not-tls", "alert", "protocol-error", "protocol-error");
    }
  }

  @Test
  void aServerThatStallsOrDripsTimesOut() throws Exception {
    LoopbackServer silent = serve(socket -> socket.getInputStream().readAllBytes());
    LoopbackServer dripping =
        serve(
            socket -> {
              for (socket.getOutputStream().write(HexFormat.of().parseHex("1603033000"));
                  true;
                  Thread.sleep(50)) {
                socket.getOutputStream().write(2);
              }
            });
    assertThat(
            scan(
                new ScanLimits(1000, 2, Duration.ofMillis(300)),
                silent.address(),
                dripping.address()))
        .extracting(ScanAttempt::outcome)
        .containsExactly(ScanOutcome.TIMEOUT, ScanOutcome.TIMEOUT);
  }

  @Test
  void theCapAndTheRateHold() throws Exception {
    AtomicInteger open = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    LoopbackServer server =
        serve(
            socket -> {
              most.accumulateAndGet(open.incrementAndGet(), Math::max);
              Thread.sleep(30);
              open.decrementAndGet();
            });
    String[] hosts =
        Stream.of("a", "b", "c", "d")
            .map(name -> server.as(name + ".example"))
            .toArray(String[]::new);
    assertThat(scan(new ScanLimits(10_000, 2, PATIENT.timeout()), hosts)).hasSize(8);
    assertThat(most).hasValueBetween(1, 2);
    // A lower limit, which no load can break.
    Stopwatch watch = Stopwatch.createStarted();
    assertThat(scan(new ScanLimits(20, 8, PATIENT.timeout()), hosts)).hasSize(8);
    assertThat(watch.elapsed()).isGreaterThan(Duration.ofMillis(7 * 49));
  }

  @Test
  void hostsAreComparedWithEachOther() throws Exception {
    List<Issued> sameKey = List.of(issue(ROOT, order -> order.keys = GOOD.get(0).keys()));
    List<Issued> own = List.of(issue(ROOT, order -> {}));
    LoopbackServer first = serve(tls("TLSv1.3", GOOD, GOOD));
    List<ScanAttempt> attempts =
        scan(
            PATIENT,
            first.as("a.example"),
            first.as("b.example"),
            first.as("A.example."),
            serve(tls("TLSv1.3", sameKey, sameKey)).as("c.example"),
            serve(tls("TLSv1.2", own, GOOD)).as("d.example"));
    assertThat(attempts).hasSize(8).allMatch(attempt -> attempt.outcome() == ScanOutcome.COMPLETED);
    HostComparison found = HostComparison.of(attempts);
    assertThat(found.sharedCertificates())
        .extracting(reuse -> reuse.hosts().size())
        .containsExactly(2);
    assertThat(found.sharedKeys())
        .extracting(reuse -> reuse.hosts().size() + " " + reuse.certificates())
        .containsExactly("3 2");
    assertThat(found.differByName()).singleElement().asString().startsWith("d.example:");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "192.0.2.0/24",
        "192.0.2.1-9",
        "192.0.2.*",
        "*.example.org",
        "10.1",
        "2130706433",
        "0x7f000001",
        "0.0.0.0",
        "224.0.0.1",
        "https://example.org/",
        "example.org:0",
        "example.org:1-9",
        "a.example b.example",
        "# nothing"
      })
  void aLineThatIsNotOneHostIsRefused(String line) {
    assertThatThrownBy(() -> list(line)).isInstanceOf(BadInputException.class);
  }

  private static List<String> grades(PeriodicScan feed) throws Exception {
    List<String> grades = new ArrayList<>();
    long gaps = feed.gaps();
    for (FlowRecord flow = new FlowRecord();
        grades.isEmpty() && feed.gaps() == gaps;
        Thread.sleep(5)) {
      while (feed.poll(flow)) {
        grades.add(TlsFeature.GRADE.of(flow.handshake));
      }
    }
    return grades;
  }

  @Test
  void aFeedScansEachPeriodWithinItsPrefixesAndAScanOfNothingIsAGap() throws Exception {
    LoopbackServer server = serve(tls("TLSv1.3", GOOD, GOOD.subList(0, 1)));
    List<ScanTarget> hosts = list(server.as(HOST));
    AtomicLong now = new AtomicLong(NOW.toEpochMilli() - 1);
    Clock clock = ((InstantSource) () -> Instant.ofEpochMilli(now.get())).withZone(ZoneOffset.UTC);
    Iterator<String> prefixes = List.of("127.0.0.1/32", "127.0.0.2/32").iterator();
    try (PeriodicScan feed =
        new PeriodicScan(
            () ->
                new TlsScan(
                    hosts,
                    PATIENT,
                    new PrefixSet(List.of(Prefix.parse(prefixes.next()))),
                    TrustStore.read(roots),
                    clock),
            Duration.ofHours(1),
            clock)) {
      assertThat(feed.poll(new FlowRecord())).isFalse();
      now.incrementAndGet();
      assertThat(grades(feed)).containsExactly("good", "invalid");
      now.addAndGet(Duration.ofHours(1).toMillis());
      assertThat(grades(feed)).isEmpty();
      assertThat(feed.gaps()).isOne();
      assertThat(feed.counters()).isEqualTo(Map.of("scan_outside_prefixes", 1L));
      assertThat(server.accepted).hasValue(2);
    }
  }
}
