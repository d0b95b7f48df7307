package org.sepia.examples;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.util.Arrays;
import java.util.List;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretFixed;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;

/**
 * Fits one logistic model to the rows of all members, by gradient descent, and opens only its
 * weights. A member's vector is its rows one after another: the features, which are best from -1 to
 * 1, and then the label, 0 or 1. A feature that is always 1 gives the intercept, and rows of zeros
 * fill up.
 */
public final class LogisticRegression implements Protocol<LogisticRegression.Model> {
  static final Option FEATURES = Option.number("features", "The features in a row.", 2, 1, 100);
  static final Option STEPS = Option.number("steps", "The steps of gradient descent.", 30, 1, 1000);

  private static final int FRACTION_BITS = 16;
  private static final int RATE = 4;

  /** One weight for each feature. */
  public record Model(List<Double> weights) {}

  @Override
  public String name() {
    return "logistic-regression";
  }

  @Override
  public String description() {
    return "Fit a logistic model to the rows of all members.";
  }

  @Override
  public List<Option> options() {
    return List.of(FEATURES, STEPS);
  }

  @Override
  public boolean acceptsSignedDecimals() {
    return true;
  }

  @Override
  public List<Column> columns(Job job) {
    checkArgument(
        job.bounds().length() % (job.get(FEATURES) + 1) == 0,
        "A row has its features and one label.");
    return List.of(new Column(Field.holding(1L << 61), job.bounds()));
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    int d = (int) job.get(FEATURES);
    int n = inputs.count() * job.bounds().length() / (d + 1);
    long scale = LongMath.pow(10, job.bounds().decimals());
    SecretFixed columns = inputs.column(0).transpose(n).fixed(FRACTION_BITS, scale);
    SecretFixed x = columns.map(all -> all.slice(0, d * n));
    SecretFixed y = columns.map(all -> all.slice(d * n, (d + 1) * n));

    SecretFixed weights = x.constant(new double[d]);
    for (int step = 0; step < job.get(STEPS); step++) {
      SecretFixed z = weights.matrixProduct(x, d).max(x.constant(-16)); // so that e^-z fits
      SecretFixed p = z.times(-1 / Math.log(2)).exp2().plus(1).reciprocal();
      SecretFixed gradient = x.matrixProduct(p.minus(y), n);
      weights = weights.minus(gradient.map(sum -> sum.times(RATE).divide(n)));
    }
    return weights.scaled().openSigned();
  }

  @Override
  public Model read(Job job, List<String> inputPeers, long[] opened) {
    return new Model(
        Arrays.stream(opened).mapToObj(w -> Math.scalb((double) w, -FRACTION_BITS)).toList());
  }
}
