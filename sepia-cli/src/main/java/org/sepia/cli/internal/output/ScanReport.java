package org.sepia.cli.internal.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import java.net.InetSocketAddress;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.scan.HostComparison;
import org.sepia.capture.internal.scan.HostComparison.Reuse;
import org.sepia.capture.internal.scan.ScanAttempt;
import org.sepia.capture.internal.scan.ScanAttempt.ScanOutcome;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/** What {@code sepia tls-scan} prints. */
public record ScanReport(
    List<ScanEntry> handshakes,
    List<Reuse> sharedCertificates,
    List<Reuse> sharedKeys,
    List<String> differByName) {
  private static final int HOSTS_SHOWN = 3;

  /** As {@link HandshakeList} has it, as far as the handshake went. */
  record ScanEntry(
      String host,
      String time,
      @Nullable String client,
      @Nullable String server,
      @Nullable String serverName,
      @Nullable String failure,
      @Nullable String cause,
      @JsonUnwrapped HandshakeList.@Nullable Negotiated negotiated) {}

  public static ScanReport of(List<ScanAttempt> attempts) {
    HostComparison compared = HostComparison.of(attempts);
    return new ScanReport(
        attempts.stream().map(ScanReport::entry).toList(),
        compared.sharedCertificates(),
        compared.sharedKeys(),
        compared.differByName());
  }

  private static ScanEntry entry(ScanAttempt attempt) {

    boolean failed = attempt.outcome() != ScanOutcome.COMPLETED;
    return new ScanEntry(
        attempt.target().toString(),
        attempt.time().truncatedTo(ChronoUnit.MILLIS).toString(),
        socket(attempt.client()),
        socket(attempt.server()),
        attempt.serverName(),
        failed ? attempt.outcome().toString() : null,
        failed ? attempt.cause() : null,
        attempt.handshake() == null ? null : HandshakeList.negotiated(attempt.handshake()));
  }

  private static @Nullable String socket(@Nullable InetSocketAddress end) {
    return end == null
        ? null
        : HostAndPort.fromParts(InetAddresses.toAddrString(end.getAddress()), end.getPort())
            .toString();
  }

  public String text() {
    List<String> headings =
        List.of("host", "SNI", "version", "group", "key", "chain", "name", "grade", "failure");
    String findings =
        Stream.of(
                sharedCertificates.stream().map(reuse -> "One certificate is on " + hosts(reuse)),
                sharedKeys.stream()
                    .filter(reuse -> reuse.certificates() > 1)
                    .map(
                        reuse ->
                            "One key is in "
                                + reuse.certificates()
                                + " certificates, on "
                                + hosts(reuse)),
                differByName.stream().map(host -> host + " sends another chain without SNI"))
            .flatMap(sentences -> sentences.map(sentence -> sentence + ".\n"))
            .collect(joining());
    return new TextTable(headings, handshakes.stream().map(ScanReport::row).toList()).text("")
        + (findings.isEmpty() ? "" : "\n" + findings);
  }

  private static String hosts(Reuse reuse) {
    int count = reuse.hosts().size();
    return Text.count(count, "host")
        + reuse.hosts().stream()
            .limit(HOSTS_SHOWN)
            .collect(joining(", ", ": ", count > HOSTS_SHOWN ? " and others" : ""));
  }

  private static List<String> row(ScanEntry entry) {
    Optional<HandshakeList.Negotiated> terms = Optional.ofNullable(entry.negotiated());
    Optional<HandshakeList.Certificate> seen = terms.map(HandshakeList.Negotiated::certificate);
    return Stream.of(
            Optional.of(entry.host()),
            Optional.of(entry.serverName() == null ? "no" : "yes"),
            terms.map(HandshakeList.Negotiated::version),
            terms.map(HandshakeList.Negotiated::group),
            seen.map(leaf -> leaf.keyType() + "-" + leaf.keyBits()),
            seen.map(leaf -> leaf.errors().isEmpty() ? "trusted" : String.join(",", leaf.errors())),
            seen.map(HandshakeList.Certificate::host),
            seen.map(HandshakeList.Certificate::grade),
            Optional.ofNullable(entry.cause()))
        .map(cell -> cell.orElse("-"))
        .toList();
  }
}
