package org.sepia.capture.internal.classify;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.meter.PacketFlows;

/** Flows whose application is known, divided into those to learn from and those held out. */
public final class LabelledFlows {
  public static final int MOST_HELD_OUT = 90;

  static final int KINDS = 4;

  /**
   * How the held-out flows of one label were classified.
   *
   * @param verdicts how many got each of the model's labels
   * @param correct those that got their own, or "unknown" if the model does not have it
   */
  public record Row(String label, long flows, long correct, List<Long> verdicts) {}

  /** The flows to learn from are apart by {@link #kind}. */
  private record Sizes(
      List<ImmutableLongArray.Builder> learnt, ImmutableLongArray.Builder heldOut) {
    Sizes() {
      this(
          Stream.generate(() -> ImmutableLongArray.builder()).limit(KINDS).toList(),
          ImmutableLongArray.builder());
    }
  }

  private final int heldOutPercent;
  private final SortedMap<String, Sizes> byLabel = new TreeMap<>();
  private long tooShort;

  public LabelledFlows(int heldOutPercent) {
    this.heldOutPercent = heldOutPercent;
  }

  /** Adds the flows of a capture that have four packets or more. */
  public void add(String label, PacketFlows flows) throws BadInputException {
    if (!Model.isLabel(label)) {
      throw new BadInputException(
          "Label " + BadInputException.quote(label),
          "a label is " + Model.LABEL_RULE,
          "give one as LABEL=FILE");
    }
    Sizes sizes = byLabel.computeIfAbsent(label, unused -> new Sizes());
    for (FlowRecord flow = new FlowRecord(); flows.next(flow); ) {
      if (!FlowRecord.hasFourSizes(flow.firstSizes)) {
        tooShort += flow.flows;
      } else if (flow.flows > 0) {
        (isHeldOut(flow) ? sizes.heldOut() : sizes.learnt().get(kind(flow))).add(flow.firstSizes);
      }
    }
  }

  /** TCP or not, and to or from the lower port, which is usually the server's. */
  private static int kind(FlowRecord flow) {
    return (flow.protocol == FlowRecord.TCP ? 0 : 2) + (flow.srcPort < flow.dstPort ? 1 : 0);
  }

  /** By a fixed hash of the connection, so that its two directions fall on the same side. */
  private boolean isHeldOut(FlowRecord flow) {
    long both =
        hash(flow.srcHigh, flow.srcLow, flow.srcPort)
            + hash(flow.dstHigh, flow.dstLow, flow.dstPort);
    return Math.floorMod(both, 100) < heldOutPercent;
  }

  private static long hash(long high, long low, int port) {
    return Hashing.murmur3_128()
        .newHasher()
        .putLong(high)
        .putLong(low)
        .putInt(port)
        .hash()
        .asLong();
  }

  /** How many flows were left out for having fewer than four packets. */
  public long tooShort() {
    return tooShort;
  }

  /** The content of a {@link ModelFile}. */
  public byte[] train() throws BadInputException {
    List<Application> applications = new ArrayList<>();
    for (Map.Entry<String, Sizes> entry : byLabel.entrySet()) {
      List<long[]> kinds =
          entry.getValue().learnt().stream()
              .map(sizes -> sizes.build().toArray())
              .filter(flows -> flows.length > 0)
              .toList();
      if (kinds.isEmpty()) {
        throw new BadInputException(
            "Label " + entry.getKey(),
            "no flow of four packets or more is left to learn from",
            "capture more, or hold out less");
      }
      kinds.forEach(flows -> applications.add(Application.fit(entry.getKey(), flows)));
    }
    if (byLabel.size() > Model.MOST_LABELS) {
      throw new BadInputException(
          "Labels", "there are more than " + Model.MOST_LABELS, "join some as LABEL=FILE");
    }
    return ModelFile.write(heldOutPercent, applications);
  }

  /** The confusion matrix of the held-out flows. */
  public List<Row> evaluate(Model model) {
    List<String> labels = model.labels();
    List<Row> rows = new ArrayList<>();
    byLabel.forEach(
        (label, sizes) -> {
          long[] verdicts = new long[labels.size()];
          ImmutableLongArray flows = sizes.heldOut().build();
          flows.forEach(flow -> verdicts[model.classify(flow)]++);
          int right = labels.indexOf(labels.contains(label) ? label : Model.UNKNOWN);
          rows.add(new Row(label, flows.length(), verdicts[right], Longs.asList(verdicts)));
        });
    return rows;
  }

  /** A sentence for each label that the model gives to under half of the flows that it learnt. */
  public List<String> warnings(Model model) {
    List<String> warnings = new ArrayList<>();
    byLabel.forEach(
        (label, sizes) -> {
          Multiset<String> verdicts = TreeMultiset.create();
          for (ImmutableLongArray.Builder kind : sizes.learnt()) {
            kind.build().forEach(flow -> verdicts.add(model.labels().get(model.classify(flow))));
          }
          int flows = verdicts.size();
          int right = verdicts.setCount(label, 0);
          if (2 * right < flows) {
            warnings.add(
                "The model recognises only %s of the %s flows that it learnt %s from, and calls the others mostly %s; split a label that mixes several kinds of traffic, or join labels that look alike."
                    .formatted(
                        right,
                        flows,
                        label,
                        Collections.max(
                            verdicts.elementSet(), Comparator.comparingInt(verdicts::count))));
          }
        });
    return warnings;
  }
}
