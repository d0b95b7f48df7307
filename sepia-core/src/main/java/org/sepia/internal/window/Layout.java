package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.HashCode;
import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Shamir;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;

/**
 * What a submission to a job holds, and how an input peer makes one: the protocol's columns, then a
 * bit that says whether it clipped, if the job allows that, or with noise the {@link NoiseSeeds},
 * then in a verified job each column's {@link RangeProof}, then the {@link Pad} for any private
 * outputs, and last the {@link WordColumns}. All of it is shares, packed end to end, so the size
 * depends on the job alone.
 */
public final class Layout {
  /** The largest submission to one privacy peer. */
  public static final int MAX_BYTES = 1 << 30;

  private final Protocol<?> protocol;
  private final Job job;
  private final List<Column> columns;
  private final int protocolColumns;
  private final List<RangeProof> proofs;
  private final List<Section> sections;
  private final PrivateOutputs privateOutputs;
  private final WordColumns words;
  private int size;

  /** A run of shares of one field within a submission. */
  record Section(Field field, int length, int offset) {
    long[] read(byte[] submission) {
      long[] shares = new long[length];
      read(submission, 0, shares, 0, length);
      return shares;
    }

    void read(byte[] submission, int from, long[] into, int at, int count) {
      checkArgument(
          Packing.unpack(field, submission, offset + from * field.bytes(), into, at, count),
          "A submission holds a number that is not an element of %s.",
          field);
    }
  }

  /**
   * The layout of a job.
   *
   * @throws IllegalArgumentException if the job cannot be computed, with a sentence that says why
   */
  public Layout(Protocol<?> protocol, Job job) {

    this.protocol = protocol;
    this.job = job;
    JobChecks.checkTerms(protocol, job);
    columns = new ArrayList<>(protocol.columns(job));
    protocolColumns = columns.size();
    JobChecks.checkBounds(protocol, job, columns);
    sections = new ArrayList<>();
    if (showsClipping()) {
      columns.add(new Column(Field.holding(1L << 60), 1, 1));
    } else if (isNoisy()) {
      columns.add(new NoiseSeeds(job).column());
    }
    proofs = job.isVerified() ? columns.stream().map(this::proofOf).toList() : List.of();
    columns.forEach(column -> append(column.field(), column.isWords() ? 0 : column.length()));
    for (int c = 0; c < proofs.size(); c++) {
      append(columns.get(c).field(), proofs.get(c).witnessLength());
    }
    privateOutputs = new PrivateOutputs(protocol, job);
    privateOutputs.padded().forEach(part -> append(part.field(), part.length()));
    words = new WordColumns(columns, job.privacyPeers(), job.threshold());
    checkArgument(words.words() == 0 || job.format() > 1, "Columns of words need format 2.");
    checkSize(words.size(job.privacyPeers()));
  }

  /** Words are compared with their bound instead, so theirs is the proof that proves nothing. */
  private RangeProof proofOf(Column column) {
    return RangeProof.of(
        column.isWords() ? new Column(column.field(), 1, column.field().modulus() - 1) : column,
        Soundness.of(job));
  }

  private void checkSize(long more) {
    checkArgument(
        size + more <= MAX_BYTES,
        "Each submission to this job would be larger than 1 GiB. Lower the job's bounds.");
  }

  private Layout(Layout same, Job job) {
    this.job = job;
    protocol = same.protocol;
    columns = same.columns;
    protocolColumns = same.protocolColumns;
    proofs = same.proofs;
    privateOutputs = same.privateOutputs;
    sections = same.sections;
    words = same.words;
    size = same.size;
  }

  /** The layout in a window with this {@link Job#hashKey}. */
  public Layout withHashKey(byte[] key) {
    return new Layout(this, job.withHashKey(key));
  }

  /** Whether the job has {@link Noise}. */
  public boolean isNoisy() {
    return Noise.of(job).isPresent();
  }

  /** Whether a result says that some input was clipped. One host could decide that. */
  public boolean showsClipping() {
    return job.isClipping() && !isNoisy();
  }

