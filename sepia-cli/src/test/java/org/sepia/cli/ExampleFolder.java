package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.member.Identity;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;

/**
 * The folder that the manual imagines: generated data under the names that it uses, and the input
 * peer north of a federation whose daemons are not running.
 */
final class ExampleFolder implements AutoCloseable {
  private static final List<String> JOBS = List.of("ports", "scanners", "volume");

  private final Path furniture;
  private final Path folder;

  /** The privacy peers' ports, held so that no other program can be behind them. */
  private final List<Socket> ports = new ArrayList<>();

  ExampleFolder(Path root) throws IOException, GeneralSecurityException {
    furniture = Files.createDirectory(root.resolve("furniture"));
    folder = Files.createDirectory(root.resolve("work"));
    federation(Files.createDirectory(root.resolve("members")));
    Identity identity = Identity.generate("server.example");
    data(identity.certificate().getEncoded());
    ownKeys(identity);
    plugIn(root.resolve("classes"));
  }

  Path folder() {
    return folder;
  }

  /** Puts everything back, except what the command is there to make. */
  void prepareFor(ShownCommand command) throws IOException {
    MoreFiles.deleteDirectoryContents(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    copy(furniture, folder);
    if (command.is("keygen") && !command.is("keygen --rotate")) {
      delete("peer.toml", "north.key", "north.card", "input", "privacy", "var");
    } else if (command.is("federation init")) {
      delete("federation.toml");
    } else if (command.is("classify train")) {
      delete("apps.model");
    } else if (Stream.of("backfill", "decline", "replay").anyMatch(command::is)) {
      FederationFolder setup = new FederationFolder(folder);
      setup
          .federation(
              "add --job slow protocol=correlate feature=src-ip count=alerts data=alerts every=1h over=7d")
          .text();
      setup
          .federation(
              "add --job old protocol=correlate feature=src-ip replay-from=2019-12-01T00:00:00Z replay-until=2019-12-08T00:00:00Z replay-at=2099-01-01T00:00:00Z")
          .text();
      sepia("approve slow old --config", folder).text();
    } else if (command.is("publish")) {
      new FederationFolder(folder)
          .federation(
              "add --job public-ports protocol=sum feature=dst-port epsilon=0.1 sensitivity=100 tlp=clear")
          .text();
    } else if (command.is("federation add")) {
      for (String job : command.valueOf("--job").filter(JOBS::contains).toList()) {
        sepia("federation remove --job", job, "-f", folder.resolve("federation.toml")).text();
      }
    }
  }

  private void federation(Path members) throws IOException {
    List<Path> cards = new ArrayList<>();
    for (String name : List.of("pp1", "pp2", "pp3", "pp4", "north", "south", "centre")) {
      cards.add(write(member(members, name), "cards/" + name + ".card"));
    }
    write(member(members, "west"), "west.card");
    write(member(members, "east"), "east.card");
    FederationFolder setup = new FederationFolder(furniture);
    setup.federation("init exchange --effective 2020-01-01T00:00:00Z", cards).text();
    setup.federation("add --job ports protocol=entropy feature=dst-port").text();
    setup.federation("add --job scanners protocol=correlate feature=src-ip").text();
    setup.federation("add --job volume protocol=sum feature=volume").text();
    byte[] edition = Files.readAllBytes(setup.file());
    setup.federation("add --next", furniture.resolve("west.card")).text();
    Files.move(setup.file(), furniture.resolve("received.toml"));

    Path north = members.resolve("north");
    Path pp1 = members.resolve("pp1");
    Files.write(north.resolve("federation.toml"), edition);
    Files.write(pp1.resolve("federation.toml"), edition);
    sepia("approve --config", north, JOBS).text();
    sepia("keygen --rotate --dir", north).text();
    InputJournal.open(PeerFile.read(north).state()).close();
    for (String home : List.of("", "input", "var/lib/sepia-input-peer")) {
      copy(north, furniture.resolve(home));
    }
    for (String home : List.of("privacy", "var/lib/sepia-privacy-peer")) {
      copy(pp1, furniture.resolve(home));
    }
  }

  /** Makes a peer, and returns its card. */
  private byte[] member(Path members, String name) throws IOException {
    String words = "keygen %1$s --organisation %1$s --monitor off".formatted(name);
    if (name.startsWith("pp")) {
      Socket held = new Socket();
      ports.add(held);
      held.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0));
      words += " --address 127.0.0.1:" + held.getLocalPort();
    }
    sepia(words, "--dir", members.resolve(name)).text();
    return Files.readAllBytes(members.resolve(name).resolve(name + ".card"));
  }

  private void data(byte[] certificate) throws IOException {
    write(GeneratedTraffic.nfcapd(), "a.nfcapd b.nfcapd c.nfcapd nfcapd.202601311205");
    write("12,80\n".getBytes(UTF_8), "a.csv b.csv c.csv d.csv");
    write(
        GeneratedTraffic.pcap(100, certificate),
        "a.pcap b.pcap c.pcap day.pcap monday.pcap router.pcap trace.pcap web.pcap");
    write(GeneratedTraffic.pcap(700, certificate), "mail.pcap calls/1.pcap");
    write(GeneratedTraffic.EVE.getBytes(UTF_8), "a/eve.json");
    write(GeneratedTraffic.NOTICE.getBytes(UTF_8), "c/notice.log");
    for (String log : List.of("a/auth.log", "b/auth.log")) {
      write("Invalid user a from 192.0.2.1 port 4000\n".getBytes(UTF_8), log);
    }
    write(
        "192.0.2.1 - - [31/Jan/2026:12:00:00 +0000] \"GET /a HTTP/1.1\" 200 100\n".getBytes(UTF_8),
        "a/access.log b/access.log c/access.log");
    write(("127.0.0.1:" + ports.get(0).getLocalPort()).getBytes(UTF_8), "hosts.txt");
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(GeneratedTraffic.FAST.getBytes(UTF_8));
    }
    write(packed.toByteArray(), "b/fast.log.gz");
    sepia(
            "classify train --out",
            Stream.of("apps.model", "web.pcap", "mail.pcap").map(furniture::resolve).toList())
        .text();
  }

  private void ownKeys(Identity identity) throws IOException, GeneralSecurityException {
    char[] password = "sesame".toCharArray();
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry("a", identity.key(), password, new Certificate[] {identity.certificate()});
    ByteArrayOutputStream p12 = new ByteArrayOutputStream();
    store.store(p12, password);
    write(p12.toByteArray(), "north.p12 s.p12");
    write(new String(password).getBytes(UTF_8), "password.txt s.txt");
    write(pem(new JcaPKCS8Generator(identity.key(), null)), "key.pem");
    write(pem(identity.certificate()), "chain.pem");
  }

  private static byte[] pem(Object block) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(block);
    }
    return text.toString().getBytes(UTF_8);
  }

  /** The examples are built after this module, so their jar is made here from their sources. */
  private void plugIn(Path classes) throws IOException {
    Path sources = ReportPage.ROOT.resolve("examples/src/main");

    Path jar =
        Files.createDirectories(furniture.resolve("examples/target")).resolve("examples.jar");
    String classPath = System.getProperty("java.class.path");
    Path median = sources.resolve("java/org/sepia/examples/Median.java");
    tool("javac", "-proc:none", "-cp", classPath, "-d", classes, median);
    tool("jar", "cf", jar, "-C", classes, ".", "-C", sources.resolve("resources"), ".");
  }

  private static void tool(String name, Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  /** Writes a private file under each of the names, and returns the last. */
  @CanIgnoreReturnValue
  private Path write(byte[] content, String names) throws IOException {
    Path file = furniture;
    for (String name : List.of(names.split(" "))) {
      file = furniture.resolve(name);
      MoreFiles.createParentDirectories(file);
      Files.write(file, content);
      Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    }
    return file;
  }

  private void delete(String... names) throws IOException {
    for (String name : names) {
      MoreFiles.deleteRecursively(folder.resolve(name), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void copy(Path from, Path to) throws IOException {
    Files.createDirectories(to);
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  @Override
  public void close() throws IOException {
    for (Socket port : ports) {
      port.close();
    }
  }
}
