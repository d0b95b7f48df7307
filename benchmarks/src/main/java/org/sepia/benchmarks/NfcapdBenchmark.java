package org.sepia.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.source.Inspection;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/**
 * Ten million generated flows, stored by a real nfcapd, to a histogram of ports: SEPIA beside
 * nfdump.
 */
public final class NfcapdBenchmark {
  private static final int FLOWS = 10_000_020;
  private static final int PER_DATAGRAM = 30;
  private static final int PASSES = 5;

  private NfcapdBenchmark() {}

  /**
   * With a file, prints its busiest port and that port's flows, as a fresh process is timed doing.
   */
  public static void main(String[] args) throws Exception {
    if (args.length == 1) {
      System.out.println(busiestPort(Path.of(args[0])));
      return;
    }
    Path plain = Path.of("benchmarks/target/flows-plain.nfcapd");
    Path lz4 = Path.of("benchmarks/target/flows-lz4.nfcapd");
    if (!Files.exists(lz4)) {
      generate(plain);
      run("nfdump", "-r", plain.toString(), "-y", "-w", lz4.toString());
    }
    for (Path file : List.of(plain, lz4)) {
      String[] nfdump = {
        "nfdump", "-r", file.toString(), "-q", "-n", "1", "-s", "dstport/flows", "-o", "csv"
      };
      String[] fresh = {
        ProcessHandle.current().info().command().orElseThrow(),
        "-Xmx32m",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        NfcapdBenchmark.class.getName(),
        file.toString()
      };
      String answer = run(fresh).strip();
      if (!run(nfdump).contains("," + answer + ",")) {
        throw new IllegalStateException("nfdump does not find the port and flows " + answer);
      }
      System.out.printf(
          "%s, %,d flows: nfdump %.2f s; SEPIA %.2f s running, %.2f s as a new process with a 32 MiB heap%n",
          file.getFileName(),
          Inspection.of(List.of(file)).records(),
          median(() -> run(nfdump)),
          median(() -> busiestPort(file)),
          median(() -> run(fresh)));
    }
  }

  private static String busiestPort(Path file) throws BadInputException {
    Settings settings = new Settings(Feature.parse("dst-port"), Count.FLOWS, null, List.of());
    long[] flows = Summary.read(file, Input.Kind.VECTOR, settings).input().values();
    int port =
        IntStream.range(0, flows.length)
            .reduce((a, b) -> flows[b] > flows[a] ? b : a)
            .orElseThrow();
    return port + "," + flows[port];
  }

  private static double median(Callable<String> work) throws Exception {
    double[] seconds = new double[PASSES];
    for (int i = 0; i < PASSES; i++) {
      long start = System.nanoTime();
      work.call();
      seconds[i] = (System.nanoTime() - start) / 1e9;
    }
    Arrays.sort(seconds);
    return seconds[PASSES / 2];
  }

  private static String run(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command[0] + " failed: " + output);
    }
    return output;
  }

  /** Sends NetFlow v5 to an nfcapd on loopback, slowly enough for it to keep up. */
  private static void generate(Path file) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(file.getParent(), "nfcapd");
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port;
    try (DatagramSocket free = new DatagramSocket(0, loopback)) {
      port = free.getLocalPort();
    }
    Process nfcapd =
        new ProcessBuilder(
                "nfcapd",
                "-b",
                "127.0.0.1",
                "-p",
                Integer.toString(port),
                "-B",
                "8000000",
                "-t",
                "86400",
                "-w",
                folder.toString())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (DatagramSocket socket = new DatagramSocket(0, loopback)) {
      Thread.sleep(1000);
      SplittableRandom random = new SplittableRandom(1);
      for (int sent = 0; sent < FLOWS; sent += PER_DATAGRAM) {
        byte[] datagram = datagram(sent, random);
        socket.send(new DatagramPacket(datagram, datagram.length, loopback, port));
        if (sent % (32 * PER_DATAGRAM) == 0) {
          LockSupport.parkNanos(1_000_000);
        }
      }
      Thread.sleep(1000);
    } finally {
      nfcapd.destroy();
      nfcapd.waitFor();
    }
    run("nfdump", "-R", folder.toString(), "-w", file.toString());
    MoreFiles.deleteRecursively(folder);
  }

  private static byte[] datagram(int sequence, SplittableRandom random) {
    ByteBuffer out = ByteBuffer.allocate(24 + 48 * PER_DATAGRAM);
    out.putShort((short) 5)
        .putShort((short) PER_DATAGRAM)
        .putInt(60_000)
        .putInt(1_900_000_000)
        .putInt(0)
        .putInt(sequence)
        .putInt(0);
    for (int i = 0; i < PER_DATAGRAM; i++) {
      int packets = 1 + random.nextInt(20);
      out.putInt(random.nextInt()).putInt(0x0a000000 + random.nextInt(1 << 16)).putLong(0);
      out.putInt(packets)
          .putInt(packets * (40 + random.nextInt(1400)))
          .putInt(random.nextInt(30_000))
          .putInt(30_000);
      out.putShort((short) random.nextInt())
          .putShort((short) (random.nextBoolean() ? 443 : random.nextInt()));
      out.putShort((short) 0)
          .put((byte) (random.nextInt(4) == 0 ? 17 : 6))
          .put((byte) 0)
          .putLong(0);
    }
    return out.array();
  }
}
