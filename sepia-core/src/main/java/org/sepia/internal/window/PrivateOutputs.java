package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;

/**
 * How a job's private outputs travel inside its public outcome. Each input peer shares a {@link
 * Pad}, and the privacy peers open only output plus pad, which is uniformly random to everybody
 * else. So the outcome is stored, compared and fetched like any other.
 *
 * <p>After the protocol's own numbers come each vector of every recipient in turn, then every
 * recipient's tag, and then for each input peer whether it is a recipient. A tag is the end of a
 * pad, and hides nothing. It tells a peer whose journal has the pad of another submission, as after
 * a restored backup, that what it would read is noise.
 */
final class PrivateOutputs {
  private static final int TAG_BITS = 48;

  private final List<PrivateOutput> vectors;
  private final List<PrivateOutput> padded;
  private final long length;

  PrivateOutputs(Protocol<?> protocol, Job job) {
    vectors = List.copyOf(protocol.privateOutputs(job));
    padded = new ArrayList<>(vectors);
    if (!vectors.isEmpty()) {
      Field field = vectors.get(0).field(); // an outcome's numbers are all as wide as its widest
      padded.add(new PrivateOutput(field, TAG_BITS / (field.bits() - 1) + 1));
    }
    length = padded.stream().mapToLong(PrivateOutput::length).sum();
    checkArgument(
        vectors.isEmpty() || job.format() > 1,
        "The protocol %s has private outputs, which need format 2, and the job is in format 1.",
        protocol.name());
    checkArgument(
        job.inputPeers() * (length + 1) <= Bounds.MAX_LENGTH,
        "The private outputs of %s input peers would be more than %s numbers. Lower the job's bounds.",
        job.inputPeers(),
        Bounds.MAX_LENGTH);
  }

  /** As the protocol declares them. */
  List<PrivateOutput> vectors() {
    return vectors;
  }

  /** What a pad consists of: nothing, in a job without private outputs. */
  List<PrivateOutput> padded() {
    return padded;
  }

  /** The bytes that opening them takes, beside the protocol's own. */
  long memory(Job job) {
    return 6L * Long.BYTES * job.inputPeers() * length;
  }

  /**
   * Opens what was handed over, all at once, and appends it to the protocol's numbers.
   *
   * @param masked by recipient, each part of its pad plus what that part hides
   */
  long[] open(
      Engine engine, long[] opened, int inputPeers, SortedMap<Integer, List<SecretVector>> masked) {
    if (vectors.isEmpty()) {
      return opened;
    }
    ImmutableLongArray.Builder all = ImmutableLongArray.builder().addAll(opened);
    if (!masked.isEmpty()) {
      List<Supplier<long[]>> openings = new ArrayList<>();
      for (int v = 0; v < padded.size(); v++) {
        int vector = v;
        openings.add(
            engine.concat(masked.values().stream().map(own -> own.get(vector)).toList())::open);
      }
      engine.together(openings).forEach(all::addAll);
    }
    IntStream.range(0, inputPeers).forEach(peer -> all.add(masked.containsKey(peer) ? 1 : 0));
    return all.build().toArray();
  }

  /** The numbers that the protocol's {@code compute} returned. */
  long[] common(Outcome outcome) {
    return outcome.opened().subArray(0, start(outcome)).toArray();
  }

  /** Whether the outcome holds private outputs for this input peer. */
  boolean areFor(Outcome outcome, String inputPeer) {
    int peer = outcome.inputs().indexOf(inputPeer);
    return !vectors.isEmpty()
        && peer >= 0
        && recipients(outcome, peer + 1) > recipients(outcome, peer);
  }

  /** The outputs that {@link #areFor} an input peer, unless they are under another pad. */
  Optional<List<long[]>> unmask(Outcome outcome, String inputPeer, Pad pad) {
    int before = recipients(outcome, outcome.inputs().indexOf(inputPeer));
    List<long[]> values = pad.elements(padded);
    int at = start(outcome);
    for (int v = 0; v < padded.size(); v++) {
      long[] own = values.get(v);
      long p = padded.get(v).field().modulus();
      int from = at + before * own.length;
      Arrays.setAll(own, i -> Math.floorMod(outcome.opened().get(from + i) - own[i], p));
      at += recipients(outcome, outcome.inputs().size()) * own.length;
    }
    return Arrays.stream(values.get(vectors.size())).allMatch(tag -> tag == 0)
        ? Optional.of(values.subList(0, vectors.size()))
        : Optional.empty();
  }

  private int start(Outcome outcome) {
    int end = outcome.opened().length();
    int peers = outcome.inputs().size();
    return vectors.isEmpty()
        ? end
        : Math.toIntExact(end - peers - recipients(outcome, peers) * length);
  }

  /** How many of the roster's first so many peers are recipients. */
  private static int recipients(Outcome outcome, int peers) {
    int flags = outcome.opened().length() - outcome.inputs().size();
    return (int) outcome.opened().subArray(flags, flags + peers).stream().sum();
  }
}
