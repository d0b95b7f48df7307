package org.sepia.capture.internal.collector;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.FixedRecvByteBufAllocator;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramPacket;
import io.netty.channel.socket.SocketProtocolFamily;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.Datagram;
import org.sepia.capture.internal.exports.ExportDecoder;
import org.sepia.capture.internal.exports.ExportFormat;
import org.sepia.capture.internal.exports.ExportProblem;
import org.sepia.capture.internal.exports.ExportProblemCounts;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.capture.internal.packet.BigEndian;
import org.sepia.capture.internal.stream.FlowStream;

/**
 * A UDP socket that takes NetFlow, IPFIX and sFlow, and never sends. Its own thread only empties
 * the socket into a queue, so that a pause of whoever polls, and decodes, loses nothing.
 */
public final class Collector implements FlowStream {
  /** Linux grants no more than {@code net.core.rmem_max}. */
  private static final int RECEIVE_BUFFER = 32 << 20;

  private static final long QUEUE = Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 10);
  private static final int LONGEST_DATAGRAM = 65_536;
  private static final int DATAGRAMS_PER_WAKE_UP = 1024;

  private final ExportProblemCounts problems = new ExportProblemCounts();
  private final DatagramQueue inbox = new DatagramQueue(QUEUE, problems);
  private final EventLoopGroup loop =
      new MultiThreadIoEventLoopGroup(
          1, new DefaultThreadFactory("collector", true), NioIoHandler.newFactory());
  private final ExportDecoder decoder;
  private final InetSocketAddress address;
  private final Clock clock;
  private long secondOfCounters;

  /** Binds the socket. The clock dates what carries no time of its own. */
  public Collector(CollectorSettings listening, Clock clock) throws BadInputException {
    this.clock = clock;
    decoder = new ExportDecoder(listening.options(), problems);
    boolean four = listening.address().getAddress() instanceof Inet4Address;
    ChannelFactory<NioDatagramChannel> sockets =
        () -> new NioDatagramChannel(four ? SocketProtocolFamily.INET : SocketProtocolFamily.INET6);
    ChannelFuture bound =
        new Bootstrap()
            .group(loop)
            .channelFactory(sockets)
            .option(ChannelOption.SO_RCVBUF, RECEIVE_BUFFER)
            .option(
                ChannelOption.RECVBUF_ALLOCATOR,
                new FixedRecvByteBufAllocator(LONGEST_DATAGRAM)
                    .maxMessagesPerRead(DATAGRAMS_PER_WAKE_UP))
            .handler(new Receiver(new PrefixSet(listening.exporters())))
            .bind(listening.address())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stop();
      throw new BadInputException(
          listening.name(),
          "the socket cannot be opened (" + bound.cause().getMessage() + ")",
          "give an address of this host, and a port above 1023 that no other collector uses");
    }
    address = (InetSocketAddress) bound.channel().localAddress();
  }

  /** Where it listens, with the port that was chosen if 0 was asked for. */
  public InetSocketAddress address() {
    return address;
  }

  @Override
  public boolean poll(FlowRecord flow) {
    while (!decoder.next(flow)) {
      Datagram datagram = inbox.poll();
      if (datagram == null) {
        return false;
      }
      ExportFormat format = ExportFormat.of(datagram.data(), 0, datagram.end(), datagram.end());
      if (format == null) {
        problems.add(ExportProblem.UNKNOWN_FORMAT);
      } else {
        decoder.decode(format, datagram);
      }
    }
    return true;
  }

  /** The formats seen so far. */
  public Set<ExportFormat> formats() {
    return decoder.formats();
  }

  /** The counts so far, with the kernel's brought up to date. */
  public ExportProblemCounts problems() {
    long news = KernelDrops.of(address) - problems.count(ExportProblem.KERNEL_DROPS);
    problems.add(ExportProblem.KERNEL_DROPS, Math.max(0, news));
    return problems;
  }

  @Override
  public Map<String, Long> counters() {
    // This is asked often, and the kernel's table lists every socket of the host.
    long second = clock.millis() / 1000;
    boolean fresh = second == secondOfCounters;
    secondOfCounters = second;
    return (fresh ? problems : problems()).byName();
  }

  @Override
  public long unreadable() {
    return problems.count(ExportProblem.NO_TEMPLATE) + problems.count(ExportProblem.MALFORMED);
  }

  @Override
  public long overflows() {
    return problems.count(ExportProblem.QUEUE_FULL) + problems.count(ExportProblem.KERNEL_DROPS);
  }

  /** Closes the socket. What it had received can still be polled. */
  @Override
  public void close() {
    stop();
  }

  private void stop() {
    loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private final class Receiver extends SimpleChannelInboundHandler<DatagramPacket> {
    private final PrefixSet exporters;

    Receiver(PrefixSet exporters) {
      this.exporters = exporters;
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
      Prefix sender = single(packet.sender().getAddress());
      if (exporters.contains(sender)) {
        byte[] data = ByteBufUtil.getBytes(packet.content());
        inbox.offer(
            new Datagram(sender, packet.sender().getPort(), clock.millis(), data, 0, data.length));
      } else {
        problems.add(ExportProblem.NOT_ALLOWED);
      }
    }
  }

  private static Prefix single(InetAddress address) {
    byte[] bytes = address.getAddress();
    return bytes.length == 4
        ? new Prefix(4, 0, BigEndian.u32(bytes, 0), 32)
        : new Prefix(6, BigEndian.u64(bytes, 0), BigEndian.u64(bytes, 8), 128);
  }
}
