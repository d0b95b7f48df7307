package org.sepia.net.internal.link;

import com.google.common.base.Throwables;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Member;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.LinkFailure.Kind;
import org.sepia.net.internal.wire.Frames;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;

/**
 * A connection until it is a {@link Link}. The dialler says hello after TLS, and the listener
 * answers once it has taken the link on: in TLS 1.3 a client finishes before its certificate is
 * judged, so only that answer tells it that it was accepted.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed channel
final class Greeting extends ChannelInboundHandlerAdapter {
  private final Admission admission;
  private final Duration patience;
  private final Member.@Nullable PrivacyPeer dialled;
  private final Link.Listener listener;
  private final CompletableFuture<Link> done;
  private @Nullable Future<?> timeout;
  private @Nullable Member peer;

  Greeting(
      Admission admission,
      Duration patience,
      Member.@Nullable PrivacyPeer dialled,
      Link.Listener listener,
      CompletableFuture<Link> done) {
    this.admission = admission;
    this.patience = patience;
    this.dialled = dialled;
    this.listener = listener;
    this.done = done;
  }

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    long millis = patience.toMillis();
    timeout =
        context
            .executor()
            .schedule(
                () ->
                    fail(
                        context,
                        "the handshake took more than " + millis / 1000.0 + " s",
                        new LinkFailure(Kind.SILENT, "")),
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
    Member member = admission.member(certificate).orElse(null);
    if (member == null) { // a resumed session is not shown to the trust manager
      exceptionCaught(context, new Tls.Stranger((X509Certificate) certificate));
      return;
    } else if (dialled != null && !dialled.name().equals(member.name())) {
      fail(
          context,
          "the certificate there is that of " + member.name(),
          new LinkFailure(Kind.WRONG_MEMBER, member.name()));
      return;
    }
    peer = member;
    if (dialled != null) {
      say(context, admission.greeting());
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object received) {
    if (peer == null || done.isDone()) {
      return;
    } else if (received instanceof WireMessage.Goodbye goodbye) {
      end(context, goodbye.sentence(), new LinkFailure(Kind.DECLINED, goodbye.sentence()));
      return;
    }
    WireMessage.Introduction greeting =
        admission.check(peer, dialled == null, (WireMessage) received);
    Link link = new Link(context.channel(), admission, peer, greeting, listener);
    context.pipeline().replace(this, null, link.handler());
    try {
      link.open(dialled == null ? admission.greeting() : null);
    } catch (RuntimeException e) {
      context.fireExceptionCaught(e); // to the link, which ends and says why
    } finally {
      done.complete(link);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Throwable root = Throwables.getRootCause(cause);
    String detail = root.getMessage();
    if (cause instanceof WireException && peer != null) {
      String reason = peer.name() + " " + cause.getMessage();
      fail(context, reason, new LinkFailure(Kind.DECLINED, reason + "."));
    } else if (root instanceof Tls.Stranger stranger) {
      fail(
          context,
          "TLS failed (" + detail + ")",
          new LinkFailure(Kind.WRONG_CERTIFICATE, stranger.fingerprint));
    } else if (detail == null) {
      channelInactive(context);
    } else {
      // Netty would quote the stranger's bytes, all of them.
      boolean plain = root instanceof NotSslRecordException;
      fail(context, "TLS failed (" + (plain ? "not an SSL/TLS record" : detail) + ")", hungUp());
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(context, "the connection was closed", hungUp());
  }

  /** The alert that says why may be lost to a reset, so the moment has to tell. */
  private LinkFailure hungUp() {
    return new LinkFailure(peer == null ? Kind.NOT_SEPIA : Kind.NOT_ACCEPTED, "");
  }

  private void fail(ChannelHandlerContext context, String reason, LinkFailure obstacle) {
    if (done.isDone()) {
      return;
    }
    String self = admission.self().name();
    String sentence =
        dialled != null
            ? "%s cannot connect to %s: %s.".formatted(self, dialled, reason)
            : "%s refused a connection from %s: %s."
                .formatted(self, context.channel().remoteAddress(), reason);
    if (peer != null) {
      say(context, new WireMessage.Goodbye(sentence));
    }
    end(context, sentence, obstacle);
  }

  private void end(ChannelHandlerContext context, String sentence, LinkFailure obstacle) {
    if (dialled == null) {
      admission.refused(sentence);
    }
    done.completeExceptionally(new ComputationException(sentence, obstacle));
    context.close();
  }

  private static void say(ChannelHandlerContext context, WireMessage message) {
    context.writeAndFlush(Frames.encode(context.alloc(), message));
  }
}
