package org.sepia.capture.internal.sampling;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/**
 * Deals packets out to several outputs, each with its own sampler and buffer. All traffic between
 * two hosts goes to the same output, so that fragments and both directions stay together.
 */
public final class Sampling implements AutoCloseable {
  /** What became of the packets that were dealt to one output. Bytes are those on the wire. */
  public record Output(
      String name,
      long packets,
      long written,
      long writtenBytes,
      long lost,
      long lowestLimit,
      long limit,
      int peakFillPercent) {}

  private static final int RECENT_DATAGRAMS = 4096;

  private final Lane[] lanes;
  private final boolean waits;
  private @Nullable LinkType link;

  /** If it {@code waits}, a full buffer holds up the caller; if not, the packet is lost. */
  public Sampling(
      List<PcapDestination> destinations,
      int bufferBytes,
      Function<PcapBuffer, PacketSampler> samplers,
      boolean waits) {
    this.waits = waits;
    lanes = new Lane[destinations.size()];
    for (int i = 0; i < lanes.length; i++) {
      PcapBuffer buffer = new PcapBuffer(bufferBytes);
      lanes[i] = new Lane(destinations.get(i), buffer, samplers.apply(buffer));
    }
  }

  /**
   * Takes a decoded frame, and passes over one that is not IP.
   *
   * @return false if its link type is not that of the first IP packet, as pcap has only one
   */
  public boolean accept(Packet packet) {
    if (packet.ipVersion == 0) {
      return true;
    }
    start(packet.link);
    if (packet.link != link) {
      return false;
    }
    long hosts = BiFlows.hosts(packet);
    lanes[BiFlows.index(hosts, 0, lanes.length)].accept(packet, hosts, waits);
    return true;
  }

  private void start(LinkType first) {
    if (link == null) {
      link = first;
      for (Lane lane : lanes) {
        lane.writer.start(first);
      }
    }
  }

  /** Whether an output can no longer be written, which {@link #close} then reports. */
  public boolean hasFailed() {
    for (Lane lane : lanes) {
      if (lane.writer.hasFailed()) {
        return true;
      }
    }
    return false;
  }

  /** The figures so far, in the order of the destinations. */
  public List<Output> outputs() {
    return Stream.of(lanes).map(Lane::figures).toList();
  }

  /** Waits until all that is buffered has been written. One output's failure costs no other. */
  @Override
  public void close() {
    start(LinkType.ETHERNET);
    Stream.of(lanes).forEach(lane -> lane.writer.finish());
    Stream.of(lanes).forEach(lane -> lane.writer.await());
    Stream.of(lanes).forEach(lane -> lane.writer.check());
  }

  private static final class Lane {
    private final String name;
    private final PcapBuffer buffer;
    private final PacketSampler sampler;
    private final PcapWriterThread writer;
    private final long[] selectedDatagrams = new long[RECENT_DATAGRAMS];
    private long packets;
    private long written;
    private long writtenBytes;
    private long lost;
    private long lowestLimit;
    private double peakFill;

    Lane(PcapDestination destination, PcapBuffer buffer, PacketSampler sampler) {
      name = destination.name();
      this.buffer = buffer;
      this.sampler = sampler;
      writer = new PcapWriterThread(destination, buffer);
      lowestLimit = sampler.limit();
    }

    void accept(Packet packet, long hosts, boolean waits) {
      packets++;
      boolean selected = packet.fragment ? selectsFragment(packet, hosts) : sampler.selects(packet);
      lowestLimit = Math.min(lowestLimit, sampler.limit());
      if (!selected) {
        return;
      }
      if (writer.send(packet, waits)) {
        written++;
        writtenBytes += packet.wireLength;
      } else {
        lost++;
      }
      peakFill = Math.max(peakFill, buffer.fill());
    }

    /** Only the first fragment names its flow. If that is selected, so are those after it. */
    private boolean selectsFragment(Packet packet, long hosts) {
      long datagram = hosts + packet.fragmentId;
      int slot = BiFlows.index(datagram, 1, RECENT_DATAGRAMS);
      if (packet.fragmentOffset > 0) {
        return selectedDatagrams[slot] == datagram || sampler.selects(packet);
      }
      boolean selected = sampler.selects(packet);
      if (selected) {
        selectedDatagrams[slot] = datagram;
      } else if (selectedDatagrams[slot] == datagram) {
        selectedDatagrams[slot] = 0; // the number has come round again
      }
      return selected;
    }

    Output figures() {
      int percent = (int) Math.round(100 * peakFill);
      return new Output(
          name, packets, written, writtenBytes, lost, lowestLimit, sampler.limit(), percent);
    }
  }
}
