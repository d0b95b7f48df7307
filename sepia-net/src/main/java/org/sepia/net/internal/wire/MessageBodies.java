package org.sepia.net.internal.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;

/** The bodies that daemons announce: those of messages, and the terms of an edition. */
public final class MessageBodies {
  /** The longest body of terms, which is room for the largest federation several times over. */
  public static final int MAX_TERMS_BYTES = 4 << 20;

  private static final int MAX_JOBS = 4096;
  private static final int MAX_TERMS = 1 << 16;
  private static final UUID NO_ID = new UUID(0, 0);

  private MessageBodies() {}

  /** What announces a message whose {@link #body} has this size. */
  public static WireMessage.Envelope envelope(PeerMessage message, int size) {
    UUID id = NO_ID;
    if (message instanceof PeerMessage.Submission submission) {
      id = submission.id();
    } else if (message instanceof PeerMessage.Receipt receipt) {
      id = receipt.id();
    }
    return new WireMessage.Envelope(MessageKind.of(message), message.batch(), id, size);
  }

  /** What follows a message's envelope. Shares and coordination messages are not copied. */
  public static byte[] body(PeerMessage message) {
    if (message instanceof PeerMessage.Submission submission) {
      return submission.shares();
    } else if (message instanceof PeerMessage.Coordination coordination) {
      return coordination.body();
    } else if (message instanceof PeerMessage.Question question) {
      return question.signature();
    } else if (message instanceof PeerMessage.Call call) {
      return call.signature();
    }
    return written(
        out -> {
          if (message instanceof PeerMessage.Refusal refusal) {
            WireText.write(out.writeBoolean(refusal.lasting()), refusal.sentence());
          } else if (message instanceof PeerMessage.NoRecord none) {
            WireText.write(out, none.sentence());
          } else if (message instanceof PeerMessage.Ending ending) {
            writeMap(out, ending.reports(), MessageBodies::writeReport);
            writeMap(out, ending.failures(), WireText::write);
          }
        });
  }

  /**
   * The message in an envelope and its body, which it may keep.
   *
   * @throws WireException if it is malformed
   */
  public static PeerMessage open(WireMessage.Envelope envelope, byte[] body) {
    BatchId batch = envelope.batch();
    return switch (envelope.kind()) {
      case SUBMISSION -> new PeerMessage.Submission(batch, envelope.id(), body);
      case ABSTENTION -> new PeerMessage.Abstention(batch);
      case INQUIRY -> new PeerMessage.Inquiry(batch);
      case RECEIPT -> new PeerMessage.Receipt(batch, envelope.id());
      case REFUSAL ->
          read(body, in -> new PeerMessage.Refusal(batch, in.readBoolean(), WireText.read(in)));
      case NO_RECORD -> read(body, in -> new PeerMessage.NoRecord(batch, WireText.read(in)));
      case ENDING ->
          read(
              body,
              in ->
                  new PeerMessage.Ending(
                      batch,
                      readMap(in, MAX_JOBS, MessageBodies::readReport),
                      readMap(in, MAX_JOBS, WireText::read)));
      case COORDINATION -> new PeerMessage.Coordination(batch, body);
      case QUESTION -> new PeerMessage.Question(batch, body);
      case CALL -> new PeerMessage.Call(batch, body);
      case VETO -> new PeerMessage.Veto(batch);
      case ALARM -> new PeerMessage.Alarm(batch);
    };
  }

  /** The body after {@link WireMessage.Terms}. */
  public static byte[] encodeTerms(Map<String, String> terms) {
    return written(out -> writeMap(out, terms, WireText::write));
  }

  /**
   * The terms in a body.
   *
   * @throws WireException if it is malformed
   */
  public static Map<String, String> decodeTerms(byte[] body) {
    return read(body, in -> readMap(in, MAX_TERMS, WireText::read));
  }

  /** A body that is one sentence. */
  public static byte[] encodeText(String sentence) {
    return written(out -> WireText.write(out, sentence));
  }

  /**
   * The sentence in a body.
   *
   * @throws WireException if it is malformed
   */
  public static String decodeText(byte[] body) {
    return read(body, WireText::read);
  }

  private static void writeReport(ByteBuf out, PeerMessage.Report report) {
    Cost cost = report.cost();
    out.writeLong(cost.multiplications()).writeLong(cost.rounds()).writeLong(cost.bytes());
    out.writeInt(report.outcome().length).writeBytes(report.outcome());
  }

  private static PeerMessage.Report readReport(ByteBuf in) {
    Cost cost = new Cost(in.readLong(), in.readLong(), in.readLong());
    long size = in.readUnsignedInt();
    if (size > in.readableBytes()) {
      throw new WireException("sent an outcome that is longer than its message");
    }
    byte[] outcome = new byte[(int) size];
    in.readBytes(outcome);
    return new PeerMessage.Report(outcome, cost);
  }

  static <V> void writeMap(ByteBuf out, Map<String, V> map, BiConsumer<ByteBuf, V> writer) {
    out.writeInt(map.size());
    map.forEach(
        (key, value) -> {
          WireText.write(out, key);
          writer.accept(out, value);
        });
  }

  static <V> Map<String, V> readMap(ByteBuf in, int max, Function<ByteBuf, V> reader) {
    long count = in.readUnsignedInt();
    if (count > max) {
      throw new WireException("sent %d entries, where %d are allowed".formatted(count, max));
    }
    Map<String, V> map = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      map.put(WireText.read(in), reader.apply(in));
    }
    return map;
  }

  static byte[] written(Consumer<ByteBuf> writer) {
    ByteBuf out = Unpooled.buffer();
    try {
      writer.accept(out);
      return ByteBufUtil.getBytes(out);
    } finally {
      out.release();
    }
  }

  static <T> T read(byte[] body, Function<ByteBuf, T> reader) {
    ByteBuf in = Unpooled.wrappedBuffer(body);
    try {
      T value = reader.apply(in);
      if (in.isReadable()) {
        throw new WireException("sent a message with bytes to spare");
      }
      return value;
    } catch (IndexOutOfBoundsException e) {
      throw new WireException("sent a message that is cut short");
    }
  }
}
