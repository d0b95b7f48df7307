package org.sepia.capture.internal.collector;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Clock;
import java.util.Map;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.Datagram;
import org.sepia.capture.internal.exports.ExportDecoder;
import org.sepia.capture.internal.exports.ExportFormat;
import org.sepia.capture.internal.exports.ExportProblem;
import org.sepia.capture.internal.exports.ExportProblemCounts;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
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

  private final ExportProblemCounts problems = new ExportProblemCounts();
  private final DatagramQueue inbox = new DatagramQueue(QUEUE, problems);
  private final DatagramChannel socket;
  private final Thread receiver;
  private final ExportDecoder decoder;
  private final InetSocketAddress address;
  private final Clock clock;
  private long secondOfCounters;

  /** Binds the socket. The clock dates what carries no time of its own. */
  public Collector(CollectorSettings listening, Clock clock) throws BadInputException {
    this.clock = clock;
    decoder = new ExportDecoder(listening.options(), problems);
    socket = open(listening);
    address = (InetSocketAddress) socket.socket().getLocalSocketAddress();
    PrefixSet exporters = new PrefixSet(listening.exporters());
    receiver = new Thread(() -> receive(exporters), "collector");
    receiver.setDaemon(true);
    receiver.start();
  }

  private static DatagramChannel open(CollectorSettings listening) throws BadInputException {
    boolean four = listening.address().getAddress() instanceof Inet4Address;
    try {
      DatagramChannel socket =
          DatagramChannel.open(four ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
      try {
        return socket
            .setOption(StandardSocketOptions.SO_RCVBUF, RECEIVE_BUFFER)
            .bind(listening.address());
      } catch (IOException e) {
        socket.close();
        throw e;
      }
    } catch (IOException | UnsupportedOperationException e) {
      throw new BadInputException(
          listening.name(),
          "the socket cannot be opened (" + e.getMessage() + ")",
          "give an address of this host, and a port above 1023 that no other collector uses");
    }
  }

  /** Little code, as a flood may begin before the JIT has compiled any of it. */
  private void receive(PrefixSet exporters) {
    ByteBuffer buffer = ByteBuffer.allocateDirect(LONGEST_DATAGRAM);
    while (socket.isOpen()) {
      try {
        InetSocketAddress from = (InetSocketAddress) socket.receive(buffer.clear());
        Prefix sender = Prefix.of(from.getAddress());
        if (exporters.contains(sender)) {
          byte[] data = new byte[buffer.position()];
          buffer.get(0, data);
          inbox.offer(new Datagram(sender, from.getPort(), clock.millis(), data, 0, data.length));
        } else {
          problems.add(ExportProblem.NOT_ALLOWED);
        }
      } catch (IOException e) {
        problems.add(ExportProblem.MALFORMED, socket.isOpen() ? 1 : 0);
      }
    }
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
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Uninterruptibles.joinUninterruptibly(receiver);
  }
}
