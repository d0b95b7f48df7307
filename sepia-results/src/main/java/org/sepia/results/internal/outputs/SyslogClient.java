package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.sepia.results.internal.store.Json;

/**
 * Sends each announcement as CEF in a message of RFC 5424: over TCP or TLS with its length before
 * it, as in RFC 5425, or in a datagram. Each delivery has a connection and a thread of its own.
 */
final class SyslogClient implements Destination {
  private static final int TIMEOUT_SECONDS = 20;
  private static final int CLOSING_MILLISECONDS = 2000;

  /** The facility local0, at the severity notice. */
  private static final int PRIORITY = 16 * 8 + 5;

  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("sepia-syslog").setDaemon(true).build();

  private final URI url;
  private final SSLContext tls;
  private final String self;
  private final InstantSource clock;

  SyslogClient(URI url, SSLContext tls, String self, InstantSource clock) {
    this.url = url;
    this.tls = tls;
    this.self = self;
    this.clock = clock;
  }

  @Override
  public CompletableFuture<Answer> send(String json) {
    String head =
        "<%s>1 %s %s sepia - - - "
            .formatted(PRIORITY, clock.instant().truncatedTo(ChronoUnit.MILLIS), self);
    List<byte[]> messages =
        Json.parse(json)
            .path(AnnouncementBacklog.LIST)
            .valueStream()
            .map(one -> (head + Cef.of(one)).getBytes(UTF_8))
            .toList();
    Socket socket = new Socket();
    CompletableFuture<Answer> answer = new CompletableFuture<>();
    THREADS
        .newThread(
            () -> {
              try (socket) {
                if (url.getScheme().equals("udp")) {
                  sendDatagrams(messages);
                } else {
                  sendStream(socket, messages);
                }
                answer.complete(Answer.TAKEN);
              } catch (IOException e) {
                answer.completeExceptionally(e);
              }
            })
        .start();
    return answer
        .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
        .exceptionally(
            failure -> {
              close(socket); // which ends a write to a server that does not read
              return Answer.of(failure, Duration.ofSeconds(TIMEOUT_SECONDS));
            });
  }

  private void sendDatagrams(List<byte[]> messages) throws IOException {
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(new InetSocketAddress(url.getHost(), url.getPort()));
      for (byte[] message : messages) {
        socket.send(new DatagramPacket(message, message.length));
      }
    }
  }

  private void sendStream(Socket plain, List<byte[]> messages) throws IOException {
    plain.connect(new InetSocketAddress(url.getHost(), url.getPort()));
    try (Socket socket = url.getScheme().equals("tls") ? secured(plain) : plain) {
      OutputStream out = new BufferedOutputStream(socket.getOutputStream());
      for (byte[] message : messages) {
        out.write((message.length + " ").getBytes(UTF_8));
        out.write(message);
      }
      out.flush();
      awaitClose(socket);
    }
  }

  private Socket secured(Socket plain) throws IOException {
    SSLSocket socket =
        (SSLSocket) tls.getSocketFactory().createSocket(plain, url.getHost(), url.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS"); // or any trusted certificate would do
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  /**
   * Syslog has no receipt, but a server that refuses us or drops what we sent resets the
   * connection.
   */
  private static void awaitClose(Socket socket) throws IOException {
    socket.shutdownOutput();
    socket.setSoTimeout(CLOSING_MILLISECONDS);
    try {
      socket.getInputStream().read();
    } catch (SocketTimeoutException e) {
      // Some servers leave their side open.
    }
  }

  private static void close(Socket socket) {
    try {
      socket.close();
    } catch (IOException e) {
      // The failure that led here is the one to report.
    }
  }
}
