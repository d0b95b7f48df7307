package org.sepia.net.internal.link;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.stream.ChunkedWriteHandler;
import io.netty.util.ReferenceCountUtil;
import java.nio.channels.ServerSocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.ComputationException;
import org.sepia.net.Federation;
import org.sepia.net.Identity;
import org.sepia.net.Member;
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
  private final Federation federation;
  private final Identity identity;
  private final Member self;
  private final HashCode committee;
  private final Set<Channel> channels = new HashSet<>();
  private @Nullable SslContext client;
  private @Nullable SslContext server;
  private boolean closed;

  /**
   * An endpoint that does nothing yet.
   *
   * @throws IllegalArgumentException if the identity is not a member's
   */
  public Endpoint(Network network, Federation federation, Identity identity) {
    this.network = network;
    this.federation = federation;
    this.identity = identity;
    this.self = memberOf(federation, identity);
    Hasher hasher = Hashing.sha256().newHasher().putInt(federation.threshold());
    for (Member peer : federation.privacyPeers()) {
      hasher.putInt(peer.name().length()).putUnencodedChars(peer.name());
      hasher.putBytes(peer.certificate().getPublicKey().getEncoded());
    }
    this.committee = hasher.hash();
  }

  /**
   * The member that has this identity.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static Member memberOf(Federation federation, Identity identity) {
    return federation
        .member(identity.certificate())
        .orElseThrow(
            () -> new IllegalArgumentException(identity + " is not a member of the federation."));
  }

  /** The member it speaks for. */
  public Member self() {
    return self;
  }

  /** Accepts members on a socket that is already bound, and takes charge of closing it. */
  public void listen(ServerSocketChannel socket, Link.Listener listener) {
    ChannelFactory<ServerChannel> factory = () -> new NioServerSocketChannel(socket);
    Channel channel =
        new ServerBootstrap()
            .group(network.loops())
            .channelFactory(factory)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.ALLOCATOR, network.settings().allocator())
            .childHandler(pipeline(null, listener, CompletableFuture::new))
            .register()
            .syncUninterruptibly()
            .channel();
    adopt(channel);
  }

  /** Connects to a privacy peer. The future fails with a {@link ComputationException}. */
  public CompletableFuture<Link> dial(Member.PrivacyPeer peer, Link.Listener listener) {
    CompletableFuture<Link> greeted = new CompletableFuture<>();
    new Bootstrap()
        .group(network.loops())
        .channel(NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.ALLOCATOR, network.settings().allocator())
        .option(
            ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) network.settings().handshake().toMillis())
        .handler(pipeline(peer, listener, () -> greeted))
        .connect(peer.address())
        .addListener(
            connection -> {
              if (!connection.isSuccess()) {
                greeted.completeExceptionally(
                    new ComputationException(
                        "%s cannot reach %s. Check that it is running and that its port is open."
                            .formatted(self.name(), peer),
                        connection.cause()));
              }
            });
    return greeted;
  }

  private ChannelInitializer<Channel> pipeline(
      Member.@Nullable PrivacyPeer dialled,
      Link.Listener listener,
      Supplier<CompletableFuture<Link>> done) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        SslHandler tls = secure(channel, dialled != null);
        if (tls != null) {
          channel
              .config()
              .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(64, 2048, BULK_BYTES));
          channel
              .pipeline()
              .addLast(tls)
              .addLast(DECODER, new FrameDecoder())
              .addLast(new ChunkedWriteHandler())
              .addLast(new Greeting(Endpoint.this, dialled, listener, done.get()));
          network.settings().decorator().accept(self.name(), channel.pipeline());
        }
      }
    };
  }

  /** Under the lock, so that no engine is made from a context that {@link #close} has freed. */
  private synchronized @Nullable SslHandler secure(Channel channel, boolean dialling) {
    if (!adopt(channel)) {
      return null;
    }
    boolean useNative = network.settings().nativeTls();
    SslContext context = dialling ? client : server;
    if (context == null && dialling) {
      context = Tls.client(identity, federation, useNative);
      client = context;
    } else if (context == null) {
      context = Tls.server(identity, federation, useNative);
      server = context;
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

  Federation federation() {
    return federation;
  }

  Network.Settings settings() {
    return network.settings();
  }

  /** A hash of what both ends must agree on before a share is sent: who gets which, and t. */
  HashCode committee() {
    return committee;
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
      ReferenceCountUtil.release(client);
      ReferenceCountUtil.release(server);
    }
    open.forEach(Channel::close);
    open.forEach(channel -> channel.closeFuture().awaitUninterruptibly());
  }
}
