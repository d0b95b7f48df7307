package org.sepia.net.internal.wire;

import com.google.common.hash.HashCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.sepia.federation.internal.edition.BatchId;

/** Messages as frames: a type, the body's length and a session id, then the body. Big-endian. */
public final class Frames {
  /** The version of the wire format. Peers talk only to their own. */
  public static final int VERSION = 1;

  /** The bytes before a frame's body. */
  public static final int HEADER_BYTES = 1 + Integer.BYTES + Long.BYTES;

  /** The most bytes in a chunk, which with its header fills four TLS records exactly. */
  public static final int CHUNK_BYTES = (1 << 16) - HEADER_BYTES;

  private static final int MAGIC = 0x53455049; // "SEPI"
  private static final int DIGEST_BYTES = 32;

  private Frames() {}

  /** A frame of the engine, from the first {@code length} bytes. */
  public static ByteBuf engine(ByteBufAllocator allocator, long session, byte[] frame, int length) {
    return start(allocator, FrameType.ENGINE, length, session).writeBytes(frame, 0, length);
  }

  /** A chunk, from a part of a body. */
  public static ByteBuf chunk(ByteBufAllocator allocator, byte[] body, int from, int length) {
    return start(allocator, FrameType.CHUNK, length, 0).writeBytes(body, from, length);
  }

  /** Any message. */
  public static ByteBuf encode(ByteBufAllocator allocator, WireMessage message) {
    if (message instanceof WireMessage.Engine m) {
      return engine(allocator, m.session(), m.frame(), m.frame().length);
    }
    ByteBuf body = Unpooled.buffer();
    try {
      FrameType type = write(body, message);
      long session = message instanceof WireMessage.OfSession m ? m.session() : 0;
      return start(allocator, type, body.readableBytes(), session).writeBytes(body);
    } finally {
      body.release();
    }
  }

  private static ByteBuf start(
      ByteBufAllocator allocator, FrameType type, int length, long session) {
    return allocator
        .directBuffer(HEADER_BYTES + length)
        .writeByte(type.code)
        .writeInt(length)
        .writeLong(session);
  }

  private static FrameType write(ByteBuf out, WireMessage message) {
    if (message instanceof WireMessage.Heartbeat) {
      return FrameType.HEARTBEAT;
    } else if (message instanceof WireMessage.Goodbye m) {
      WireText.write(out, m.sentence());
      return FrameType.GOODBYE;
    } else if (message instanceof WireMessage.Chunk m) {
      out.writeBytes(m.bytes());
      return FrameType.CHUNK;

    } else if (message instanceof WireMessage.Introduction m) {
      out.writeInt(MAGIC).writeShort(VERSION).writeLong(m.clock().toEpochMilli());
      out.writeBoolean(m.probe()).writeByte(m.editions().size());
      m.editions().forEach((number, digest) -> out.writeInt(number).writeBytes(digest.asBytes()));
      return FrameType.INTRODUCTION;
    } else if (message instanceof WireMessage.Terms m) {
      out.writeInt(m.edition()).writeInt(m.size());
      return FrameType.TERMS;
    } else if (message instanceof WireMessage.AboutProposals m) {
      out.writeByte(Proposal.VERSION).writeByte(m.kind().code).writeInt(m.size());
      return FrameType.PROPOSAL;
    } else if (message instanceof WireMessage.Envelope m) {
      WireText.write(
          out.writeByte(m.kind().code()).writeLong(m.batch().start().toEpochMilli()),
          m.batch().data());
      writeId(out.writeBytes(m.batch().edition().asBytes()), m.id()).writeInt(m.size());
      return FrameType.ENVELOPE;
    }
    WireText.write(out, ((WireMessage.Abort) message).sentence());
    return FrameType.ABORT;
  }

  /** The message in a whole frame. It may keep the array. */
  static WireMessage decode(FrameType type, long session, byte[] body) {
    if (type == FrameType.ENGINE) {
      return new WireMessage.Engine(session, body);
    } else if (type == FrameType.CHUNK) {
      return new WireMessage.Chunk(body);
    }
    return MessageBodies.read(body, in -> read(type, session, in));
  }

  private static WireMessage read(FrameType type, long session, ByteBuf in) {
    return switch (type) {
      case HEARTBEAT -> new WireMessage.Heartbeat();
      case GOODBYE -> new WireMessage.Goodbye(WireText.read(in));
      case ABORT -> new WireMessage.Abort(session, WireText.read(in));
      case INTRODUCTION -> readIntroduction(in);
      case TERMS ->
          new WireMessage.Terms(in.readInt(), readSize(in, 1, MessageBodies.MAX_TERMS_BYTES));
      case ENVELOPE -> readEnvelope(in);
      case PROPOSAL -> readAboutProposals(in);
      case CHUNK, ENGINE -> throw new AssertionError("Their bodies have no fields.");
    };
  }

  private static WireMessage readIntroduction(ByteBuf in) {
    readVersion(in);
    Instant clock = Instant.ofEpochMilli(in.readLong());
    boolean probe = in.readBoolean();
    Map<Integer, HashCode> editions = new TreeMap<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      editions.put(in.readInt(), readDigest(in));
    }
    return new WireMessage.Introduction(clock, probe, editions);
  }

  private static WireMessage readEnvelope(ByteBuf in) {
    MessageKind kind = MessageKind.of(in.readUnsignedByte());
    BatchId batch =
        new BatchId(Instant.ofEpochMilli(in.readLong()), WireText.read(in), readDigest(in));
    return new WireMessage.Envelope(kind, batch, readId(in), readSize(in, 0, kind.maxBytes));
  }

  private static WireMessage readAboutProposals(ByteBuf in) {
    Proposal.checkVersion(in.readUnsignedByte());
    ProposalKind kind = ProposalKind.of(in.readUnsignedByte());
    return new WireMessage.AboutProposals(kind, readSize(in, 0, kind.maxBytes));
  }

  private static void readVersion(ByteBuf in) {
    if (in.readInt() != MAGIC) {
      throw new WireException("does not speak SEPIA");
    }
    int version = in.readUnsignedShort();
    if (version != VERSION) {
      throw new WireException(
          "speaks version %d of the wire format, not version %d".formatted(version, VERSION));
    }
  }

  private static int readSize(ByteBuf in, int min, int max) {
    long size = in.readUnsignedInt();
    if (size < min || size > max) {
      throw new WireException(
          "announced %d bytes, where %d to %d are allowed".formatted(size, min, max));
    }
    return (int) size;
  }

  private static ByteBuf writeId(ByteBuf out, UUID id) {
    return out.writeLong(id.getMostSignificantBits()).writeLong(id.getLeastSignificantBits());
  }

  private static UUID readId(ByteBuf in) {
    return new UUID(in.readLong(), in.readLong());
  }

  static HashCode readDigest(ByteBuf in) {
    byte[] digest = new byte[DIGEST_BYTES];
    in.readBytes(digest);
    return HashCode.fromBytes(digest);
  }
}
