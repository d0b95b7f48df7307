package org.sepia.net.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.hash.HashCode;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.OpenSsl;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.Frames;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireMessage;

/** One listening privacy peer, q, and those who dial it. */
@ParameterizedClass(name = "native TLS: {0}")
@ValueSource(booleans = {true, false})
class LinkTest {
  private static final Identity P = Identity.generate("p");
  private static final Identity Q = Identity.generate("q");
  private static final Identity R = Identity.generate("r");
  private static final Identity INPUT = Identity.generate("input");
  private static final BatchId BATCH =
      new BatchId(Instant.EPOCH, "flows", HashCode.fromBytes(new byte[32]));

  @Parameter boolean nativeTls;

  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Queue<SSLEngine> engines = new ConcurrentLinkedQueue<>();
  private final Events server = new Events();
  private final Events client = new Events();
  private Network network;
  private InetSocketAddress address;
  private Federation federation;

  private static final class Events implements Link.Listener {
    final BlockingQueue<Link> links = new LinkedBlockingQueue<>();
    final BlockingQueue<Object> received = new LinkedBlockingQueue<>();
    final BlockingQueue<String> ends = new LinkedBlockingQueue<>();

    @Override
    public void opened(Link link) {
      links.add(link);
    }

    @Override
    public void received(Link link, WireMessage message) {
      received.add(message);
    }

    @Override
    public Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement) {
      return received::add;
    }

