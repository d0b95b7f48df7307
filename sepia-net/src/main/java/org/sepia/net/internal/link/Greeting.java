package org.sepia.net.internal.link;

import com.google.common.base.Throwables;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.security.cert.Certificate;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.ComputationException;
import org.sepia.net.Member;
import org.sepia.net.internal.wire.Frames;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.WireException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection until it is a {@link Link}. The dialler says hello after TLS, and the listener
 * answers once it has taken the link on: in TLS 1.3 a client finishes before its certificate is
 * judged, so only that answer tells it that it was accepted.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed channel
final class Greeting extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(Greeting.class);

  private final Endpoint endpoint;
  private final Member.@Nullable PrivacyPeer dialled;
  private final Link.Listener listener;
  private final CompletableFuture<Link> done;
  private @Nullable Future<?> timeout;
  private @Nullable Member peer;

  Greeting(
      Endpoint endpoint,
      Member.@Nullable PrivacyPeer dialled,
      Link.Listener listener,
      CompletableFuture<Link> done) {
    this.endpoint = endpoint;
    this.dialled = dialled;
    this.listener = listener;
    this.done = done;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    long millis = endpoint.settings().handshake().toMillis();
    timeout =
        context
            .executor()
            .schedule(
                () -> fail(context, "the handshake took more than " + millis / 1000.0 + " s"),
                millis,
                TimeUnit.MILLISECONDS);
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    if (timeout != null) {
      timeout.cancel(false);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event)
      throws SSLPeerUnverifiedException {
    if (!(event instanceof SslHandshakeCompletionEvent handshake)) {
      return;
    } else if (!handshake.isSuccess()) {
      exceptionCaught(context, handshake.cause());
      return;
    }
    Certificate certificate =
        context.pipeline().get(SslHandler.class).engine().getSession().getPeerCertificates()[0];
    Member member = endpoint.federation().member(certificate).orElseThrow();
    if (dialled != null && !dialled.equals(member)) {
      fail(context, "the certificate there is that of " + member.name());
      return;
    }
    peer = member;
    if (dialled != null) {
      say(context, new Message.Hello(endpoint.committee()));
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (peer == null || done.isDone()) {
      return;
    } else if (message instanceof Message.Goodbye goodbye) {
      end(context, goodbye.sentence());
    } else if (!(message instanceof Message.Hello hello)) {
      throw new WireException("did not begin with a greeting");
    } else if (!hello.committee().equals(endpoint.committee())) {
      throw new WireException("has other privacy peers or another threshold in its federation");
    } else if (dialled == null && !mayDial(peer)) {
      throw new WireException("is a privacy peer that must wait to be dialled");
    } else {
      Link link = new Link(context.channel(), endpoint, peer, listener);
      context.pipeline().replace(this, null, link.handler());
      link.open(dialled == null ? new Message.Hello(endpoint.committee()) : null);
      done.complete(link);
    }
  }

  /** Of two privacy peers the later one dials, so that they have one link. */
  private boolean mayDial(Member member) {
    var privacyPeers = endpoint.federation().privacyPeers();
    return !(member instanceof Member.PrivacyPeer other)
        || (endpoint.self() instanceof Member.PrivacyPeer self
            && privacyPeers.indexOf(other) > privacyPeers.indexOf(self));
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof WireException && peer != null) {
      fail(context, peer.name() + " " + cause.getMessage());
    } else {
      String detail = Throwables.getRootCause(cause).getMessage();
      fail(context, detail == null ? "the connection was closed" : "TLS failed (" + detail + ")");
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(context, "the connection was closed");
  }

  private void fail(ChannelHandlerContext context, String reason) {
    if (done.isDone()) {
      return;
    }
    String self = endpoint.self().name();
    String sentence =
        dialled != null
            ? "%s cannot connect to %s: %s.".formatted(self, dialled, reason)
            : "%s refused a connection from %s: %s."
                .formatted(self, context.channel().remoteAddress(), reason);
    if (peer != null) {
      say(context, new Message.Goodbye(sentence));
    }
    end(context, sentence);
  }

  private void end(ChannelHandlerContext context, String sentence) {
    if (dialled == null) {
      LOG.warn("{}", sentence);
    }
    done.completeExceptionally(new ComputationException(sentence));
    context.close();
  }

  private static void say(ChannelHandlerContext context, Message message) {
    context.writeAndFlush(Frames.encode(context.alloc(), message));
  }
}
