package org.sepia.local.internal.loopback;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.sepia.net.internal.link.Network;

/**
 * A long wire: a TCP relay that holds every byte back for a fixed time each way, keeps the order
 * and does not limit the bandwidth. It lasts as long as its network.
 */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed channel
final class DelayingRelay {
  private DelayingRelay() {}

  /** Starts a relay on the target's host, and returns the address to dial instead of the target. */
  static InetSocketAddress before(InetSocketAddress target, Duration oneWay, Network network) {
    ChannelInitializer<Channel> relay =
        new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel near) {
            ChannelFuture far =
                new Bootstrap()
                    .group(near.eventLoop())
                    .channel(NioSocketChannel.class)
                    .option(ChannelOption.TCP_NODELAY, true)
                    .option(ChannelOption.ALLOCATOR, near.alloc())
                    .handler(new Forward(near, oneWay))
                    .connect(target);
            near.pipeline().addLast(new Forward(far.channel(), oneWay));
            far.addListener(
                connection -> {
                  if (connection.isSuccess()) {
                    near.config().setAutoRead(true);
                  } else {
                    near.close();
                  }
                });
          }
        };
    return (InetSocketAddress)
        new ServerBootstrap()
            .group(network.loops())
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.TCP_NODELAY, true)
            .childOption(ChannelOption.ALLOCATOR, network.settings().allocator())
            .childHandler(relay)
            .bind(target.getAddress(), 0)
            .syncUninterruptibly()
            .channel()
            .localAddress();
  }

  /** One direction. Both channels are on one event loop, whose timers fire in order. */
  private static final class Forward extends ChannelInboundHandlerAdapter {
    private final Channel to;
    private final long nanos;
    private final Queue<ByteBuf> underWay = new ArrayDeque<>();

    Forward(Channel to, Duration delay) {
      this.to = to;
      this.nanos = delay.toNanos();
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      // Timers do not fire once the network shuts down, but every channel is closed.
      to.closeFuture()
          .addListener(
              unused -> {
                underWay.forEach(ByteBuf::release);
                underWay.clear();
              });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      if (to.isOpen()) {
        underWay.add((ByteBuf) bytes);
        later(this::forwardOldest);
      } else {
        ((ByteBuf) bytes).release();
      }
    }

    private void forwardOldest() {
      if (!underWay.isEmpty()) {
        to.writeAndFlush(underWay.remove());
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      later(() -> to.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }

    private void later(Runnable step) {
      to.eventLoop().schedule(step, nanos, TimeUnit.NANOSECONDS);
    }
  }
}
