package org.sepia.capture.internal.packet;

import org.sepia.capture.internal.flow.FlowRecord;

/**
 * One frame, and what its outermost IP header and the header after that say. Offsets index {@link
 * #data}, which the reader overwrites: copy out whatever must outlive the next packet. Addresses
 * are held as {@link FlowRecord} holds them.
 */
public final class Packet {
  public static final int FIN = 0x01;
  public static final int SYN = 0x02;
  public static final int RST = 0x04;
  public static final int ACK = 0x10;

  public byte[] data = {};
  public LinkType link = LinkType.ETHERNET;
  public int frameOffset;

  /** Where the captured part of the frame ends. */
  public int frameEnd;

  /** The length of the frame before the snap length cut it. */
  public int wireLength;

  /** Nanoseconds since 1970 UTC. */
  public long nanos;

  /** 4 or 6. If it is 0 the frame holds no IP header, and the fields below mean nothing. */
  public int ipVersion;

  public int ipOffset;

  /** The length of the IP packet as sent, its header included. */
  public int ipLength;

  public long srcHigh;
  public long srcLow;
  public long dstHigh;
  public long dstLow;
  public int tos;

  /**
   * What follows the IP header and IPv6's hop-by-hop, routing, fragment and destination headers.
   */
  public int protocol;

  /** Whether this is any part of a fragmented packet. Only the first has a transport header. */
  public boolean fragment;

  /** Where this part lies in the whole, in bytes. */
  public int fragmentOffset;

  /** Means something only in a fragment, as does {@link #fragmentId}. */
  public boolean moreFragments;

  public int fragmentId;

  /** Where the IP headers end, which may be beyond what was captured. */
  public int transportOffset;

  /** Whether this is TCP or UDP and the ports were captured. */
  public boolean hasPorts;

  public int srcPort;

  /** For ICMP it is 256 * type + code. */
  public int dstPort;

  public int tcpFlags;

  /** Wraps around: compare two by the sign of their difference. */
  public int tcpSequence;

  /** Where the TCP or UDP payload starts. */
  public int payloadOffset;

  /** The length of the payload as sent; 0 unless this is TCP or UDP. */
  public int payloadLength;

  /** How much of the payload was captured. Link padding is never part of it. */
  public int payloadCaptured;

  /** Points this at a frame, to be {@linkplain LinkFrames#decode decoded}. */
  public void wrap(LinkType link, byte[] data, int offset, int captured, int wireLength) {
    this.link = link;
    this.data = data;
    this.frameOffset = offset;
    this.frameEnd = offset + captured;
    this.wireLength = Math.max(wireLength, captured);
  }

  /** Gives a flow the addresses, protocol, ports and flags of this IP packet. */
  public void describe(FlowRecord flow) {
    flow.ipVersion = ipVersion;
    flow.srcHigh = srcHigh;
    flow.srcLow = srcLow;
    flow.dstHigh = dstHigh;
    flow.dstLow = dstLow;
    flow.protocol = protocol;
    flow.portsUnknown = !hasPorts;
    flow.srcPort = srcPort;
    flow.dstPort = dstPort;
    flow.tcpFlags = tcpFlags;
    flow.tos = tos;
  }
}
