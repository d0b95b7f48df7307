package org.sepia.net.internal.link;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoop;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.wire.FrameDecoder;

/**
 * One member's place on the network: it dials, it may listen, and it owns the links that result.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed connection surfaces as a closed channel
public final class Endpoint implements AutoCloseable {
  /**
   * What is encrypted or read in one go: several TLS records for one buffer and one system call.
   */
  private static final int BULK_BYTES = 128 * 1024;

  /** The name in each pipeline of the handler after which the messages are decoded. */
  public static final String DECODER = "decoder";

  private static final int CLOSE_NOTIFY_MILLIS = 500;

  private final Network network;
  private final Admission admission;
  private final Set<Channel> channels = new HashSet<>();
  private final Map<Identity, SslContext> clients = new HashMap<>();
  private @Nullable SslContext server;
  private boolean closed;

  /** An endpoint that does nothing yet. */
  public Endpoint(Network network, Admission admission) {
    this.network = network;
    this.admission = admission;
  }

  /** The member it speaks for. */
  public Member self() {
    return admission.self();
  }

  /**
   * Accepts members on a socket that is already bound, within quotas for those who have yet to say
   * who they are. It takes charge of closing the socket.
   */
  public void listen(
      ServerSocketChannel socket, Link.Listener listener, PendingConnections pending) {
    ChannelFactory<ServerChannel> factory = () -> new NioServerSocketChannel(socket);
    Channel channel =
        new ServerBootstrap()
            .group(network.loops())
            .channelFactory(factory)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.ALLOCATOR, network.settings().allocator())
            .childHandler(initializer(accepted -> accept(accepted, listener, pending)))
            .register()
            .syncUninterruptibly()
            .channel();
    adopt(channel);
  }

  /**
   * Connects to a privacy peer. The future fails with a {@link ComputationException}, whose cause
   * is an {@link LinkFailure}.
   */
  public CompletableFuture<Link> dial(
      Member.PrivacyPeer peer,
      InetSocketAddress address,
      Identity identity,
      Link.Listener listener) {
    // Begun on its own loop: from outside, Netty would log a failure if the loop stopped meanwhile.
    EventLoop loop = network.loops().next();
    CompletableFuture<Link> greeted = new CompletableFuture<>();
    try {
      loop.execute(() -> connect(loop, peer, address, identity, listener, greeted));
    } catch (RejectedExecutionException e) {
      greeted.completeExceptionally(
          new ComputationException(self().name() + " has shut down.", obstacle(e)));
    }
    return greeted;
  }

  private void connect(
      EventLoop loop,
      Member.PrivacyPeer peer,
      InetSocketAddress address,
      Identity identity,
      Link.Listener listener,
      CompletableFuture<Link> greeted) {
    Duration handshake = network.settings().handshake();
    new Bootstrap()
        .group(loop)
        .channel(NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.ALLOCATOR, network.settings().allocator())
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) handshake.toMillis())
        .handler(
            initializer(
                channel -> {
                  SslHandler tls = secure(channel, identity);
                  if (tls != null) {
                    Tls.askFor(tls.engine(), admission.certificates(peer));
                    assemble(
                        channel, tls, new Greeting(admission, handshake, peer, listener, greeted));
                  }
                }))
        .connect(address)
        .addListener(
            connection -> {
              if (!connection.isSuccess()) {
                greeted.completeExceptionally(
                    new ComputationException(
                        "%s cannot reach %s. Check that it is running and that its port is open."
                            .formatted(self().name(), peer),
                        obstacle(connection.cause())));
              }
            });
  }

  private static LinkFailure obstacle(Throwable cause) {
    boolean closedPort =
        cause instanceof ConnectException && !(cause instanceof ConnectTimeoutException);
    return new LinkFailure(
        closedPort ? LinkFailure.Kind.PORT_CLOSED : LinkFailure.Kind.NO_ANSWER,
        String.valueOf(cause.getMessage()));
  }

  private void accept(Channel channel, Link.Listener listener, PendingConnections pending) {
    if (!pending.enter(channel)) {
      admission.refused(
          "%s refused a connection from %s: too many from there are unfinished."
              .formatted(self().name(), channel.remoteAddress()));
      channel.close();
      return;
    }
    CompletableFuture<Link> greeted = new CompletableFuture<>();
    greeted.thenRun(() -> pending.leave(channel));
    channel.closeFuture().addListener(unused -> pending.leave(channel));
    SslHandler tls = secure(channel, null);
    if (tls != null) {
      assemble(
          channel,
          tls,
          new Greeting(admission, network.settings().handshake(), null, listener, greeted));
    }
  }

  private static ChannelInitializer<Channel> initializer(Consumer<Channel> action) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        action.accept(channel);
      }
    };
  }

  private void assemble(Channel channel, SslHandler tls, Greeting greeting) {
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(64, 2048, BULK_BYTES));
    channel
        .pipeline()
        .addLast(tls)
        .addLast(DECODER, new FrameDecoder())
        .addLast(new ChunkedWriteHandler())
        .addLast(greeting);
    network.settings().decorator().accept(self().name(), channel.pipeline());
  }

  /** Under the lock, so that no engine is made from a context that {@link #close} has freed. */
  private synchronized @Nullable SslHandler secure(Channel channel, @Nullable Identity dialler) {
    if (!adopt(channel)) {
      return null;
    }
    boolean useNative = network.settings().nativeTls();
    SslContext context;
    if (dialler != null) {
      context =
          clients.computeIfAbsent(dialler, key -> Tls.client(key, admission::member, useNative));
    } else {
      if (server == null) {
        server = Tls.server(admission::identities, admission::member, useNative);
      }
      context = server;
    }
    SslHandler tls = context.newHandler(channel.alloc());
    tls.setWrapDataSize(BULK_BYTES);
    tls.setHandshakeTimeoutMillis(0); // the greeting's time-out covers both
    tls.setCloseNotifyFlushTimeoutMillis(CLOSE_NOTIFY_MILLIS);
    return tls;
  }

  private synchronized boolean adopt(Channel channel) {
    if (closed) {
      channel.close();
      return false;
    }
    channels.add(channel);
    channel.closeFuture().addListener(unused -> forget(channel));
    return true;
  }

  private synchronized void forget(Channel channel) {
    channels.remove(channel);
  }

  /** Stops listening and closes every link. It waits for that, so not for an event loop to call. */
  @Override
  public void close() {
    List<Channel> open;
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
      open = List.copyOf(channels);
      clients.values().forEach(ReferenceCountUtil::release);
      ReferenceCountUtil.release(server);
    }
    open.forEach(Channel::close);
    open.forEach(channel -> channel.closeFuture().awaitUninterruptibly());
  }
}