  private void append(Field field, long length) {
    new Modulus(field).checkPoint(job.privacyPeers());
    checkSize(length * field.bytes());
    sections.add(new Section(field, (int) length, size));
    size += (int) length * field.bytes();
  }

  /** The protocol. */
  public Protocol<?> protocol() {
    return protocol;
  }

  /** The job. */
  public Job job() {
    return job;
  }

  /** The most bytes that an input peer sends a privacy peer. */
  public int size() {
    return size(job.privacyPeers());
  }

  /** The bytes that an input peer sends the privacy peer with this point. */
  public int size(int point) {
    return size + (int) words.size(point);
  }

  /** The bytes before the words, which a privacy peer holds in memory while it computes. */
  public int elementBytes() {
    return size;
  }

  WordColumns words() {
    return words;
  }

  /** A SHA-256 hash of everything that peers must agree on about the job, in any window. */
  public HashCode digest() {
    return JobDigest.of(this);
  }

  /** The heap that one privacy peer needs for a window of this job, in bytes. */
  public long memory() {
    long checking = 0;
    for (RangeProof proof : proofs) {
      checking = Math.max(checking, Verification.memory(proof, job));
    }
    return (long) job.inputPeers() * size
        + Math.max(
            checking,
            LongMath.saturatedAdd(
                protocol.memory(job), privateOutputs.memory(job) + conversions()));
  }

  /** What active security adds, if every shared value were converted between elements and words. */
  private long conversions() {
    long values = columns.stream().mapToLong(Column::length).sum();
    return job.isActive()
        ? SharedBackend.activeMemory(job.threshold(), job.inputPeers() * values)
        : 0;
  }

  /**
   * Shares an input with fresh randomness: one submission for each privacy peer, in the job's
   * order. All of them together are as good as the input itself.
   *
   * @throws IllegalArgumentException if the input does not fit the job
   */
  public List<byte[]> share(Input input) {
    return share(encode(input));
  }

  /** Shares what {@link #encode} gave, honest or not, under a pad that nobody keeps. */
  public List<byte[]> share(List<long[]> encoded) {
    return share(encoded, Pad.fresh());
  }

  /** The same with this pad, which must serve no other submission. */
  public List<byte[]> share(List<long[]> encoded, Pad pad) {
    List<long[]> values = withPad(encoded, pad);
    byte[][] submissions = new byte[job.privacyPeers()][];
    Arrays.setAll(submissions, peer -> new byte[size(peer + 1)]);
    for (int s = 0; s < sections.size(); s++) {
      Section section = sections.get(s);
      long[] elements = section.length() == 0 ? new long[0] : values.get(s);
      if (s < columns.size() && columns.get(s).ranges() != null) {
        long p = section.field().modulus();
        elements = Arrays.stream(elements).map(value -> value + (p & (value >> 63))).toArray();
      }
      Shamir.share(section.field(), elements, job.threshold(), submissions, section.offset());
    }
    words.share(values, submissions, size); // last, as packing elements writes beyond them
    return List.of(submissions);
  }

  /**
   * Whether an input is within the bounds as it stands.
   *
   * @throws IllegalArgumentException if it is not, and cannot or may not be clipped
   */
  @CanIgnoreReturnValue
  public boolean fits(Input input) {
    Bounds bounds = job.bounds();
    checkArgument(
        input.kind() == bounds.kind(),
        "The job takes %s input, not %s.",
        bounds.kind(),
        input.kind());
    checkArgument(
        input.kind() == Input.Kind.EVENTS || input.size() == bounds.length(),
        "The job takes vectors of %s values, not %s.",
        bounds.length(),
        input.size());
    boolean fits = bounds.admits(input);
    if (!fits && input.kind() == Input.Kind.VECTOR && !protocol.acceptsSignedDecimals()) {
      checkArgument(
          Bounds.vector(input.size(), Long.MAX_VALUE).admits(input),
          JobChecks.COUNTS_ONLY,
          protocol.name());
    }
    checkArgument(fits || job.isClipping(), "An input is beyond the job's bounds.");
    return fits;
  }

