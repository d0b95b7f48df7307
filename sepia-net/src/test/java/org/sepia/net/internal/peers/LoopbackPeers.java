package org.sepia.net.internal.peers;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.message.MessageListener;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.WireMessage;

/**
 * Exchanges of the {@link TestMembers} on loopback. A port that nobody listens on is held all the
 * same.
 */
final class LoopbackPeers {
  final Map<String, InetSocketAddress> addresses = new HashMap<>();
  final Network network;

  /** The members that hang: nothing that they write is sent. */
  final Set<String> hung = ConcurrentHashMap.newKeySet();

  private final Map<String, Socket> held = new HashMap<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** One exchange, and all that it has told its node and its sessions. */
  static final class Peer implements MessageListener, SessionListener {
    final BlockingQueue<Object> events = new LinkedBlockingQueue<>();
    final BlockingQueue<Object> sessions = new LinkedBlockingQueue<>();
    final ThreadPoolExecutor loop =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadPoolExecutor.DiscardPolicy());
    final AtomicBoolean refuseNext = new AtomicBoolean();
    PeerLinks exchange;

    @Override
    public void linked(String member) {
      events.add("linked " + member);
    }

    @Override
    public void unlinked(String member, String sentence) {
      events.add("unlinked " + member + ": " + sentence);
    }

    @Override
    public void received(String member, PeerMessage message) {
      events.add(Map.entry(member, message));
    }

    @Override
    public void opened(Link link) {
      if (refuseNext.getAndSet(false)) {
        link.close("Not now.");
      } else {
        sessions.add(link);
      }
    }

    @Override
    public void received(Link link, WireMessage.OfSession message) {
      sessions.add(message);
    }

    @Override
    public void closed(Link link, String sentence) {
      sessions.add(sentence);
    }

    String news() throws InterruptedException {
      return (String) events.take();
    }

    PeerMessage messageFrom(String member) throws InterruptedException {
      Map.Entry<?, ?> entry = (Map.Entry<?, ?>) events.take();
      assertThat(entry.getKey()).isEqualTo(member);
      return (PeerMessage) entry.getValue();
    }

    LinkState link(String member) {
      return exchange.links().stream()
          .filter(link -> link.member().name().equals(member))
          .findAny()
          .orElseThrow();
    }
  }

  LoopbackPeers(Network.Settings settings) throws IOException {
    network =
        keep(
            new Network(settings.withDecorator((name, pipeline) -> pipeline.addFirst(mute(name)))));
    for (String name : List.of("p", "q", "r")) {
      Socket socket = keep(new Socket());
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      held.put(name, socket);
      addresses.put(name, (InetSocketAddress) socket.getLocalSocketAddress());
    }
  }

  private ChannelHandler mute(String name) {
    return new ChannelOutboundHandlerAdapter() {
      @Override
      public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise)
          throws Exception {
        if (hung.contains(name)) {
          ReferenceCountUtil.release(bytes);
          promise.trySuccess();
        } else {
          super.write(context, bytes, promise);
        }
      }
    };
  }

  <T extends AutoCloseable> T keep(T part) {
    opened.push(part);
    return part;
  }

  Edition edition(int number, int hours, String... labels) {
    return TestMembers.edition(number, hours, 3, addresses, labels);
  }

  ServerSocketChannel listen(String name) throws IOException {
    held.get(name).close();
    return keep(ServerSocketChannel.open()).bind(addresses.get(name));
  }

  /**
   * Starts the member whose keys these are, with a clock that stands some seconds from the start.
   */
  Peer start(Editions editions, int seconds, String... labels) throws IOException {
    String name = labels[0].substring(0, 1);
    Peer peer = new Peer();
    opened.push(peer.loop::shutdownNow);
    Clock clock = Clock.fixed(TestMembers.START.plusSeconds(seconds), ZoneOffset.UTC);
    List<Identity> keys = Stream.of(labels).map(TestMembers::key).toList();
    peer.exchange =
        keep(new PeerLinks(network, name, keys, editions, clock, peer.loop, peer, peer));
    peer.exchange.start(addresses.containsKey(name) ? listen(name) : null);
    return peer;
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  void close() throws Exception {
    for (AutoCloseable part : opened) {
      part.close();
    }
  }
}
