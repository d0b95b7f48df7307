package org.sepia.capture.internal.classify;

import static org.sepia.capture.internal.classify.Application.LARGEST_SIZE;
import static org.sepia.capture.internal.classify.Application.PACKETS;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * A classifier, as tables of log-probabilities in whole numbers: a verdict is four look-ups and a
 * sum for each application. It never changes, so lanes may share it.
 */
public final class Model {
  public static final String UNKNOWN = "unknown";

  static final int MOST_LABELS = 255;
  static final String LABEL_RULE =
      "a small letter and up to 31 more, digits, - or _, other than \"unknown\"";
  private static final Pattern LABEL = Pattern.compile("[a-z][a-z0-9_-]{0,31}");

  /** Units to a nat. The lowest sum, 4 * (1500 / 2)^2 / 2 nats, still fits an int. */
  private static final int SCALE = 1024;

  private final String hash;
  private final int heldOutPercent;
  private final List<String> labels;

  /** By packet, then size, then application. */
  private final int[] scores;

  /** By application, the least score that it accepts. */
  private final int[] floors;

  /** By application, the position of its label. */
  private final int[] verdicts;

  Model(String hash, int heldOutPercent, List<Application> applications) {
    this.hash = hash;
    this.heldOutPercent = heldOutPercent;
    labels =
        Stream.concat(applications.stream().map(Application::label).distinct(), Stream.of(UNKNOWN))
            .toList();
    verdicts = applications.stream().map(Application::label).mapToInt(labels::indexOf).toArray();
    floors = new int[applications.size()];
    scores = new int[PACKETS * (LARGEST_SIZE + 1) * floors.length];
    for (int index = 0; index < floors.length; index++) {
      Application application = applications.get(index);
      double peak = 0;
      for (int packet = 0; packet < PACKETS; packet++) {
        peak += application.logDensity(packet, application.means().get(packet));
        for (int size = 0; size <= LARGEST_SIZE; size++) {
          scores[row(packet, size) + index] = scaled(application.logDensity(packet, size));
        }
      }
      floors[index] = scaled(peak - Application.FARTHEST / 2);
    }
  }

  private static int scaled(double nats) {
    return (int) Math.round(nats * SCALE);
  }

  static boolean isLabel(String text) {
    return LABEL.matcher(text).matches() && !text.equals(UNKNOWN);
  }

  /** The SHA-256 of its file, in hexadecimal, by which a job names it. */
  public String hash() {
    return hash;
  }

  /** The applications, and then {@link #UNKNOWN}. */
  public List<String> labels() {
    return labels;
  }

  /** How many connections in a hundred were kept from its training. */
  public int heldOutPercent() {
    return heldOutPercent;
  }

  /** The position among the {@link #labels} for a flow's {@link FlowRecord#firstSizes}. */
  public int classify(long firstSizes) {
    int unknown = labels.size() - 1;
    if (!FlowRecord.hasFourSizes(firstSizes)) {
      return unknown;
    }
    int first = row(0, Application.size(firstSizes, 0));
    int second = row(1, Application.size(firstSizes, 1));
    int third = row(2, Application.size(firstSizes, 2));
    int fourth = row(3, Application.size(firstSizes, 3));
    int likeliest = 0;
    int best = Integer.MIN_VALUE / 4 * 3; // below the lowest sum, and so that a difference fits
    for (int i = 0; i < floors.length; i++) {
      int score = scores[first + i] + scores[second + i] + scores[third + i] + scores[fourth + i];
      likeliest += (i - likeliest) & ((best - score) >> 31); // a branch would be mispredicted
      best = Math.max(best, score);
    }
    return best >= floors[likeliest] ? verdicts[likeliest] : unknown;
  }

  private int row(int packet, int size) {
    return (packet * (LARGEST_SIZE + 1) + size) * floors.length;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Model model && hash.equals(model.hash);
  }

  @Override
  public int hashCode() {
    return hash.hashCode();
  }
}
