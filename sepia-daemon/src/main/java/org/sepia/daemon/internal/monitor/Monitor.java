package org.sepia.daemon.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves {@code /metrics}, {@code /health} and a role's own {@link Pages}: one GET a connection, on
 * a thread of its own so that no scrape holds up a link.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed channel
public final class Monitor implements AutoCloseable {
  static final int MAX_CONNECTIONS = 32;

  private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);
  private static final int MAX_LINE_BYTES = 2048;
  private static final int MAX_HEADER_BYTES = 16 * 1024;
  private static final Duration LIFETIME = Duration.ofSeconds(10);

  private final PrometheusRegistry metrics;
  private final Supplier<List<String>> problems;
  private final Pages pages;
  private final InetAddress address;
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("sepia-monitor", true), NioIoHandler.newFactory());

  /** Oldest first. When there are too many the oldest goes, so idle ones keep no scrape out. */
  private final Set<Channel> connections = new LinkedHashSet<>();

  /** Starts serving on a socket that is already bound, and takes charge of closing it. */
  public Monitor(
      ServerSocketChannel socket,
      PrometheusRegistry metrics,
      Supplier<List<String>> problems,
      Pages pages) {
    this.metrics = metrics;
    this.problems = problems;
    this.pages = pages;
    this.address = socket.socket().getInetAddress();
    ChannelFactory<ServerChannel> factory = () -> new NioServerSocketChannel(socket);
    new ServerBootstrap()
        .group(loop)
        .channelFactory(factory)
        .childHandler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                accept(channel);
              }
            })
        .register()
        .syncUninterruptibly();
  }

  private void accept(Channel channel) {
    if (connections.size() >= MAX_CONNECTIONS) {
      connections.iterator().next().close();
    }
    connections.add(channel);
    var timeout =
        channel
            .eventLoop()
            .schedule(() -> channel.close(), LIFETIME.toMillis(), TimeUnit.MILLISECONDS);
    channel
        .closeFuture()
        .addListener(
            unused -> {
              timeout.cancel(false);
              connections.remove(channel);
            });
    HttpDecoderConfig limits =
        new HttpDecoderConfig()
            .setMaxInitialLineLength(MAX_LINE_BYTES)
            .setMaxHeaderSize(MAX_HEADER_BYTES);
    channel.pipeline().addLast(new HttpServerCodec(limits), new Visit());
  }

  private CompletableFuture<Page> answer(HttpRequest request, Channel channel) {
    if (request.decoderResult().isFailure()) {
      return now(400, "The request is malformed or too long.");
    }
    String path = new QueryStringDecoder(request.uri()).rawPath();
    InetAddress from = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    Optional<String> refusal =
        new Requester(from, request.headers().get(HttpHeaderNames.HOST, "localhost"))
            .refusal(address, path);
    if (refusal.isPresent()) {
      return now(403, refusal.get());
    } else if (!request.method().equals(HttpMethod.GET)) {
      return now(405, "Only GET is served.");
    }
    if (path.equals("/health")) {
      List<String> found = problems.get();
      return found.isEmpty() ? now(200, "ok") : now(503, String.join("\n", found));
    } else if (path.equals("/metrics")) {
      return CompletableFuture.completedFuture(scrape());
    }
    return pages
        .get(path)
        .orElseGet(() -> now(404, "There is no such page; try /health or /metrics."));
  }

  private static CompletableFuture<Page> now(int status, String lines) {
    return CompletableFuture.completedFuture(Page.text(status, lines));
  }

  private Page scrape() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, metrics.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Page(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
  }

  private static void send(Channel channel, Page page) {
    byte[] body = page.body().getBytes(UTF_8);
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(page.status()),
            Unpooled.wrappedBuffer(body));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, page.contentType())
        .setInt(HttpHeaderNames.CONTENT_LENGTH, body.length)
        .set(HttpHeaderNames.CONNECTION, "close")
        .set(HttpHeaderNames.ALLOW, "GET")
        .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
        .set("x-content-type-options", "nosniff")
        // No other site may frame a page, or have the browser load one into that site's process.
        .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")
        .set("cross-origin-resource-policy", "same-origin")
        .set("cross-origin-opener-policy", "same-origin");
    channel.writeAndFlush(response).addListener(unused -> channel.close());
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Visit extends SimpleChannelInboundHandler<Object> {
    private boolean asked;

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
      if (!asked && message instanceof HttpRequest request) {
        asked = true;
        CompletableFuture.completedFuture(request)
            .thenCompose(head -> answer(head, context.channel()))
            .exceptionally(
                failure -> {
                  LOG.warn("The monitor could not make a page.", failure);
                  return Page.text(500, "The page could not be made; the log says why.");
                })
            .thenAccept(page -> send(context.channel(), page));
      }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
