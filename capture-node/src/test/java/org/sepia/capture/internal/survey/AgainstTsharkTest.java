package org.sepia.capture.internal.survey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.capture.internal.survey.TlsMessages.CHANGE_CIPHER;
import static org.sepia.capture.internal.survey.TlsMessages.certificates;
import static org.sepia.capture.internal.survey.TlsMessages.clientHello;
import static org.sepia.capture.internal.survey.TlsMessages.message;
import static org.sepia.capture.internal.survey.TlsMessages.records;
import static org.sepia.capture.internal.survey.TlsMessages.serverHello;
import static org.sepia.capture.internal.survey.TlsMessages.vector;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.TSHARK;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.hash.Hashing;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.source.Source;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.Leaf;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** The survey beside Wireshark's dissector, on real captures and on generated handshakes. */
class AgainstTsharkTest {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss '(UTC)'").withZone(ZoneOffset.UTC);
  private static final List<String> FIELDS =
      List.of(
          "tcp.stream",
          "tcp.dstport",
          "tls.handshake.type",
          "tls.handshake.version",
          "tls.handshake.extensions.supported_version",
          "tls.handshake.ciphersuite",
          "tls.handshake.extensions_key_share_group",
          "tls.handshake.server_named_curve",
          "tls.handshake.p_len",
          "tls.handshake.extensions_server_name",
          "tls.handshake.certificate",
          "x509af.algorithm.id",
          "x509af.utcTime",
          "x509af.subjectPublicKey",
          "pkcs1.modulus");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "tls-ecdsa-certificate,1",
    "tls-expired-certificate,2",
    "tls13-no-visible-certificate,1"
  })
  @Needs({CORPUS, TSHARK})
  void theCorpusIsReadAsTsharkReadsIt(String name, int handshakes) throws Exception {
    Path file = Corpus.file("pcap/" + name + ".pcap");
    assertThat(ours(file)).hasSize(handshakes).isEqualTo(tsharks(file));
  }

  /** Each generated connection with its version, cipher, group, key and signature. */
  private static ListMultimap<String, Tap> generated() throws Exception {
    ListMultimap<String, Tap> taps = LinkedListMultimap.create();
    SSLContext rsa = context(order -> order.rsa(2048));
    SSLContext ec =
        context(
            order -> {
              order.keyBits = 384;
              order.digest = "SHA384";
            });
    SSLContext edwards =
        context(
            order -> {
              order.keyType = "Ed25519";
              order.keyBits = 255;
            });
    SSLContext modern = context(order -> {});
    String gcm = "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384";
    taps.put("tls1.2 aes-256-gcm x25519 rsa-2048 rsa-sha256", spoken(rsa, 1, gcm));
    taps.put("tls1.2 aes-256-gcm resumed hidden-resumed hidden-resumed", spoken(rsa, 2, gcm));
    taps.put(
        "tls1.2 aes-128-cbc x25519 rsa-2048 rsa-sha256",
        spoken(rsa, 3, "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA"));
    taps.put(
        "tls1.2 chacha20-poly1305 x25519 ec-384 ecdsa-sha384",
        spoken(ec, 4, "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256"));
    taps.put(
        "tls1.2 aes-128-gcm x25519 eddsa eddsa",
        spoken(edwards, 5, "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"));
    taps.put(
        "tls1.3 aes-128-gcm x25519 hidden-tls13 hidden-tls13",
        spoken(modern, 6, "TLS_AES_128_GCM_SHA256"));
    taps.put(
        "tls1.3 aes-128-gcm x25519 hidden-tls13 hidden-tls13",
        spoken(modern, 7, "TLS_AES_128_GCM_SHA256"));

    Bytes hello = records(clientHello(Issued.HOST));
    Bytes old =
        certificates(
            List.of(
                Issued.issue(
                        null,
                        order -> {
                          order.rsa(1024);
                          order.digest = "MD5";
                        })
                    .encoded()));
    Bytes prime = message(12, vector(2, Bytes.hex("ff".repeat(128))), Bytes.hex("0001 02 0001 05"));
    taps.put(
        "ssl3 rc4 none rsa-under-2048 rsa-md5",
        new Tap(8, 300)
            .fromClient(hello)
            .fromServer(records(serverHello(0x0300, 0x04, 1, ""), old, message(14))));
    taps.put(
        "tls1.1 3des dh-under-2048 none none",
        new Tap(9, 300)
            .fromClient(hello)
            .fromServer(
                Bytes.hex("15 0302 0002 0170")
                    .add(records(serverHello(0x0302, 0x1b, 1, ""), prime, message(14)))));
    Bytes retry =
        message(
            2,
            Bytes.hex(
                "0303 cf21ad74e59a6111be1d8c021e65b891c2a211167abb8c5e079e09e2c8a8339c 00 1302 00"),
            vector(2, Bytes.hex("002b 0002 0304 0033 0002 11ec")));
    taps.put(
        "tls1.3 aes-256-gcm x25519mlkem768 hidden-tls13 hidden-tls13",
        new Tap(10, 300)
            .fromClient(hello)
            .fromServer(records(retry).add(CHANGE_CIPHER))
            .fromClient(hello)
            .fromServer(
                records(serverHello(0x0303, 0x1302, 1, "002b 0002 0304 0033 0005 11ec 0001 00"))));
    return taps;
  }

  @Test
  void generatedHandshakesFallIntoTheirBins() throws Exception {
    List<Boolean> resumed = new ArrayList<>();
    for (Map.Entry<String, Tap> each : generated().entries()) {
      Handshake handshake = each.getValue().only();
      resumed.add(handshake.resumed());
      assertThat(
              Stream.of(
                      TlsFeature.VERSION,
                      TlsFeature.CIPHER,
                      TlsFeature.GROUP,
                      TlsFeature.KEY,
                      TlsFeature.SIGNATURE)
                  .map(feature -> feature.of(handshake))
                  .collect(joining(" ")))
          .isEqualTo(each.getKey());
    }
    assertThat(resumed)
        .containsExactly(false, true, false, false, false, false, true, false, false, false);
  }

  @Test
  @Needs(TSHARK)
  void generatedHandshakesAreReadAsTsharkReadsThem() throws Exception {
    List<Bytes> frames = generated().values().stream().flatMap(tap -> tap.frames.stream()).toList();
    Path file = Files.write(folder.resolve("generated.pcap"), Tap.pcap(frames).array());
    assertThat(ours(file)).hasSize(10).isEqualTo(tsharks(file));
  }

  private static SSLContext context(Consumer<Issued.Order> choices) throws Exception {
    Issued server = Issued.issue(null, choices);
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "server",
        server.keys().getPrivate(),
        new char[0],
        new Certificate[] {server.certificate()});
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store); // the JDK does not look at the dates of a certificate that is itself trusted
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }

  /** The JDK talking to itself in memory. It resumes an earlier session with the same suite. */
  private static Tap spoken(SSLContext context, int port, String suite) throws Exception {
    SSLEngine client = context.createSSLEngine(Issued.HOST, 7443);
    SSLEngine server = context.createSSLEngine();
    client.setUseClientMode(true);
    server.setUseClientMode(false);
    SSLParameters offer =
        new SSLParameters(
            new String[] {suite}, new String[] {suite.contains("_WITH_") ? "TLSv1.2" : "TLSv1.3"});
    offer.setServerNames(List.of(new SNIHostName(Issued.HOST)));
    client.setSSLParameters(offer);
    client.beginHandshake();
    server.beginHandshake();
    Tap tap = new Tap(port, 300);
    ByteBuffer toServer = ByteBuffer.allocate(1 << 16);
    ByteBuffer toClient = ByteBuffer.allocate(1 << 16);
    for (int turn = 0; turn < 5; turn++) {
      tap.fromClient(say(client, toServer, server)).fromServer(say(server, toClient, client));
    }
    assertThat(client.getSession().getCipherSuite()).isEqualTo(suite);
    return tap;
  }

  /** What the listener leaves on the wire, because it must speak first, waits for the next turn. */
  private static Bytes say(SSLEngine speaker, ByteBuffer wire, SSLEngine listener)
      throws Exception {
    int start = wire.position();
    while (speaker.wrap(ByteBuffer.allocate(0), wire).bytesProduced() > 0) {
      work(speaker);
    }
    byte[] said = new byte[wire.position() - start];
    wire.get(start, said);
    wire.flip();
    while (listener.unwrap(wire, ByteBuffer.allocate(1 << 16)).bytesConsumed() > 0) {
      work(listener);
    }
    wire.compact();
    return new Bytes().add(said);
  }

  private static void work(SSLEngine engine) {
    Stream.generate(engine::getDelegatedTask).takeWhile(Objects::nonNull).forEach(Runnable::run);
  }

  /** The fields of each handshake, by the client's port. */
  private static Map<Integer, Map<String, Object>> ours(Path file) throws BadInputException {
    Map<Integer, Map<String, Object>> all = new TreeMap<>();
    try (Source source = Source.open(file)) {
      FlowReader reader = source.handshakes(TrustStore.JDK);
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
        Handshake seen = Objects.requireNonNull(flow.handshake);
        Map<String, Object> fields =
            new TreeMap<>(
                Map.of(
                    "version",
                    seen.version(),
                    "suite",
                    seen.suite().code(),
                    "group",
                    seen.group(),
                    "prime",
                    seen.primeBits(),
                    "name",
                    Objects.toString(seen.serverName(), "")));
        if (seen.chain() != null) {
          Leaf leaf = seen.chain().leaf();
          fields.putAll(
              Map.of(
                  "sent",
                  seen.chain().sent(),
                  "sha256",
                  leaf.fingerprint(),
                  "signature",
                  leaf.signatureOid(),
                  "from",
                  TIME.format(leaf.notBefore()),
                  "until",
                  TIME.format(leaf.notAfter()),
                  "key",
                  leaf.keyType() + leaf.keyBits()));
        }
        assertThat(all.put(flow.srcPort, fields)).isNull();
      }
    }
    return all;
  }

  private static Map<Integer, Map<String, Object>> tsharks(Path file) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                "-n",
                "-r",
                file.toString(),
                "-d",
                "tcp.port==7443,tls",
                "-Y",
                "tls.handshake",
                "-T",
                "fields"));
    FIELDS.forEach(field -> command.addAll(List.of("-e", field)));
    Process tshark =
        TSHARK.command(command.toArray()).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String output = new String(tshark.getInputStream().readAllBytes(), UTF_8);
    assertThat(tshark.waitFor()).isZero();
    Map<String, Map<String, Object>> streams = new HashMap<>();
    Map<Integer, Map<String, Object>> all = new TreeMap<>();
    for (String line : output.lines().toList()) {
      ListMultimap<String, String> frame = ArrayListMultimap.create();
      List<String> cells = Splitter.on('\t').splitToList(line);
      for (int i = 0; i < FIELDS.size(); i++) {
        frame.putAll(
            FIELDS.get(i).replaceAll(".*\\.", ""),
            Splitter.on(',').omitEmptyStrings().split(cells.get(i)));
      }
      Map<String, Object> fields =
          streams.computeIfAbsent(
              cells.get(0), stream -> new TreeMap<>(Map.of("group", 0, "prime", 0, "name", "")));
      note(frame, fields);
      if (frame.containsEntry("type", "2")) {
        all.put(Integer.valueOf(cells.get(1)), fields);
      }
    }
    return all;
  }

  private static void note(ListMultimap<String, String> frame, Map<String, Object> fields) {
    frame.get("extensions_server_name").forEach(name -> fields.put("name", name));
    frame.get("server_named_curve").forEach(curve -> fields.put("group", Integer.decode(curve)));
    frame.get("p_len").forEach(bytes -> fields.put("prime", 8 * Integer.parseInt(bytes)));
    if (frame.containsEntry("type", "2")) {
      fields.put(
          "version",
          Integer.decode(
              Iterables.getFirst(frame.get("supported_version"), frame.get("version").get(0))));
      fields.put("suite", Integer.decode(frame.get("ciphersuite").get(0)));
      frame
          .get("extensions_key_share_group")
          .forEach(group -> fields.put("group", Integer.decode(group)));
    }
    if (frame.containsKey("certificate")) {
      fields.put("sent", frame.get("certificate").size());
      fields.put(
          "sha256",
          Hashing.sha256()
              .hashBytes(HexFormat.of().parseHex(frame.get("certificate").get(0)))
              .toString());
      fields.put("signature", frame.get("id").get(0));
      fields.put("from", frame.get("utcTime").get(0));
      fields.put("until", frame.get("utcTime").get(1));
      fields.put(
          "key",
          switch (frame.get("id").get(1)) {
            case "1.2.840.113549.1.1.1" ->
                "rsa" + new BigInteger(frame.get("modulus").get(0), 16).bitLength();
            case "1.2.840.10045.2.1" ->
                "ec" + 2 * (frame.get("subjectPublicKey").get(0).length() - 2);
            case "1.3.101.112" -> "eddsa" + 4 * frame.get("subjectPublicKey").get(0).length();
            default -> "other";
          });
    }
  }
}
