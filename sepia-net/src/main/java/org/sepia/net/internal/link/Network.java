package org.sepia.net.internal.link;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.handler.ssl.OpenSsl;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** The threads that the peers of one process share. None is started before it has work. */
public final class Network implements AutoCloseable {
  /**
   * How links behave.
   *
   * @param loops how many event loops there are
   * @param nativeTls whether to use BoringSSL rather than the JDK's TLS
   * @param handshake how long a connection may take to finish TLS and the greeting
   * @param silence how long a peer may send nothing, not even a heartbeat, before it counts as dead
   * @param allocator where buffers come from
   * @param decorator given each new pipeline and the name of the member that owns it, so that a
   *     test can watch the link or break it
   */
  public record Settings(
      int loops,
      boolean nativeTls,
      Duration handshake,
      Duration silence,
      ByteBufAllocator allocator,
      BiConsumer<String, ChannelPipeline> decorator) {
    /** Checks that the time-outs are positive. */
    public Settings {
      checkArgument(handshake.toMillis() > 0 && silence.toMillis() > 0, "A time-out is zero.");
    }

    /**
     * An event loop for each core, BoringSSL where it loads, 30 s for a handshake and 20 s of
     * silence.
     */
    public static Settings defaults() {
      return new Settings(
          Runtime.getRuntime().availableProcessors(),
          OpenSsl.isAvailable(),
          Duration.ofSeconds(30),
          Duration.ofSeconds(20),
          PooledByteBufAllocator.DEFAULT,
          (member, pipeline) -> {});
    }

    /** With so many event loops. */
    public Settings withLoops(int count) {
      return new Settings(count, nativeTls, handshake, silence, allocator, decorator);
    }

    /** With or without BoringSSL. */
    public Settings withNativeTls(boolean on) {
      return new Settings(loops, on, handshake, silence, allocator, decorator);
    }

    /** With other time-outs. */
    public Settings withTimeouts(Duration forHandshake, Duration forSilence) {
      return new Settings(loops, nativeTls, forHandshake, forSilence, allocator, decorator);
    }

    /** With another allocator. */
    public Settings withAllocator(ByteBufAllocator buffers) {
      return new Settings(loops, nativeTls, handshake, silence, buffers, decorator);
    }

    /** With another decorator. */
    public Settings withDecorator(BiConsumer<String, ChannelPipeline> change) {
      return new Settings(loops, nativeTls, handshake, silence, allocator, change);
    }
  }

  private static final int SHUTDOWN_SECONDS = 5;

  private final Settings settings;
  private final EventLoopGroup loops;
  private final ExecutorService workers =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-worker-%d").build());

  /** A network with no connections yet. */
  public Network(Settings settings) {
    this.settings = settings;
    this.loops =
        new MultiThreadIoEventLoopGroup(
            settings.loops(),
            new DefaultThreadFactory("sepia-net", true),
            NioIoHandler.newFactory());
  }

  /** How its links behave. */
  public Settings settings() {
    return settings;
  }

  /** The event loops, which must never wait. */
  public EventLoopGroup loops() {
    return loops;
  }

  /**
   * Threads for whatever computes or waits. Once closed it uses the caller's, so no task is lost.
   */
  public Executor workers() {
    return task -> {
      try {
        workers.execute(task);
      } catch (RejectedExecutionException e) {
        task.run();
      }
    };
  }

  /** Closes every connection that is left and ends the threads. Close the peers first. */
  @Override
  public void close() {
    loops.shutdownGracefully(0, SHUTDOWN_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    workers.shutdown();
  }
}