  /** The values of each section but the pad's, in the clear. */
  public List<long[]> encode(Input input) {
    return encode(input, false);
  }

  /** The same, of an input that may have been {@code clipped} already. */
  public List<long[]> encode(Input input, boolean clipped) {
    checkArgument(!clipped || job.isClipping(), "The job allows no clipping.");
    boolean fits = fits(input);
    boolean ready = fits && input.decimals() == job.bounds().decimals();
    Input bounded = ready ? input : job.bounds().clip(input);
    List<long[]> values = new ArrayList<>(protocol.share(job, bounded));
    checkArgument(
        values.size() == protocolColumns,
        "The protocol %s declares %s columns but shares %s.",
        protocol.name(),
        protocolColumns,
        values.size());
    boolean whole = fits && !clipped && !protocol.clips(job, bounded, List.copyOf(values));
    checkArgument(
        whole || job.isClipping(),
        "The protocol %s cannot share all of an input, and the job allows no clipping.",
        protocol.name());
    if (showsClipping()) {
      values.add(new long[] {whole ? 0 : 1});
    } else if (isNoisy()) {
      values.add(new NoiseSeeds(job).fresh());
    }
    for (int c = 0; c < columns.size(); c++) {
      Column column = columns.get(c);
      checkArgument(
          holds(column, values.get(c)),
          "What the protocol %s shares in column %s is not %s values %s, as it declares.",
          protocol.name(),
          c,
          column.length(),
          column.ranges() == null ? "from 0 to " + column.max() : "within their ranges");
    }
    return withProofs(values);
  }

  private static boolean holds(Column column, long[] values) {
    Bounds ranges = column.ranges();
    if (ranges != null) {
      return ranges.admits(Input.scaled(ranges.decimals(), values));
    }
    long max = column.max();
    long outside = 0;
    for (long value : values) {
      outside |= value | (max - value);
    }
    return values.length == column.length() && outside >= 0;
  }

  /** The columns' values followed by their range proofs, which hold only for values in range. */
  public List<long[]> withProofs(List<long[]> columnValues) {
    List<long[]> values = new ArrayList<>(columnValues);
    for (int c = 0; c < proofs.size(); c++) {
      values.add(proofs.get(c).witness(values.get(c)));
    }
    return values;
  }

  List<long[]> withPad(List<long[]> encoded, Pad pad) {
    List<long[]> values = new ArrayList<>(encoded);
    values.addAll(pad.elements(privateOutputs.padded()));
    return values;
  }

  /** Whether an input peer needs its {@link Pad} to read the outcome. */
  public boolean hasPrivateOutputs() {
    return !privateOutputs.vectors().isEmpty();
  }

  /**
   * Checks a submission's form, as a privacy peer must before it acknowledges one.
   *
   * @throws IllegalArgumentException if a share is not a field element
   */
  public void check(StoredShares stored) {
    byte[] submission = stored.read(0, size);
    long[] block = new long[Row.BLOCK];
    for (Section section : sections) {
      for (int from = 0; from < section.length(); from += block.length) {
        section.read(submission, from, block, 0, Math.min(block.length, section.length() - from));
      }
    }
  }

  /**
   * The protocol's columns, and the clipping bit or the seeds; their sections have the same
   * numbers.
   */
  List<Column> columns() {
    return columns;
  }

  int protocolColumns() {
    return protocolColumns;
  }

  List<Section> sections() {
    return sections;
  }

  /** The prime fields that a submission has shares in. */
  List<Field> fields() {
    return sections.stream()
        .filter(section -> section.length() > 0)
        .map(Section::field)
        .distinct()
        .toList();
  }

  PrivateOutputs privateOutputs() {
    return privateOutputs;
  }

  int firstPadSection() {
    return columns.size() + proofs.size();
  }

  RangeProof proof(int column) {
    return proofs.get(column);
  }

  Section witness(int column) {
    return sections.get(columns.size() + column);
  }
}