    @Override
    public void closed(Link link, String sentence) {
      ends.add(sentence);
    }
  }

  @BeforeEach
  void listen() throws IOException {
    assumeTrue(!nativeTls || OpenSsl.isAvailable());
    listen(Duration.ofMinutes(1));
  }

  private void listen(Duration handshake) throws IOException {
    network =
        new Network(
            Network.Settings.defaults()
                .withNativeTls(nativeTls)
                .withTimeouts(handshake, Duration.ofMinutes(1))
                .withDecorator((name, pipe) -> engines.add(pipe.get(SslHandler.class).engine())));
    opened.add(network);
    ServerSocketChannel socket = bind();
    address = (InetSocketAddress) socket.getLocalAddress();
    federation = federation(P, Q, R, INPUT);
    endpoint(federation, Q).listen(socket, server, new PendingConnections(100, 100));
  }

  @AfterEach
  void close() throws Exception {
    for (int i = opened.size() - 1; i >= 0; i--) {
      opened.get(i).close();
    }
  }

  private static ServerSocketChannel bind() throws IOException {
    return ServerSocketChannel.open()
        .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
  }

  /** All three have q's address, so that dialling p or r reaches the wrong member. */
  private Federation federation(Identity p, Identity q, Identity r, Identity input) {
    return Federation.of(
        List.of(
            new Member.PrivacyPeer("p", p.certificate(), address),
            new Member.PrivacyPeer("q", q.certificate(), address),
            new Member.PrivacyPeer("r", r.certificate(), address)),
        1,
        List.of(new Member.InputPeer("input", input.certificate())));
  }

  private static Admission admission(Federation view, Identity identity) {
    Duration hour = Duration.ofHours(1);
    Edition edition =
        new Edition(
            "test",
            1,
            Instant.EPOCH,
            new Timing(hour, hour, hour, hour),
            view,
            Map.of(),
            List.of());
    Membership trust = new Membership(new Editions(List.of(edition)), Instant.EPOCH);
    return new Admission(
        trust.member(identity.certificate()).orElseThrow().name(),
        List.of(identity),
        trust,
        Clock.fixed(Instant.EPOCH, ZoneOffset.UTC),
        Duration.ofMinutes(1),
        false);
  }

  private static WireMessage submission(int size) {
    return new WireMessage.Envelope(MessageKind.SUBMISSION, BATCH, new UUID(0, 0), size);
  }

  private Endpoint endpoint(Federation view, Identity identity) {
    Endpoint endpoint = new Endpoint(network, admission(view, identity));
    opened.add(endpoint);
    return endpoint;
  }

  private Link dial(Federation view, Identity identity, int privacyPeer) {
    return endpoint(view, identity)
        .dial(view.privacyPeers().get(privacyPeer), address, identity, client)
        .join();
  }

  private SSLSocket socket(SslContext context, String protocol) throws IOException {
    var factory = ((JdkSslContext) context).context().getSocketFactory();
    SSLSocket socket = (SSLSocket) factory.createSocket(address.getAddress(), address.getPort());
    socket.setEnabledProtocols(new String[] {protocol});
    return socket;
  }

  private SSLSocket inputPeersSocket(String protocol) throws IOException {
    return socket(Tls.client(INPUT, admission(federation, INPUT)::member, false), protocol);
  }

  private byte[] hello() {
    var frame = Frames.encode(ByteBufAllocator.DEFAULT, admission(federation, INPUT).greeting());
    byte[] bytes = new byte[frame.readableBytes()];
    frame.readBytes(bytes).release();
    return bytes;
  }

  /** Says hello, and returns the type of the answer, or -1 if there is none. */
  private int greet(SSLSocket socket) {
    try (socket) {
      socket.getOutputStream().write(hello());
      return socket.getInputStream().read();
    } catch (IOException e) {
      return -1;
    }
  }

  @Test
  void membersKnowEachOtherOverTls13WithAes128Gcm() throws InterruptedException {
    assertThat(dial(federation, INPUT, 1).peer().name()).isEqualTo("q");
    assertThat(server.links.take().peer().name()).isEqualTo("input");
    assertThat(engines)
        .hasSize(2)
        .allSatisfy(
            engine -> {
              assertThat(engine.getSession().getProtocol()).isEqualTo("TLSv1.3");
              assertThat(engine.getSession().getCipherSuite()).isEqualTo("TLS_AES_128_GCM_SHA256");
              assertThat(engine.getClass().getName().contains("OpenSsl")).isEqualTo(nativeTls);
            });
  }

  @Test
  void aClientWithAnUnknownCertificateIsRefused() {
    Identity stranger = Identity.generate("input");
    assertThatThrownBy(() -> dial(federation(P, Q, R, stranger), stranger, 1))
        .hasMessageContaining("input cannot connect to privacy peer q");
    assertThat(server.links).isEmpty();
  }

  @Test
  void aServerWithAnUnknownCertificateIsRefused() {
    assertThatThrownBy(() -> dial(federation(P, Identity.generate("q"), R, INPUT), INPUT, 1))
        .hasMessageContaining("its certificate is not that of any member");
    assertThat(client.links).isEmpty();
  }

  @Test
  void aMemberOtherThanTheOneDialledIsRefused() {
    assertThatThrownBy(() -> dial(federation, INPUT, 0))
        .hasMessageContaining("the certificate there is that of q");
    assertThat(server.links).isEmpty();
  }

  @Test
  void ofTwoPrivacyPeersOnlyTheLaterDials() {
    assertThatThrownBy(() -> dial(federation, P, 1)).hasMessageContaining("wait to be dialled");
    assertThat(dial(federation, R, 1).peer().name()).isEqualTo("q");
  }

  @Test
  void tls12IsRefusedWhereTls13IsAnswered() throws IOException {
    assertThat(greet(inputPeersSocket("TLSv1.2"))).isEqualTo(-1);
    assertThat(server.links).isEmpty();
    assertThat(greet(inputPeersSocket("TLSv1.3"))).isEqualTo(hello()[0]);
  }

  @Test
  void aClientWithoutACertificateIsRefused() throws IOException {
    SslContext anonymous =
        SslContextBuilder.forClient()
            .sslProvider(SslProvider.JDK)
            .trustManager(Q.certificate())
            .build();
    assertThat(greet(socket(anonymous, "TLSv1.3"))).isEqualTo(-1);
    assertThat(server.links).isEmpty();
  }

  @Test
  void anotherVersionIsRefusedAndToldWhy() throws IOException {
    try (SSLSocket socket = inputPeersSocket("TLSv1.3")) {
      byte[] hello = hello();
      ByteBuffer.wrap(hello).putShort(Frames.HEADER_BYTES + Integer.BYTES, (short) 2);
      socket.getOutputStream().write(hello);
      assertThat(socket.getInputStream().readAllBytes())
          .asString()
          .contains("input speaks version 2 of the wire format, not version 1");
    }
    assertThat(server.links).isEmpty();
  }

  @Test
  void anOversizedFrameEndsTheLink() throws Exception {
    try (SSLSocket socket = inputPeersSocket("TLSv1.3")) {
      socket.getOutputStream().write(hello());
      ByteBuffer chunk = ByteBuffer.allocate(Frames.HEADER_BYTES).put((byte) 4).putInt(1 << 30);
      socket.getOutputStream().write(chunk.array());
      assertThat(server.ends.take()).contains("input, which sent a frame of 1073741824 bytes");
    }
  }

  @Test
  void aFrameCutOffByTheEndOfTheConnectionIsNotDelivered() throws Exception {
    try (SSLSocket socket =
        socket(Tls.client(R, admission(federation, INPUT)::member, false), "TLSv1.3")) {
      socket.getOutputStream().write(hello());
      server.links.take();
      ByteBuffer engine = ByteBuffer.allocate(Frames.HEADER_BYTES + 99).put((byte) 10).putInt(100);
      socket.getOutputStream().write(engine.array());
    }
    assertThat(server.ends.take()).isEqualTo("q lost its connection to r.");
    assertThat(server.received).isEmpty();
  }

  @Test
  void anInputPeerCannotSpeakAsAPrivacyPeer() throws InterruptedException {
    dial(federation, INPUT, 1).sendFrame(1, new byte[40], 40);
    assertThat(server.ends.take()).contains("input, which sent a message that its role does not");
    assertThat(server.received).isEmpty();
  }

  @Test
  void aPrivacyPeerCannotSubmit() throws InterruptedException {
    dial(federation, R, 1).send(submission(1));
    assertThat(server.ends.take()).contains("r, which sent a message that its role does not");
  }

  @Test
  void chunksBeyondWhatWasAnnouncedEndTheLink() throws InterruptedException {
    Link link = dial(federation, INPUT, 1);
    link.send(submission(3));
    link.send(new WireMessage.Chunk(new byte[4]));
    assertThat(server.ends.take()).contains("sent a chunk that does not fit");
    assertThat(server.received).isEmpty();
  }

  @Test
  void twoPeersThatSendALotAtOnceBothGetItAllInOrder() throws InterruptedException {
    List<Link> ends = List.of(dial(federation, R, 1), server.links.take());
    byte[] frame = new byte[1 << 16];
    int frames = 300; // 20 MB each way, well beyond the sockets' buffers
    for (int session = 0; session < frames; session++) {
      for (Link end : ends) {
        end.sendFrame(session, frame, frame.length);
      }
    }
    for (Events events : List.of(server, client)) {
      for (int session = 0; session < frames; session++) {
        assertThat(((WireMessage.Engine) events.received.take()).session()).isEqualTo(session);
      }
    }
  }

  @Test
  void aHandshakeThatStallsIsGivenUpAtEitherEnd() throws IOException {
    listen(Duration.ofMillis(200));
    try (Socket mute = new Socket(address.getAddress(), address.getPort())) {
      mute.getInputStream().readAllBytes();
      assertThat(server.links).isEmpty();
    }
    try (ServerSocketChannel mute = bind()) {
      address = (InetSocketAddress) mute.getLocalAddress();
      assertThatThrownBy(() -> dial(federation(P, Q, R, INPUT), INPUT, 1))
          .hasMessageMatching(".*input cannot (connect to|reach) privacy peer q.*");
    }
  }
}
