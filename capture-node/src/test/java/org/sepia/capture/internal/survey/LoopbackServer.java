package org.sepia.capture.internal.survey;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/** A server on 127.0.0.1 that gives each connection a thread. */
final class LoopbackServer implements AutoCloseable {
  interface Conduct {
    void serve(Socket socket) throws Exception;
  }

  final AtomicInteger accepted = new AtomicInteger();
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();

  LoopbackServer(Conduct conduct) throws IOException {
    threads.execute(
        () -> {
          try {
            while (true) {
              Socket socket = listener.accept();
              accepted.incrementAndGet();
              var unused =
                  threads.submit(
                      () -> {
                        try (socket) {
                          conduct.serve(socket);
                        }
                        return null;
                      });
            }
          } catch (IOException closed) {
            // The test is over.
          }
        });
  }

  /** The JDK's handshake, with one chain for a client that sends SNI and another for the rest. */
  static Conduct tls(String version, List<Issued> named, List<Issued> unnamed) {
    return socket -> {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(new KeyManager[] {new TwoChains(named, unnamed)}, new TrustManager[0], null);
      SSLSocket tls = (SSLSocket) context.getSocketFactory().createSocket(socket, null, false);
      tls.setEnabledProtocols(new String[] {version});
      tls.startHandshake();
    };
  }

  private record TwoChains(List<Issued> named, List<Issued> unnamed) implements X509KeyManager {
    @Override
    public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
      ExtendedSSLSession session = (ExtendedSSLSession) ((SSLSocket) socket).getHandshakeSession();
      String alias = session.getRequestedServerNames().isEmpty() ? "unnamed" : "named";
      return getPrivateKey(alias).getAlgorithm().equals(type) ? alias : null;
    }

    @Override
    public X509Certificate[] getCertificateChain(String alias) {
      return (alias.equals("named") ? named : unnamed)
          .stream().map(Issued::certificate).toArray(X509Certificate[]::new);
    }

    @Override
    public PrivateKey getPrivateKey(String alias) {
      return (alias.equals("named") ? named : unnamed).get(0).keys().getPrivate();
    }

    @Override
    public String[] getServerAliases(String type, Principal[] issuers) {
      return new String[] {"named", "unnamed"};
    }

    @Override
    public String[] getClientAliases(String type, Principal[] issuers) {
      return new String[0];
    }

    @Override
    public @Nullable String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
      return null;
    }
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  /** A line for a list of hosts, which needs no resolver. */
  String as(String name) {
    return name + ":" + listener.getLocalPort() + " 127.0.0.1";
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
