package org.sepia.net.internal.link;

import static com.google.common.base.Preconditions.checkArgument;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.engine.Failures;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Frames;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An authenticated connection to one member. Any thread may send, and none waits. The listener
 * hears only what that member's role allows it to say; anything else ends the link.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed channel
public final class Link {
  /** What happens on a link, told in order on its event loop. No method may wait. */
  public interface Listener {
    /** The link is ready. */
    void opened(Link link);

    /** A message without a body has come. */
    void received(Link link, WireMessage message);

    /**
     * Says who gets the announced body, or null to skip it. Nothing is allocated before. A
     * submission is handed over a piece at a time, and any other body whole.
     */
    @Nullable Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement);

    /** The link has ended. The sentence names both its ends, since either may be at fault. */
    void closed(Link link, String sentence);
  }

  private static final Logger LOG = LoggerFactory.getLogger(Link.class);

  /**
   * Silence is counted in this side's own heartbeats, not read off a clock. A pause of this process
   * then costs the peer one beat, however long it lasts.
   */
  private static final int SILENT_BEATS = 5;

  /** The most messages that may wait for a peer that does not read them. */
  private static final int MAX_UNSENT = 4096;

  private final Channel channel;
  private final ChannelHandlerContext belowQueue;
  private final Admission admission;
  private final WireMessage.Introduction greeting;
  private final Member self;
  private final Member peer;
  private final Duration silence;
  private final Listener listener;
  private final ChunkAssembler reassembly = new ChunkAssembler();
  private final AtomicInteger unsent = new AtomicInteger();
  private @Nullable Future<?> heart;
  private int silentBeats;
  private boolean ended;

  Link(
      Channel channel,
      Admission admission,
      Member peer,
      WireMessage.Introduction greeting,
      Listener listener) {
    this.channel = channel;
    this.belowQueue = channel.pipeline().context(Endpoint.DECODER);
    this.admission = admission;
    this.greeting = greeting;
    this.self = admission.self();
    this.peer = peer;
    this.silence = admission.silence();
    this.listener = listener;
  }

  /** The member at the other end. */
  public Member peer() {
    return peer;
  }

  /** The first message that the other end sent. */
  public WireMessage.Introduction greeting() {
    return greeting;
  }

  /** Stops or resumes reading, which holds the peer back. Its silence does not count meanwhile. */
  public void pause(boolean paused) {
    channel.config().setAutoRead(!paused);
  }

  /** Sends a small, rare message ahead of any bodies that are waiting. */
  public void sendAhead(WireMessage message) {
    belowQueue.writeAndFlush(Frames.encode(channel.alloc(), message));
  }

  /** Sends a message, after those sent before. It is lost if the link has ended. */
  public void send(WireMessage message) {
    enqueue(Frames.encode(channel.alloc(), message));
  }

  /**
   * Sends a body, as fast as the peer reads it. The array must not change meanwhile.
   *
   * @return done once the socket has taken all of it, or the link has ended
   */
  public CompletableFuture<?> send(WireMessage.Announcement announcement, byte[] body) {
    checkArgument(announcement.size() == body.length, "The body is not of the announced size.");
    return enqueue(new Transfer(announcement, body));
  }

  /** Sends a copy of a frame of the engine, which bounds by itself how many are under way. */
  public void sendFrame(long session, byte[] frame, int length) {
    belowQueue.writeAndFlush(Frames.engine(channel.alloc(), session, frame, length));
  }

  /** Ends the link, and tells the peer why. */
  public void close(String sentence) {
    channel.pipeline().fireUserEventTriggered(new WireMessage.Goodbye(sentence));
  }

  private CompletableFuture<?> enqueue(Object frames) {
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    if (unsent.incrementAndGet() == MAX_UNSENT) {
      close(blame("does not read what it is sent"));
    }
    var write = channel.writeAndFlush(frames);
    if (write.isDone() || !channel.isActive()) {
      // The event loop may be gone, and would then tell no listener.
      unsent.decrementAndGet();
      written.complete(true);
    } else {
      write.addListener(
          unused -> {
            unsent.decrementAndGet();
            written.complete(true);
          });
    }
    return written;
  }

  /** The listener knows the link before the peer gets the answer, and sends only after it. */
  void open(@Nullable WireMessage answer) {
    long period = silence.toNanos() / SILENT_BEATS;
    heart =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(this::beat, period, period, TimeUnit.NANOSECONDS);
    if (answer != null) {
      channel.write(Frames.encode(channel.alloc(), answer));
    }
    listener.opened(this);
    channel.flush();
  }

  private void beat() {
    if (!channel.config().isAutoRead() || silentBeats++ < SILENT_BEATS) {
      sendAhead(new WireMessage.Heartbeat());
    } else {
      quit(
          "%s has heard nothing from %s for %s s."
              .formatted(self.name(), peer.name(), silence.toMillis() / 1000.0));
    }
  }

  private void read(WireMessage message) {
    silentBeats = 0;
    if (ended || message instanceof WireMessage.Heartbeat) {
      return;
    } else if (message instanceof WireMessage.Goodbye goodbye) {
      end(goodbye.sentence());
    } else if (!admission.allows(peer, message)) {
      throw new WireException(
          "sent a message that its role does not allow (%s)"
              .formatted(message.getClass().getSimpleName()));
    } else if (message instanceof WireMessage.Chunk chunk) {
      reassembly.add(chunk.bytes());
    } else if (message instanceof WireMessage.Announcement announcement) {
      reassembly.checkIdle();
      int piece =
          announcement instanceof WireMessage.Envelope envelope
                  && envelope.kind() == MessageKind.SUBMISSION
              ? PeerMessage.Submission.PIECE_BYTES
              : announcement.size();
      reassembly.begin(announcement.size(), piece, listener.announced(this, announcement));
    } else {
      listener.received(this, message);
    }
  }

  private String blame(String deed) {
    return "%s closed its connection to %s, which %s.".formatted(self.name(), peer.name(), deed);
  }

  private void quit(String sentence) {
    if (!ended) {
      LOG.debug("{}", sentence);
      sendAhead(new WireMessage.Goodbye(sentence));
      end(sentence);
    }
  }

  private void end(String sentence) {
    if (!ended) {
      ended = true;
      if (heart != null) {
        heart.cancel(false);
      }
      reassembly.drop();
      listener.closed(this, sentence);
      channel.close();
    }
  }

  ChannelHandler handler() {
    return new ChannelInboundHandlerAdapter() {
      @Override
      public void channelRead(ChannelHandlerContext context, Object message) {
        read((WireMessage) message);
      }

      @Override
      public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof WireMessage.Goodbye goodbye) {
          quit(goodbye.sentence());
        }
      }

      @Override
      public void channelInactive(ChannelHandlerContext context) {
        end("%s lost its connection to %s.".formatted(self.name(), peer.name()));
      }

      @Override
      public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("{}: the link to {} failed.", self.name(), peer.name(), cause);
        if (cause instanceof WireException) {
          quit(blame(String.valueOf(cause.getMessage())));
        } else if (cause instanceof IOException || cause instanceof DecoderException) {
          channelInactive(context);
        } else {
          quit(Failures.describe(self.name(), cause));
        }
      }
    };
  }
}
