package org.sepia.net.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.netty.buffer.ByteBuf;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.federation.internal.member.Signatures;
import org.sepia.protocol.Job;

/**
 * A federation file that a member has signed as the next edition, as it travels and is stored. The
 * header repeats what a privacy peer needs to know of the file, so that no daemon parses a file
 * that its operator has not installed. Whoever reads the file checks that it {@link #describes} it.
 */
public final class Proposal {
  /** Of proposals, and of the messages about them. */
  public static final int VERSION = 1;

  /**
   * Room for over 1,000 members with keys from {@code keygen}. Parsing a hostile file takes
   * hundreds of times its size, and one member must not be able to keep the others from fetching.
   */
  public static final int MAX_BYTES = 1 << 20;

  /** The most that a privacy peer holds, each from another member. */
  public static final int MAX_HELD = 8;

  private static final byte[] PURPOSE = ("SEPIA proposal " + VERSION + "\n").getBytes(UTF_8);

  private final byte[] bytes;
  private final byte[] signature;
  private final int signedFrom;
  private final String author;
  private final Instant proposed;
  private final String federation;
  private final int edition;
  private final HashCode digest;
  private final Instant effective;
  private final Map<String, String> fingerprints;
  private final int fileFrom;

  private Proposal(byte[] bytes, ByteBuf in) {
    this.bytes = bytes;
    checkVersion(in.readUnsignedByte());
    signature = new byte[in.readUnsignedShort()];
    in.readBytes(signature);
    signedFrom = in.readerIndex();
    author = WireText.read(in);
    proposed = Instant.ofEpochMilli(in.readLong());
    federation = WireText.read(in);
    edition = in.readInt();
    digest = Frames.readDigest(in);
    effective = Instant.ofEpochMilli(in.readLong());
    fingerprints =
        MessageBodies.readMap(in, Job.MAX_PRIVACY_PEERS + Job.MAX_INPUT_PEERS, WireText::read);
    fileFrom = in.readerIndex();
    in.skipBytes(in.readableBytes());
  }

  /**
   * The proposal in a body, which it keeps. Nothing but its form is checked.
   *
   * @throws WireException if it is malformed
   */
  public static Proposal decode(byte[] body) {
    return MessageBodies.read(body, in -> new Proposal(body, in));
  }

  /** Signs a file, in which that edition is written. */
  public static Proposal sign(
      Edition edition, String file, String author, Identity key, Instant now) {
    byte[] content =
        MessageBodies.written(
            out -> {
              WireText.write(out, author);
              WireText.write(out.writeLong(now.toEpochMilli()), edition.name());
              out.writeInt(edition.number()).writeBytes(edition.digest().asBytes());
              out.writeLong(edition.effective().toEpochMilli());
              MessageBodies.writeMap(out, fingerprints(edition), WireText::write);
              out.writeCharSequence(file, UTF_8);
            });
    byte[] signature = Signatures.sign(key, signedText(content, 0));
    return decode(
        MessageBodies.written(
            out ->
                out.writeByte(VERSION)
                    .writeShort(signature.length)
                    .writeBytes(signature)
                    .writeBytes(content)));
  }

  static void checkVersion(int version) {
    if (version != VERSION) {
      throw new WireException(
          "uses version %d of proposals, not version %d".formatted(version, VERSION));
    }
  }

  private static byte[] signedText(byte[] content, int from) {
    return Bytes.concat(
        PURPOSE, Hashing.sha256().hashBytes(content, from, content.length - from).asBytes());
  }

  private static Map<String, String> fingerprints(Edition edition) {
    Map<String, String> all = new TreeMap<>();
    Membership.members(edition)
        .forEach(member -> all.put(member.name(), Fingerprint.of(member.certificate())));
    return all;
  }

  public boolean isSignedBy(Member member) {
    return member.name().equals(author)
        && Signatures.isValid(member.certificate(), signedText(bytes, signedFrom), signature);
  }

  /** Whether the header says the truth about this edition. */
  public boolean describes(Edition read) {
    return federation.equals(read.name())
        && edition == read.number()
        && digest.equals(read.digest())
        && effective.equals(read.effective())
        && fingerprints.equals(fingerprints(read));
  }

  /** Whether the edition has a member of this name, with any key. */
  public boolean names(String member) {
    return fingerprints.containsKey(member);
  }

  /** Whether the edition has this member with this key. Nobody else may see its hash key. */
  public boolean lists(Member member) {
    return Fingerprint.of(member.certificate()).equals(fingerprints.get(member.name()));
  }

  /** Not a copy. */
  public byte[] bytes() {
    return bytes;
  }

  public String author() {
    return author;
  }

  /** By its author's clock. It supersedes that member's earlier proposals. */
  public Instant proposed() {
    return proposed;
  }

  public String federation() {
    return federation;
  }

  public int edition() {
    return edition;
  }

  public HashCode digest() {
    return digest;
  }

  public Instant effective() {
    return effective;
  }

  public String file() {
    return new String(bytes, fileFrom, bytes.length - fileFrom, UTF_8);
  }
}
