package org.sepia.cli;

import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.sepia.federation.internal.member.Identity;

/** A TLS server on 127.0.0.1 with a self-signed certificate, for one connection at a time. */
final class ScannedServer implements AutoCloseable {
  private final ServerSocket listener;

  ScannedServer() throws IOException {
    Identity identity = Identity.generate("example");
    SslContext tls =
        SslContextBuilder.forServer(identity.key(), identity.certificate())
            .sslProvider(SslProvider.JDK)
            .build();
    SSLContext context = ((JdkSslContext) tls).context();
    listener =
        context
            .getServerSocketFactory()
            .createServerSocket(0, 50, InetAddress.getLoopbackAddress());
    new Thread(this::serve).start();
  }

  private void serve() {
    while (!listener.isClosed()) {
      try (SSLSocket socket = (SSLSocket) listener.accept()) {
        socket.startHandshake();
      } catch (IOException e) {
        // A scan leaves without a word.
      }
    }
  }

  /** A line for a list of hosts, which needs no resolver. */
  String as(String name) {
    return name + ":" + listener.getLocalPort() + " 127.0.0.1\n";
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
