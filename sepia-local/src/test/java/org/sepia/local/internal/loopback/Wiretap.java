package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.local.internal.loopback.FormulaProtocol.FIELD;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslHandler;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireMessage;

/**
 * What the privacy peers of a federation with t = 1 decrypt during its first window. The engine's
 * lanes run side by side, so order is kept within each lane of each link.
 */
final class Wiretap {
  static final String OPENED = "opened";

  private static final int ENGINE_HEADER_BYTES = 32;
  private static final int OPENING = 7;

  /** Room for a roster of three and a ledger, but not for a column. */
  private static final int COORDINATION_BYTES = 4096;

  /** The verification and the computation. */
  private static final int SESSIONS = 2;

  /** One lane of one session, as it is named on the wire. */
  private record LaneId(int session, long lane) {}

  private record Frame(String sender, String receiver, ByteBuffer bytes) {
    String link() {
      return receiver + " from " + sender;
    }

    String shape() {
      return "kind %d at step %d, %d bytes"
          .formatted(bytes.getShort(2), bytes.getInt(4), bytes.limit());
    }
  }

  private final int columnLength;
  private final Set<String> messages = new TreeSet<>();
  private final Map<String, List<Long>> submissions = new TreeMap<>();
  private final List<Long> sessions = new ArrayList<>();
  private final Map<LaneId, List<Frame>> lanes = new HashMap<>();

  /** The first column of a submission must fit in its first chunk. */
  Wiretap(int columnLength) {
    this.columnLength = columnLength;
  }

  void attach(String member, ChannelPipeline pipeline) {
    if (member.startsWith("privacy-peer")) {
      pipeline.addAfter(
          Endpoint.DECODER,
          null,
          new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message)
                throws SSLPeerUnverifiedException {
              var tls = pipeline.get(SslHandler.class).engine().getSession();
              String sender = tls.getPeerPrincipal().getName().substring("CN=".length());
              record(sender, member, (WireMessage) message);
              context.fireChannelRead(message);
            }
          });
    }
  }

  private synchronized void record(String sender, String receiver, WireMessage message) {
    String link = receiver + " from " + sender;
    if (message instanceof WireMessage.Engine engine) {
      if (!sessions.contains(engine.session())) {
        sessions.add(engine.session());
      }
      ByteBuffer frame = ByteBuffer.wrap(engine.frame().clone());
      LaneId lane = new LaneId(sessions.indexOf(engine.session()), frame.getLong(8));
      if (lane.session() < SESSIONS) {
        list(lanes, lane).add(new Frame(sender, receiver, frame));
      }
    } else if (message instanceof WireMessage.Envelope envelope) {
      // How often peers repeat themselves, and where a coordination message finds them, depends on
      // timing.
      if (envelope.kind() == MessageKind.COORDINATION) {
        assertThat(envelope.size()).isLessThan(COORDINATION_BYTES);
      } else if (envelope.kind() != MessageKind.INQUIRY) {
        messages.add(link + ": " + envelope.kind() + " of " + envelope.size());
      }
    } else if (message instanceof WireMessage.Chunk chunk && !sender.startsWith("privacy-peer")) {
      submissions.computeIfAbsent(
          link, unused -> elements(ByteBuffer.wrap(chunk.bytes()), 0, columnLength));
    }
  }

  private static <K, T> List<T> list(Map<K, List<T>> lists, K key) {
    return lists.computeIfAbsent(key, unused -> new ArrayList<>());
  }

  private static List<Long> elements(ByteBuffer bytes, int from, int count) {
    ByteBuffer in = bytes.order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, count).mapToObj(i -> (long) in.getInt(from + 4 * i)).toList();
  }

  /** A lane's name differs from run to run, so it goes by all that it carries on each link. */
  private static String shape(LaneId id, List<Frame> frames) {
    Map<String, List<String>> byLink = new TreeMap<>();
    frames.forEach(frame -> list(byLink, frame.link()).add(frame.shape()));
    return "session " + id.session() + ": " + byLink;
  }

  /** The type and size of each message. */
  synchronized Multiset<String> shapes() {
    Multiset<String> shapes = HashMultiset.create(messages);
    lanes.forEach((id, frames) -> shapes.add(shape(id, frames)));
    return shapes;
  }

  /**
   * The shares of each step on each link. One share of an opening is uniform whatever is opened, so
   * there is also what its receivers make of it: the line through two shares, at 0.
   */
  synchronized Map<String, List<Long>> contents() {
    Map<String, List<Long>> all = new TreeMap<>(submissions);
    lanes.forEach(
        (id, frames) -> {
          int lane = shape(id, frames).hashCode();
          Map<String, Map<String, List<Long>>> openings = new HashMap<>();
          for (Frame frame : frames) {
            ByteBuffer bytes = frame.bytes();
            int count = (bytes.limit() - ENGINE_HEADER_BYTES) / FIELD.bytes();
            if (bytes.getLong(16) == FIELD.modulus() && count > 0) {
              List<Long> shares = elements(bytes.duplicate(), ENGINE_HEADER_BYTES, count);
              String place = " at step " + bytes.getInt(4) + " of lane " + lane;
              list(all, frame.link() + place).addAll(shares);
              if (bytes.getShort(2) == OPENING) {
                list(openings.computeIfAbsent(place, unused -> new HashMap<>()), frame.sender())
                    .addAll(shares);
              }
            }
          }
          openings.forEach(
              (place, bySender) -> {
                List<Long> atOne = bySender.get("privacy-peer-1");
                List<Long> atTwo = bySender.get("privacy-peer-2");
                for (int i = 0; i < atOne.size(); i++) {
                  list(all, OPENED + place)
                      .add(Math.floorMod(2 * atOne.get(i) - atTwo.get(i), FIELD.modulus()));
                }
              });
        });
    return all;
  }
}
