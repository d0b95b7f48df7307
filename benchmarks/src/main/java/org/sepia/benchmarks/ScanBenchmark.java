package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.sepia.federation.internal.member.Identity;

/** 2,000 handshakes with a TLS 1.3 server on loopback, timed as a whole process. */
public final class ScanBenchmark {
  private static final int HOSTS = 1000;
  private static final int PASSES = 3;
  private static final int SERVER_THREADS = 32;

  private ScanBenchmark() {}

  /** Takes options for the scan, such as {@code --rate 10000}. */
  public static void main(String[] args) throws Exception {
    Path hosts = Files.createTempFile("hosts", ".txt");
    try (ServerSocket listener = listen()) {
      for (int i = 0; i < SERVER_THREADS; i++) {
        new Thread(() -> serve(listener)).start();
      }
      Files.write(
          hosts,
          IntStream.range(0, HOSTS)
              .mapToObj(i -> "host" + i + ".example:" + listener.getLocalPort() + " 127.0.0.1")
              .toList());
      String[] command =
          Stream.concat(
                  Stream.of("./sepia", "tls-scan", "--json", hosts.toString()), Stream.of(args))
              .toArray(String[]::new);
      List<TimedProcess> passes = new ArrayList<>();
      for (int i = 0; i < PASSES; i++) {
        TimedProcess pass = TimedProcess.run(Path.of("."), command);
        long graded = Pattern.compile("\"grade\":").matcher(pass.output()).results().count();
        checkState(
            graded == 2 * HOSTS && !pass.output().contains("\"failure\""),
            "Not every handshake was completed.");
        passes.add(pass);
      }
      TimedProcess median = TimedProcess.median(passes);
      System.out.printf(
          Locale.ROOT,
          "%,d handshakes: %.1f s, and %.1f s of the scanner's CPU time%n",
          2 * HOSTS,
          median.seconds(),
          median.cpuSeconds());
    } finally {
      Files.delete(hosts);
    }
  }

  private static ServerSocket listen() throws IOException {
    Identity identity = Identity.generate("example");
    SslContext tls =
        SslContextBuilder.forServer(identity.key(), identity.certificate())
            .sslProvider(SslProvider.JDK)
            .build();
    SSLContext context = ((JdkSslContext) tls).context();
    return context
        .getServerSocketFactory()
        .createServerSocket(0, 1024, InetAddress.getLoopbackAddress());
  }

  private static void serve(ServerSocket listener) {
    while (!listener.isClosed()) {
      try (SSLSocket socket = (SSLSocket) listener.accept()) {
        socket.setTcpNoDelay(true);
        socket.startHandshake();
      } catch (IOException e) {
        // A scan leaves without a word, and its own output shows any failure.
      }
    }
  }
}
