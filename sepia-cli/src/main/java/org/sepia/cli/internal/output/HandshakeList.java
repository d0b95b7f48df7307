package org.sepia.cli.internal.output;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.tls.Chain;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.Leaf;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.TextTable;

/** Prints the TLS handshakes of captures a page at a time, as there can be millions. */
public final class HandshakeList {
  private static final int PAGE = 1000;
  private static final List<String> HEADINGS =
      List.of(
          "time",
          "client",
          "server",
          "name",
          "version",
          "cipher suite",
          "group",
          "key",
          "signature",
          "chain",
          "host",
          "grade");

  private record Entry(
      String time,
      String client,
      String server,
      @Nullable String serverName,
      @JsonUnwrapped Negotiated negotiated) {}

  /** What came of a handshake, be it captured or made by a scan. */
  record Negotiated(
      String version,
      String cipherSuite,
      int cipherSuiteCode,
      String group,
      boolean resumed,
      String visibility,
      @Nullable Certificate certificate) {}

  record Certificate(
      String sha256,
      String keySha256,
      String subject,
      String issuer,
      String keyType,
      int keyBits,
      String signature,
      String notBefore,
      String notAfter,
      String validity,
      int certificatesSent,
      int chainLength,
      List<String> errors,
      String host,
      String grade) {}

  private final Terminal terminal;
  private final boolean json;
  private final List<Entry> page = new ArrayList<>();
  private boolean begun;

  private HandshakeList(Terminal terminal, boolean json) {
    this.terminal = terminal;
    this.json = json;
  }

  public static void print(List<Path> inputs, TrustStore trust, boolean json, Terminal terminal)
      throws BadInputException {
    HandshakeList list = new HandshakeList(terminal, json);
    for (Path input : inputs) {
      for (Path file : Source.filesOf(input)) {
        try (Source source = Source.open(file)) {
          list.addAll(source.handshakes(trust));
        }
      }
    }
    list.flush();
    if (json) {
      terminal.print(list.begun ? "]}\n" : "{\"handshakes\":[]}\n");
    } else if (!list.begun) {
      terminal.print("There are no TLS handshakes.\n");
    }
  }

  private void addAll(FlowReader reader) throws BadInputException {
    for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
      page.add(entry(flow, Objects.requireNonNull(flow.handshake)));
      if (page.size() == PAGE) {
        flush();
      }
    }
    reader.warnings().forEach(terminal::warn);
  }

  private void flush() {
    if (page.isEmpty()) {
      return;
    }
    terminal.print(
        json
            ? page.stream()
                .map(entry -> Json.line(entry).strip())
                .collect(joining(",", begun ? "," : "{\"handshakes\":[", ""))
            : new TextTable(HEADINGS, page.stream().map(HandshakeList::row).toList()).text(""));
    begun = true;
    page.clear();
  }

  private static Entry entry(FlowRecord flow, Handshake handshake) {
    return new Entry(
        Instant.ofEpochMilli(flow.startMillis).toString(),
        socket(flow.ipVersion, flow.srcHigh, flow.srcLow, flow.srcPort),
        socket(flow.ipVersion, flow.dstHigh, flow.dstLow, flow.dstPort),
        handshake.serverName(),
        negotiated(handshake));
  }

  static Negotiated negotiated(Handshake handshake) {
    Chain chain = handshake.chain();
    return new Negotiated(
        handshake.versionName(),
        handshake.suite().name(),
        handshake.suite().code(),
        handshake.groupName(),
        handshake.resumed(),
        handshake.visibility().toString(),
        chain == null ? null : certificate(chain));
  }

  private static Certificate certificate(Chain chain) {
    Leaf leaf = chain.leaf();
    return new Certificate(
        leaf.fingerprint(),
        leaf.keyFingerprint(),
        leaf.subject(),
        leaf.issuer(),
        leaf.keyType(),
        leaf.keyBits(),
        leaf.signature(),
        leaf.notBefore().toString(),
        leaf.notAfter().toString(),
        chain.validity(),
        chain.sent(),
        chain.intermediates(),
        chain.errors().stream().map(Object::toString).toList(),
        chain.host().toString(),
        chain.grade());
  }

  private static String socket(int ipVersion, long high, long low, int port) {
    return (ipVersion == 4 ? Key.ipv4((int) low) + ":" : "[" + Key.ipv6(high, low) + "]:") + port;
  }

  private static List<String> row(Entry entry) {
    Negotiated terms = entry.negotiated();
    List<String> row =
        new ArrayList<>(
            List.of(
                entry.time(),
                entry.client(),
                entry.server(),
                Objects.requireNonNullElse(entry.serverName(), "-"),
                terms.version(),
                terms.cipherSuite(),
                terms.group()));
    Certificate seen = terms.certificate();
    row.addAll(
        seen == null
            ? List.of("-", "-", "-", "-", terms.visibility())
            : List.of(
                seen.keyType() + "-" + seen.keyBits(),
                seen.signature(),
                seen.errors().isEmpty() ? "trusted" : String.join(",", seen.errors()),
                seen.host(),
                seen.grade()));
    return row;
  }
}
