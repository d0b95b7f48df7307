package org.sepia.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import org.sepia.federation.internal.member.Identity;

/** A TLS server on 127.0.0.1 with a self-signed certificate, for one connection at a time. */
final class ScannedServer implements AutoCloseable {
  private final ServerSocket listener;

  ScannedServer() throws IOException, GeneralSecurityException {
    Identity identity = Identity.generate("example");
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry("a", identity.key(), new char[0], new Certificate[] {identity.certificate()});
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), new TrustManager[0], null);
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
