package org.sepia.capture.internal.flow;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.tls.Handshake;

/**
 * One flow, in one direction. A reader overwrites the same record for every flow, so that reading
 * allocates nothing: copy out whatever must outlive the next call.
 *
 * <p>What a format does not carry is 0, except {@link #flows}. No counter is negative. An address
 * is a 128-bit number in two halves; an IPv4 address is the lowest 32 bits, and the rest are 0.
 */
public final class FlowRecord {
  public static final int ICMP = 1;
  public static final int TCP = 6;
  public static final int UDP = 17;
  public static final int ICMPV6 = 58;

  // The bits of absent.
  public static final int SRC_ADDRESS = 1;
  public static final int DST_ADDRESS = 2;
  public static final int SRC_PORT = 4;
  public static final int DST_PORT = 8;

  /** Milliseconds since 1970 UTC. */
  public long startMillis;

  /** Milliseconds since 1970 UTC. Some exporters put the end before the start. */
  public long endMillis;

  /** 4 or 6, or 0 for a record without addresses. */
  public int ipVersion;

  public long srcHigh;
  public long srcLow;
  public long dstHigh;
  public long dstLow;

  /** The IP protocol number, 0 to 255. */
  public int protocol;

  /** 0 to 65,535; a port only if {@link #hasPorts}. */
  public int srcPort;

  /** 0 to 65,535; a port only if {@link #hasPorts}. For ICMP it is 256 * type + code. */
  public int dstPort;

  /** Set where the ports were not seen: in a later fragment, or an export that has none. */
  public boolean portsUnknown;

  /** What a log leaves out of a record, such as {@link #DST_ADDRESS} in a failed login. */
  public int absent;

  public int tcpFlags;
  public int tos;
  public long srcAs;
  public long dstAs;
  public long inputInterface;
  public long outputInterface;

  /** How many flows or alerts the record stands for: 1, unless it is an aggregate. */
  public long flows = 1;

  public long packets;
  public long bytes;

  /**
   * The IP lengths of the flow's first packets, up to four, in 16 bits each with the latest lowest.
   * Only flows metered from packets have them.
   */
  public long firstSizes;

  /**
   * One packet in how many was counted. The counters above are not yet multiplied by it. It is 1 if
   * they need not be, as in nfcapd files, whose collector has done that.
   */
  public double samplingRate = 1;

  /** The part of {@link #packets} that an earlier record has already reported. */
  public long repeatedPackets;

  /** The part of {@link #bytes} that an earlier record has already reported. */
  public long repeatedBytes;

  /**
   * Set on a running total of a flow that began before the exports, part of which may be reported.
   */
  public boolean earlierTotal;

  /**
   * Empty for traffic. Otherwise the record is an alert, which has no packets or bytes, and this
   * names what raised it: a rule's {@code gid:sid}, the type of a Zeek notice, or the like.
   */
  public String signature = "";

  /** An alert's priority, 1 being the gravest, or 0 if it has none. */
  public int severity;

  /**
   * Empty for traffic. Otherwise an operator picked this from a log, and {@link #flows} is its
   * weight.
   */
  public String key = "";

  /** Empty for traffic. Otherwise the record is a DNS query, and has no packets or bytes. */
  public String domain = "";

  /**
   * Null for traffic. Otherwise the record is this TLS handshake, from client to server, and has no
   * packets or bytes.
   */
  public @Nullable Handshake handshake;

  /** Null for traffic. Otherwise a server or a proxy logged this, perhaps as an alert too. */
  public @Nullable Download download;

  /** Returns the record to the state of a new one. */
  public void clear() {
    startMillis = endMillis = 0;
    srcHigh = srcLow = dstHigh = dstLow = 0;
    ipVersion = protocol = srcPort = dstPort = tcpFlags = tos = 0;
    srcAs = dstAs = inputInterface = outputInterface = 0;
    packets = bytes = firstSizes = repeatedPackets = repeatedBytes = 0;
    signature = key = domain = "";
    severity = absent = 0;
    handshake = null;
    download = null;
    flows = 1;
    samplingRate = 1;
    portsUnknown = earlierTotal = false;
  }

  /** The packets that a job counts: those not yet reported, times the sampling rate. */
  public long scaledPackets() {
    return scaled(packets - repeatedPackets);
  }

  /** The bytes that a job counts, likewise. */
  public long scaledBytes() {
    return scaled(bytes - repeatedBytes);
  }

  /** Exact up to 2^53, and stops at the largest long. */
  private long scaled(long counter) {
    return samplingRate == 1 ? counter : Math.round((double) counter * samplingRate);
  }

  /** Whether this reports an alert. Its traffic is in another record, if it is in any. */
  public boolean isAlert() {
    return !signature.isEmpty();
  }

  public boolean isQuery() {
    return !domain.isEmpty();
  }

  /** Whether it is no alert, query, key, handshake or download. */
  public boolean isFlow() {
    return !isAlert() && !isQuery() && key.isEmpty() && handshake == null && download == null;
  }

  /** Whether it has this address or port, which is one of the bits of {@link #absent}. */
  public boolean has(int part) {
    return (absent & part) == 0 && (part <= DST_ADDRESS ? ipVersion != 0 : hasPorts());
  }

  /** Whether this is TCP or UDP. Exporters put other things in the port fields of the rest. */
  public boolean hasPorts() {
    return (protocol == TCP || protocol == UDP) && !portsUnknown;
  }

  /** Whether this is ICMP of either IP version. */
  public boolean isIcmp() {
    return protocol == ICMP || protocol == ICMPV6;
  }

  /** Whether these {@link #firstSizes} are complete. */
  public static boolean hasFourSizes(long firstSizes) {
    return firstSizes >>> 48 != 0;
  }

  /** Makes this record equal to another. */
  public void copy(FlowRecord other) {
    startMillis = other.startMillis;
    endMillis = other.endMillis;
    ipVersion = other.ipVersion;
    srcHigh = other.srcHigh;
    srcLow = other.srcLow;
    dstHigh = other.dstHigh;
    dstLow = other.dstLow;
    protocol = other.protocol;
    srcPort = other.srcPort;
    dstPort = other.dstPort;
    portsUnknown = other.portsUnknown;
    tcpFlags = other.tcpFlags;
    tos = other.tos;
    srcAs = other.srcAs;
    dstAs = other.dstAs;
    inputInterface = other.inputInterface;
    outputInterface = other.outputInterface;
    flows = other.flows;
    packets = other.packets;
    bytes = other.bytes;
    firstSizes = other.firstSizes;
    samplingRate = other.samplingRate;
    repeatedPackets = other.repeatedPackets;
    repeatedBytes = other.repeatedBytes;
    earlierTotal = other.earlierTotal;
    signature = other.signature;
    severity = other.severity;
    key = other.key;
    domain = other.domain;
    absent = other.absent;
    handshake = other.handshake;
    download = other.download;
  }
}
