package org.sepia.capture.internal.nfcapd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CORPUS;
import static org.sepia.testsupport.Need.NFCAPD;
import static org.sepia.testsupport.Need.NFDUMP;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.FlowFiles;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class NfcapdDirectoryTest {
  private final Path folder;
  private final FlowRecord flow = new FlowRecord();
  private Instant now = Instant.now();

  /** Each look at it is a second later, so that the stream never waits to look again. */
  private final Clock clock = ((InstantSource) this::advance).withZone(ZoneOffset.UTC);

  NfcapdDirectoryTest(@TempDir Path folder) {
    this.folder = folder;
  }

  private Instant advance() {
    now = now.plusSeconds(1);
    return now;
  }

  private List<Long> drain(NfcapdDirectory stream, int most) throws BadInputException {
    List<Long> bytes = new ArrayList<>();
    while (bytes.size() < most && stream.poll(flow)) {
      bytes.add(flow.bytes);
    }
    return bytes;
  }

  private List<Long> put(String name) throws IOException, BadInputException {
    Path sample = Corpus.file("nfcapd/mixed-v1-lz4.nfcapd");
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), Files.readAllBytes(sample));
    return FlowFiles.flows(sample).stream().map(record -> record.bytes).toList();
  }

  @Test
  @Needs(CORPUS)
  void eachFinishedFileIsReadOnceAcrossRestarts() throws Exception {
    List<Long> expected = new ArrayList<>(put("east/2026/01/31/nfcapd.202601311205"));
    expected.addAll(put("west/nfcapd.202601311205+0100"));
    assertThat(put("nfcapd.current.17")).isNotEmpty();
    List<Long> read = new ArrayList<>();
    String position = null;
    for (int restart = 0; restart < 8; restart++) {
      try (NfcapdDirectory stream = new NfcapdDirectory(folder, clock, position)) {
        read.addAll(drain(stream, expected.size() / 5));
        position = stream.position().orElseThrow();
      }
    }
    assertThat(read).isEqualTo(expected);
  }

  @Test
  @Needs(CORPUS)
  void aDamagedFileIsNamedAndPassedOver() throws Exception {
    Files.setLastModifiedTime(
        Files.writeString(folder.resolve("nfcapd.202601311200"), "not flows"),
        FileTime.from(now.minusSeconds(60)));
    List<Long> expected = put("nfcapd.202601311205");
    try (NfcapdDirectory stream = new NfcapdDirectory(folder, clock, null)) {
      assertThatThrownBy(() -> stream.poll(flow)).hasMessageContaining("nfcapd.202601311200");
      assertThat(stream.counters()).containsEntry("damaged_files", 1L);
      try (NfcapdDirectory again =
          new NfcapdDirectory(folder, clock, stream.position().orElseThrow())) {
        assertThat(drain(again, Integer.MAX_VALUE)).isEqualTo(expected);
      }
    }
  }

  @Test
  @Timeout(120)
  @Needs({NFCAPD, NFDUMP})
  void aRotatingNfcapdGivesTheFlowsThatNfdumpFinds() throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port;
    try (DatagramSocket probe = new DatagramSocket(0, loopback)) {
      port = probe.getLocalPort();
    }
    Process nfcapd =
        NFCAPD
            .command("-b", "127.0.0.1", "-p", port, "-t", "2", "-S", "1", "-w", folder)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<Long> read = new ArrayList<>();
    try (DatagramSocket socket = new DatagramSocket(0, loopback);
        NfcapdDirectory stream = new NfcapdDirectory(folder, Clock.systemUTC(), null)) {
      // What is sent before nfcapd listens is lost, to nfdump as well.
      for (int sent = 0; files().size() < 3 || read.isEmpty(); sent++) {
        assertThat(nfcapd.isAlive()).isTrue();
        byte[] datagram = netflow5(sent);
        socket.send(new DatagramPacket(datagram, datagram.length, loopback, port));
        read.addAll(drain(stream, Integer.MAX_VALUE));
        Thread.sleep(10);
      }
      nfcapd.destroy();
      nfcapd.waitFor();
      try (NfcapdDirectory rest =
          new NfcapdDirectory(folder, clock, stream.position().orElseThrow())) {
        read.addAll(drain(rest, Integer.MAX_VALUE));
      }
    } finally {
      nfcapd.destroyForcibly();
    }
    List<Long> expected = new ArrayList<>();
    for (Path file : files()) {
      FlowFiles.nfdump(file, "%byt|", "any")
          .forEach(line -> expected.add(Long.valueOf(line.replace("|", ""))));
    }
    assertThat(read).doesNotHaveDuplicates().isEqualTo(expected);
  }

  @Test
  @Needs(CORPUS)
  void aFileThatIsBeingAppendedToIsReadAgainAndOneThatWasReplacedIsNamed() throws Exception {
    Path file = folder.resolve("nfcapd.202601311205");
    List<Long> expected = put("nfcapd.202601311205");
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, new byte[20], StandardOpenOption.APPEND);
    Files.setLastModifiedTime(file, FileTime.from(now));
    Clock slow = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    try (NfcapdDirectory stream = new NfcapdDirectory(folder, slow, null)) {
      List<Long> read = drain(stream, Integer.MAX_VALUE);
      Files.write(file, whole);
      now = now.plusSeconds(60);
      read.addAll(drain(stream, Integer.MAX_VALUE));
      assertThat(read).isEqualTo(expected);
      assertThat(stream.gaps()).isZero();

      Files.write(file, Files.readAllBytes(Corpus.file("nfcapd/v2-plain-ipfix-nat.nfcapd")));
      now = now.plusSeconds(60);
      assertThatThrownBy(() -> stream.poll(flow)).hasMessageContaining("has changed");
      assertThat(stream.gaps()).isOne();
    }
  }

  @Test
  @Needs(CORPUS)
  void aPositionOfVersion1IsResumed() throws Exception {
    List<Long> flows = put("nfcapd.202601311205");
    assertThat(put("nfcapd.202601311200")).isEqualTo(flows);
    String position = "0\0" + 3;
    for (String name : List.of("nfcapd.202601311205", "nfcapd.202601311200")) {
      position += "\0" + name + "\0" + Files.getLastModifiedTime(folder.resolve(name)).toMillis();
    }
    try (NfcapdDirectory stream = new NfcapdDirectory(folder, clock, position)) {
      assertThat(drain(stream, Integer.MAX_VALUE)).isEqualTo(flows.subList(3, flows.size()));
    }
  }

  @Test
  @Timeout(120)
  @Needs(NFCAPD)
  void aRestartedNfcapdAppendsToItsFileAndEachFlowIsReadOnce() throws Exception {
    List<Long> read = new ArrayList<>();
    String position = null;
    for (int run = 0; run < 3; run++) {
      collect(4 * run, 4);
      try (NfcapdDirectory stream = new NfcapdDirectory(folder, clock, position)) {
        read.addAll(drain(stream, Integer.MAX_VALUE));
        position = stream.position().orElseThrow();
      }
    }
    assertThat(files()).as("only midnight may begin a second file").hasSizeLessThan(3);
    assertThat(read).isEqualTo(LongStream.range(40, 52).boxed().toList());
  }

  /** Runs an nfcapd with daily files, named with their zone in folders of weeks, for some flows. */
  private void collect(int first, int count) throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port;
    try (DatagramSocket probe = new DatagramSocket(0, loopback)) {
      port = probe.getLocalPort();
    }
    Process nfcapd =
        NFCAPD
            .command("-b", "127.0.0.1", "-p", port, "-t", "86400", "-Z", "-S", "3", "-w", folder)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (DatagramSocket socket = new DatagramSocket(0, loopback)) {
      // It opens its current file after its socket.
      while (folder.toFile().list((parent, name) -> name.contains("current")).length == 0) {
        assertThat(nfcapd.isAlive()).isTrue();
        Thread.sleep(10);
      }
      for (int sent = first; sent < first + count; sent++) {
        byte[] datagram = netflow5(sent);
        socket.send(new DatagramPacket(datagram, datagram.length, loopback, port));
      }
      String idle = "0100007F:%04X 00000000:0000 07 00000000:00000000".formatted(port);
      while (!Files.readString(Path.of("/proc/net/udp")).contains(idle)) {
        Thread.sleep(10);
      }
      // A signal that comes between two of its calls waits for the next datagram or interval.
      do {
        nfcapd.destroy();
      } while (!nfcapd.waitFor(1, TimeUnit.SECONDS));
    } finally {
      nfcapd.destroyForcibly();
    }
  }

  /** In the folders of days, where nfcapd puts only what it has finished. */
  private List<Path> files() throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> years = Files.newDirectoryStream(folder, "2*")) {
      for (Path year : years) {
        try (Stream<Path> below = Files.walk(year)) {
          below.filter(Files::isRegularFile).forEach(files::add);
        }
      }
    }
    return files.stream().sorted().toList();
  }

  /** One flow, whose bytes tell it from the others. */
  private static byte[] netflow5(int sequence) {
    ByteBuffer datagram = ByteBuffer.allocate(24 + 48);
    datagram.putShort((short) 5).putShort((short) 1).putInt(1000);
    datagram.putInt((int) Instant.now().getEpochSecond()).putInt(16, sequence);
    datagram.putInt(24, 0xc0000201).putInt(28, 0xc6336401).putInt(40, 1).putInt(44, 40 + sequence);
    return datagram.put(62, (byte) FlowRecord.UDP).array();
  }
}
