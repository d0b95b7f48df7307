package org.sepia.capture.internal.scan;

import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.time.Instant;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.TlsClientProtocol;
import org.bouncycastle.tls.TlsFatalAlertReceived;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.scan.ScanAttempt.ScanOutcome;
import org.sepia.capture.internal.tls.Flight;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TrustStore;

/**
 * One handshake. The passive survey's {@link Flight} reads along, and is handed the certificates
 * that TLS 1.3 hides from it. The socket is closed without a further byte.
 */
final class ScanConnection {
  private static final int TLS_1_2 = 0x0303;
  private static final int HANDSHAKE_RECORD = 22;
  private static final int ALERT_RECORD = 21;

  private final Flight flight = new Flight();
  private final TlsClientProtocol protocol = new TlsClientProtocol();
  private final byte[] buffer = new byte[8192];
  private final Duration timeout;
  private final Stopwatch watch = Stopwatch.createStarted();
  private @Nullable InetSocketAddress local;
  private ScanOutcome outcome = ScanOutcome.COMPLETED;
  private String cause = "";

  private ScanConnection(Duration timeout) {
    this.timeout = timeout;
  }

  static ScanAttempt attempt(
      ScanTarget target,
      InetSocketAddress server,
      @Nullable String serverName,
      Duration timeout,
      TrustStore trust,
      Instant time) {
    SurveyClient client = new SurveyClient(serverName);
    ScanConnection connection = new ScanConnection(timeout);
    connection.run(server, client);
    Flight flight = connection.flight;
    flight.disclose(client.certificates);
    Handshake handshake =
        flight.nonce().isEmpty() ? null : flight.answering(serverName, time, trust);
    if (connection.outcome == ScanOutcome.COMPLETED) {
      if (handshake == null) {
        connection.fail(ScanOutcome.PROTOCOL_ERROR, "the server's hello cannot be read");
      } else if (handshake.version() < TLS_1_2) {
        connection.fail(
            ScanOutcome.OLD_VERSION,
            "the server's newest protocol version is "
                + handshake.versionName()
                + ", which browsers refuse");
      }
    }
    String chainHash =
        client.certificates.isEmpty()
            ? ""
            : Hashing.sha256()
                .hashBytes(Bytes.concat(client.certificates.toArray(byte[][]::new)))
                .toString();
    return new ScanAttempt(
        target,
        serverName,
        time,
        connection.local,
        server,
        handshake,
        chainHash,
        connection.outcome,
        connection.cause);
  }

  private void run(InetSocketAddress server, SurveyClient client) {
    try (Socket socket = new Socket(Proxy.NO_PROXY)) {
      // First, so that making keys for the first time does not use up the server's time.
      protocol.connect(client);
      watch.reset().start();
      socket.connect(server, millisLeft());
      local = (InetSocketAddress) socket.getLocalSocketAddress();
      socket.setTcpNoDelay(true);
      exchange(socket);
    } catch (SocketTimeoutException e) {
      fail(
          ScanOutcome.TIMEOUT,
          (local == null ? "the connection" : "the handshake")
              + " timed out after "
              + timeout.toSeconds()
              + " s");
    } catch (TlsFatalAlertReceived e) {
      fail(
          ScanOutcome.ALERT,
          "the server sent the alert " + AlertDescription.getName(e.getAlertDescription()));
    } catch (SocketException e) {
      if (local != null) {
        fail(ScanOutcome.CLOSED, "the server reset the connection");
      } else if (e instanceof ConnectException) {
        fail(ScanOutcome.REFUSED, "the connection was refused");
      } else {
        fail(ScanOutcome.UNREACHABLE, "no connection was made (" + e.getMessage() + ")");
      }
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // Parsers of ASN.1 throw whatever a damaged or deeply nested certificate happens to cause.
      fail(
          ScanOutcome.PROTOCOL_ERROR,
          "the handshake is not valid TLS "
              + BadInputException.quote(String.valueOf(e.getMessage())));
    }
  }

  private void exchange(Socket socket) throws IOException {
    for (int received = 0; send(socket); ) {
      socket.setSoTimeout(millisLeft());
      int count = socket.getInputStream().read(buffer);
      if (count < 0 || protocol.isClosed()) {
        fail(ScanOutcome.CLOSED, "the server closed the connection during the handshake");
        return;
      }
      if (received == 0 && buffer[0] != HANDSHAKE_RECORD && buffer[0] != ALERT_RECORD) {
        fail(ScanOutcome.NOT_TLS, "the server answered in another protocol than TLS");
        return;
      }
      received += count;
      if (received > Flight.LONGEST) {
        fail(ScanOutcome.PROTOCOL_ERROR, "the server sent more than 128 KiB");
        return;
      }
      flight.accept(buffer, 0, count);
      protocol.offerInput(buffer, 0, count);
    }
  }

  /** Sends what the handshake has to say, and tells whether it goes on. */
  private boolean send(Socket socket) throws IOException {
    byte[] output = new byte[protocol.getAvailableOutputBytes()];
    socket.getOutputStream().write(output, 0, protocol.readOutput(output, 0, output.length));
    return !protocol.isConnected();
  }

  /** One deadline for all, so that a server cannot hold on by sending a byte now and then. */
  private int millisLeft() throws SocketTimeoutException {
    long left = timeout.minus(watch.elapsed()).toMillis();
    if (left <= 0) {
      throw new SocketTimeoutException();
    }
    return (int) left;
  }

  private void fail(ScanOutcome how, String why) {
    outcome = how;
    cause = why;
  }
}
