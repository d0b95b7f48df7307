package org.sepia.capture.internal.survey;

import com.google.common.collect.Comparators;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.tls.Flight;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TrustStore;

/**
 * Follows connections from a hello until encryption starts, and gives a record from client to
 * server for each ServerHello. Time is that of the packets. An instance is for one thread, must see
 * both directions of its connections, and has bounded memory as long as it is polled.
 */
public final class Survey {
  static final long PATIENCE_NANOS = 15_000_000_000L;

  /** There may be a survey for each core. */
  static final int MOST_BYTES =
      (int)
          Math.min(
              32 << 20,
              Runtime.getRuntime().maxMemory() / 8 / Runtime.getRuntime().availableProcessors());

  static final int MOST_REMEMBERED = 65_536;
  private static final int BYTES_PER_CONNECTION = 1024;

  /** The forward direction is the one whose ends are the lesser. */
  private record Connection(
      TcpEndpoints ends, long opened, TcpReassembler forward, TcpReassembler backward) {
    int held() {
      return BYTES_PER_CONNECTION + forward.held() + backward.held();
    }

    TcpReassembler from(TcpEndpoints sender) {
      return sender.equals(ends) ? forward : backward;
    }
  }

  private final TrustStore trust;

  /** The oldest first. */
  private final Map<TcpEndpoints, Connection> connections = new LinkedHashMap<>();

  /** Where a direction's data will start. Kept apart, so that a SYN flood evicts no handshake. */
  private final Map<TcpEndpoints, Integer> announced = new LinkedHashMap<>();

  /** Each server's latest nonce towards a client, so that a retransmission is not counted. */
  private final Map<TcpEndpoints, Long> counted = new LinkedHashMap<>();

  private final Queue<Seen> ready = new ArrayDeque<>();
  private long held;
  private long evicted;
  private long unread;

  public Survey(TrustStore trust) {
    this.trust = trust;
  }

  /** Takes any decoded frame, and keeps no reference to it. */
  public void add(Packet packet) {
    if (packet.ipVersion == 0 || packet.protocol != FlowRecord.TCP || !packet.hasPorts) {
      return;
    }
    boolean syn = (packet.tcpFlags & Packet.SYN) != 0;
    if (!syn && packet.payloadCaptured == 0) {
      return;
    }
    advance(packet.nanos);
    TcpEndpoints sender = TcpEndpoints.of(packet);
    TcpEndpoints key = Comparators.min(sender, sender.reversed());
    Connection connection = connections.get(key);
    int sequence = packet.tcpSequence + (syn ? 1 : 0);
    if (syn) {
      if (connection != null && connection.from(sender).startedOtherThan(sequence)) {
        close(connection);
        connection = null;
      }
      remember(announced, sender, sequence);
    }
    if (packet.payloadCaptured == 0) {
      return;
    }
    Integer start = start(sender, sequence, packet.data[packet.payloadOffset]);
    if (connection == null) {
      if (start == null
          && !Flight.startsAt(packet.data, packet.payloadOffset, packet.payloadCaptured)) {
        return;
      }
      connection = new Connection(key, packet.nanos, new TcpReassembler(), new TcpReassembler());
      connections.put(key, connection);
      held += connection.held();
    }
    held -= connection.held();
    if (start != null) {
      connection.from(sender).startAt(start);
    }
    connection
        .from(sender)
        .add(sequence, packet.data, packet.payloadOffset, packet.payloadCaptured);
    held += connection.held();
    if (connection.forward().flight.isOver() && connection.backward().flight.isOver()) {
      close(connection);
    }
    while (held > MOST_BYTES) {
      evicted++;
      close(oldest());
    }
  }

  /**
   * Where the sender's SYN said that its data starts, if this is its first data and may be TLS. A
   * segment that has overtaken the first may be anything.
   */
  private @Nullable Integer start(TcpEndpoints sender, int sequence, byte firstByte) {
    Integer start = announced.remove(sender);
    if (start == null) {
      return null;
    }
    int ahead = sequence - start;
    boolean possible =
        ahead == 0 ? Flight.canStartWith(firstByte) : ahead > 0 && ahead < Flight.LONGEST;
    return possible ? start : null;
  }

  /** Gives up on the handshakes that are overdue at this time, and keeps what they have shown. */
  public void advance(long nanos) {
    while (!connections.isEmpty() && nanos - oldest().opened() > PATIENCE_NANOS) {
      close(oldest());
    }
  }

  /** Does so with all, at the end of a capture. */
  public void finish() {
    List.copyOf(connections.values()).forEach(this::close);
  }

  /** Overwrites the record with the next handshake, or returns false if none is ready. */
  public boolean poll(FlowRecord flow) {
    Seen seen = ready.poll();
    if (seen == null) {
      return false;
    }
    flow.clear();
    seen.fromClient().describe(flow);
    flow.startMillis = flow.endMillis = seen.time().toEpochMilli();
    flow.handshake = seen.handshake();
    return true;
  }

  /** How many connections were given up early for want of memory. */
  public long evicted() {
    return evicted;
  }

  /** How many ServerHellos were cut short or malformed, or only asked the client to retry. */
  public long unread() {
    return unread;
  }

  long held() {
    return held;
  }

  private Connection oldest() {
    return connections.values().iterator().next();
  }

  private void close(Connection connection) {
    connections.remove(connection.ends());
    held -= connection.held();
    boolean forward = connection.backward().flight.isFromServer();
    TcpEndpoints fromClient = forward ? connection.ends() : connection.ends().reversed();
    Flight client = (forward ? connection.forward() : connection.backward()).flight;
    Flight server = (forward ? connection.backward() : connection.forward()).flight;
    OptionalLong nonce = server.nonce();
    Long before = counted.get(fromClient);
    if (nonce.isEmpty()) {
      unread += server.isFromServer() && before == null ? 1 : 0;
    } else if (before == null || before != nonce.getAsLong()) {
      remember(counted, fromClient, nonce.getAsLong());
      Instant time = Instant.EPOCH.plusNanos(connection.opened());
      ready.add(new Seen(fromClient, time, server.answering(client, time, trust)));
    }
  }

  private static <V> void remember(Map<TcpEndpoints, V> recent, TcpEndpoints ends, V value) {
    recent.put(ends, value);
    if (recent.size() > MOST_REMEMBERED) {
      recent.remove(recent.keySet().iterator().next());
    }
  }

  private record Seen(TcpEndpoints fromClient, Instant time, Handshake handshake) {}
}
