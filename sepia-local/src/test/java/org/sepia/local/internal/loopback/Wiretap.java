package org.sepia.local.internal.loopback;

import static org.sepia.local.internal.loopback.Arithmetic.FIELD;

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
import java.util.TreeMap;
import java.util.stream.IntStream;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.wire.Message;

/**
 * What the privacy peers of a federation with t = 1 decrypt during its first window. The engine's
 * lanes run side by side, so order is kept within each lane of each link.
 */
final class Wiretap {
  static final String OPENED = "opened";

  private static final int ENGINE_HEADER_BYTES = 32;
  private static final int OPENING = 7;

  private final int columnLength;
  private final Map<String, List<String>> shapes = new TreeMap<>();
  private final Map<String, List<Long>> contents = new TreeMap<>();
  private final Map<String, Map<String, List<Long>>> openingsByStep = new HashMap<>();
  private Long session;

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
              record(member + " from " + sender, sender, (Message) message);
              context.fireChannelRead(message);
            }
          });
    }
  }

  private synchronized void record(String link, String sender, Message message) {
    if (message instanceof Message.Engine engine) {
      session = session == null ? Long.valueOf(engine.session()) : session;
      if (engine.session() == session) {
        recordFrame(link, sender, engine.frame());
      }
    } else if (message instanceof Message.Chunk chunk) {
      list(shapes, link).add("Chunk of " + chunk.bytes().length);
      contents.computeIfAbsent(link, unused -> elements(chunk.bytes(), 0, columnLength));
    } else if (!(message instanceof Message.Heartbeat)) {
      int size = message instanceof Message.Announcement body ? body.size() : 0;
      list(shapes, link).add(message.getClass().getSimpleName() + " of " + size);
    }
  }

  private void recordFrame(String link, String sender, byte[] frame) {
    ByteBuffer header = ByteBuffer.wrap(frame);
    int kind = header.getShort(2);
    int step = header.getInt(4);
    long lane = header.getLong(8);
    list(shapes, link + " in lane " + lane).add("kind " + kind + " of " + frame.length);
    int count = (frame.length - ENGINE_HEADER_BYTES) / FIELD.bytes();
    if (header.getLong(16) == FIELD.modulus() && count > 0) {
      List<Long> shares = elements(frame, ENGINE_HEADER_BYTES, count);
      String place = " at step " + step + " of lane " + lane;
      list(contents, link + place).addAll(shares);
      if (kind == OPENING) {
        list(openingsByStep.computeIfAbsent(place, unused -> new HashMap<>()), sender)
            .addAll(shares);
      }
    }
  }

  private static <T> List<T> list(Map<String, List<T>> lists, String key) {
    return lists.computeIfAbsent(key, unused -> new ArrayList<>());
  }

  private static List<Long> elements(byte[] bytes, int from, int count) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    return IntStream.range(0, count).mapToObj(i -> (long) in.getInt(from + 4 * i)).toList();
  }

  /** The type and size of each message. */
  synchronized Map<String, List<String>> shapes() {
    return shapes;
  }

  /**
   * The shares of each step on each link. One share of an opening is uniform whatever is opened, so
   * there is also what its receivers make of it: the line through two shares, at 0.
   */
  synchronized Map<String, List<Long>> contents() {
    Map<String, List<Long>> all = new TreeMap<>(contents);
    openingsByStep.forEach(
        (place, bySender) -> {
          List<Long> atOne = bySender.get("privacy-peer-1");
          List<Long> atTwo = bySender.get("privacy-peer-2");
          for (int i = 0; i < atOne.size(); i++) {
            list(all, OPENED + place)
                .add(Math.floorMod(2 * atOne.get(i) - atTwo.get(i), FIELD.modulus()));
          }
        });
    return all;
  }
}
