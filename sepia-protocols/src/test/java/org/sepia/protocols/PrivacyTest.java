package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.protocols.Cleartext.events;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.special.Gamma;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;

/**
 * Two different inputs with the same result, each run many times with every frame recorded. Each
 * link must carry the same sizes, and every element that is sent or opened must be distributed the
 * same. The opened values are what t privacy peers can work out from their frames together.
 */
@Execution(ExecutionMode.CONCURRENT) // or the other threads would end long before this class
class PrivacyTest {
  private static final int RUNS = 45;
  private static final int HEADER = 32;
  private static final int OPEN = 7;
  private static final Map<Long, Kernels> FIELDS = new ConcurrentHashMap<>();

  /** Testing each frame's modulus for primality would take longer than the protocols do. */
  private static Kernels primeField(long modulus) {
    return FIELDS.computeIfAbsent(modulus, unused -> new Kernels(Field.of(modulus)));
  }

  /** The frames of one run, by lane, step, sender and receiver. */
  private static final class Transcript {
    final Map<String, byte[]> frames = new ConcurrentSkipListMap<>();

    void record(int from, int to, byte[] frame) {
      ByteBuffer header = ByteBuffer.wrap(frame);
      String step = header.getLong(8) + "/" + header.getInt(4) + "/" + header.getShort(2);
      assertThat(frames.put(step + " " + from + ">" + to, frame)).isNull();
    }

    Map<String, Integer> sizes() {
      return new TreeMap<>(Maps.transformValues(frames, frame -> frame.length));
    }

    /** Every element sent, and every value opened, each put in one of four classes. */
    int[] variables(Job job) {
      IntStream.Builder classes = IntStream.builder();
      frames.forEach(
          (name, frame) -> {
            classify(frame, elements(frame), classes);
            if (name.endsWith("/" + OPEN + " 1>0")) {
              classify(frame, opened(name.substring(0, name.indexOf(' ')), job), classes);
            }
          });
      return classes.build().toArray();
    }

    private long[] opened(String step, Job job) {
      long[][] shares = new long[job.threshold() + 1][];
      Arrays.setAll(shares, k -> elements(frames.get(step + " " + (k + 1) + ">" + k)));
      long id = ByteBuffer.wrap(frames.get(step + " 1>0")).getLong(16);
      Arithmetic field = id < 0 ? BinaryField.serving((int) -id) : primeField(id);
      long[] weights = field.weights(LongStream.rangeClosed(2, shares.length + 1).toArray(), 0);
      long[] values = new long[shares[0].length];
      field.combination(weights).apply(shares, 0, values, 0, values.length);
      return values;
    }

    private static long[] elements(byte[] frame) {
      long modulus = ByteBuffer.wrap(frame).getLong(16);
      if (modulus == 0) {
        return new long[0];
      }
      Arithmetic field = modulus < 0 ? BinaryField.BITS : primeField(modulus);
      long[] elements = new long[(frame.length - HEADER) / field.bytes()];
      assertThat(field.unpack(frame, HEADER, elements, 0, elements.length)).isTrue();
      return elements;
    }

    /** A word of a binary field holds 64 elements, of which these small jobs use the first few. */
    private static void classify(byte[] frame, long[] values, IntStream.Builder classes) {
      boolean binary = ByteBuffer.wrap(frame).getLong(16) < 0;
      for (long x : values) {
        if (binary) {
          IntStream.range(0, 8).forEach(pair -> classes.add((int) (x >>> (2 * pair)) & 3));
        } else {
          classes.add((int) (x < 2 ? x : 2 + (x & 1)));
        }
      }
    }
  }

  /** The least p-value over all variables, times their number. */
  private static double sameness(
      Protocol<?> protocol, Job job, List<Input> one, List<Input> other) {
    Layout layout = new Layout(protocol, job);
    Set<Map<String, Integer>> sizes = new HashSet<>();
    Set<Object> results = new HashSet<>();
    int[][][] counts = new int[2][][];
    for (int run = 0; run < 2 * RUNS; run++) {
      Transcript transcript = new Transcript();
      List<Input> inputs = run % 2 == 0 ? one : other;
      Outcome outcome =
          Windows.run(layout, inputs.stream().map(layout::share).toList(), transcript::record);
      results.add(outcome.read(protocol, job, Cost.NONE));
      sizes.add(transcript.sizes());
      assertThat(results).hasSize(1);
      assertThat(sizes).hasSize(1);
      int[] variables = transcript.variables(job);
      counts[run % 2] = run < 2 ? new int[variables.length][4] : counts[run % 2];
      for (int v = 0; v < variables.length; v++) {
        counts[run % 2][v][variables[v]]++;
      }
    }
    double worst = 0;
    for (int v = 0; v < counts[0].length; v++) {
      double chiSquare = 0;
      for (int c = 0; c < 4; c++) {
        chiSquare +=
            Math.pow(counts[0][v][c] - counts[1][v][c], 2)
                / Math.max(1, counts[0][v][c] + counts[1][v][c]);
      }
      worst = Math.max(worst, chiSquare);
    }
    return Gamma.regularizedGammaQ(3 / 2.0, worst / 2) * counts[0].length;
  }

  private static final List<Input> VECTORS =
      List.of(Input.vector(9, 0, 0), Input.vector(0, 0, 0), Input.vector(0, 2, 0));

  private static Job vectorJob(int m) {
    return Job.of(3, Bounds.vector(3, 9)).withPrivacyPeers(m);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 5})
  void vectorProtocolsShowNothingBeyondTheirResult(int m) {
    List<Input> sameSum =
        List.of(Input.vector(3, 1, 0), Input.vector(3, 1, 0), Input.vector(3, 0, 0));
    List<Input> otherBins =
        List.of(Input.vector(0, 1, 4), Input.vector(0, 1, 4), Input.vector(0, 0, 1));
    assertThat(sameness(new Sum(), vectorJob(m), VECTORS, sameSum)).isGreaterThan(1e-9);
    assertThat(sameness(new Distinct(), vectorJob(m), VECTORS, otherBins)).isGreaterThan(1e-9);
    Job wide = vectorJob(m).with(Entropy.Q, 20).withVerification(false);
    assertThat(sameness(new Entropy(), wide, VECTORS, otherBins)).isGreaterThan(1e-9);
  }

  @Test
  void theResultDoesNotShowWhoseInputWasClippedOrHowManys() {
    List<Input> one = List.of(Input.vector(99, 0, 0), Input.vector(9, 0, 0), Input.vector(0, 0, 0));
    List<Input> two =
        List.of(Input.vector(0, 0, 0), Input.vector(50, 0, 0), Input.vector(50, 0, 0));
    assertThat(sameness(new Sum(), vectorJob(3), one, two)).isGreaterThan(1e-9);
  }

  /**
   * Both reveal key 5 alone, from other reporters, slots and weights, and among other near misses.
   */
  private static final List<Input> FEW = List.of(events(5, 9), events(5, 1), events());

  private static final List<Input> MANY =
      List.of(events(1, 1, 7, 3), events(1, 2, 5, 4), events(2, 8, 5, 6));

  /** The weights are so wide that a mask is all but never discarded, which would vary the sizes. */
  private static Job eventJob(int m) {
    return Job.of(3, Bounds.events(2, (1L << 37) - 1, new KeyFormat(Set.of(Key.Kind.INTEGER), 4)))
        .withPrivacyPeers(m)
        .withClipping(false);
  }

  @ParameterizedTest
  @CsvSource({"3,true,1", "3,true,2", "3,false,2", "5,true,2", "5,false,1"})
  void correlationShowsNothingOfUnrevealedEventsOrWithheldReporters(
      int m, boolean sorted, int format) {
    Job job =
        eventJob(m)
            .withFormat(format)
            .withVerification(m == 3)
            .with(Correlate.MIN_PEERS, 2)
            .with(Correlate.MIN_WEIGHT, 10)
            .with(sorted ? Correlate.SORTED : Correlate.PAIRWISE, 1);
    assertThat(sameness(new Correlate(), job, FEW, MANY)).isGreaterThan(1e-9);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void topKAndUnionShowNothingBeyondTheirResult(int format) {
    Job job = eventJob(3).withFormat(format).withVerification(false);
    assertThat(sameness(new TopK(), job.with(TopK.K, 1), FEW, MANY)).isGreaterThan(1e-9);
    List<Input> sameKeys = List.of(events(1, 0), events(2, 0), events(5, 0, 7, 0));
    assertThat(sameness(new SetOperation.Union(), job, MANY, sameKeys)).isGreaterThan(1e-9);
  }

  /** An empty question about empty histories, against a full one that all have seen. */
  @ParameterizedTest
  @ValueSource(ints = {4, SortedGrouping.MAX_SHORT_BITS + 1})
  void askShowsNothingOfTheQuestionTheHistoriesOrTheHits(int keyBits) {
    Job job =
        Job.of(3, Bounds.events(2, 1, new KeyFormat(Set.of(Key.Kind.INTEGER), keyBits)))
            .withClipping(false)
            .with(Ask.MAX_KEYS, 2)
            .with(Ask.REPORTERS, 1);
    List<Input> nothing = Collections.nCopies(3, events());
    List<Input> allHits = Collections.nCopies(3, events(1, 1, 5, 1));
    assertThat(sameness(new Ask(), job, nothing, allHits)).isGreaterThan(1e-9);
  }

  /** No ties against all ties, and every rank another; the medians are 5 and 0 in both. */
  @ParameterizedTest
  @ValueSource(ints = {3, 5})
  void rankShowsThePrivacyPeersNothingAndQuantileNotWhoseValueItIs(int m) {
    List<Input> one = List.of(Input.vector(1, 0), Input.vector(5, 0), Input.vector(6, 0));
    List<Input> other = List.of(Input.vector(5, 7), Input.vector(5, 0), Input.vector(0, 0));
    // So wide that a mask is all but never discarded, in a range so narrow that the sort is short.
    long max = (1L << 37) - 1;
    Bounds bounds = Bounds.vector(2, max).withMin(max - 7);
    Job job = Job.of(3, bounds).withPrivacyPeers(m).withClipping(false).withVerification(m == 3);
    Function<Input, Input> raise =
        input -> Input.vector(Arrays.stream(input.values()).map(v -> v + max - 7).toArray());
    for (Protocol<?> protocol : List.of(new Rank(), new Quantile())) {
      assertThat(
              sameness(
                  protocol,
                  job,
                  one.stream().map(raise).toList(),
                  other.stream().map(raise).toList()))
          .isGreaterThan(1e-9);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "sepia.cheats", matches = ".+")
  void activeJobsShowNoMore() {
    List<Input> otherBins =
        List.of(Input.vector(0, 1, 4), Input.vector(0, 1, 4), Input.vector(0, 0, 1));
    Job wide = vectorJob(4).withActiveSecurity(true).with(Entropy.Q, 20);
    assertThat(sameness(new Entropy(), wide, VECTORS, otherBins)).isGreaterThan(1e-9);
    Job job =
        eventJob(4)
            .withActiveSecurity(true)
            .with(Correlate.MIN_PEERS, 2)
            .with(Correlate.MIN_WEIGHT, 10);
    assertThat(sameness(new Correlate(), job.with(Correlate.SORTED, 1), FEW, MANY))
        .isGreaterThan(1e-9);
  }

  @Test
  void wordsOpenedWithoutAShuffleAreCaught() {
    Protocol<Long> careless =
        new EventProtocol<>() {
          @Override
          Events events(Job job) {
            return new WordEvents(job, Set.of(), 0, 0);
          }

          @Override
          public String name() {
            return "careless";
          }

          @Override
          public String description() {
            return "Counts the events, but shows whose they are.";
          }

          @Override
          public long[] compute(Job job, Inputs inputs) {
            return inputs.words(0, 0, 2).bits(4, 5).open();
          }

          @Override
          public Long read(Job job, List<String> inputPeers, long[] opened) {
            return Arrays.stream(opened).sum();
          }
        };
    assertThat(sameness(careless, eventJob(3).withVerification(false), FEW, Lists.reverse(FEW)))
        .isLessThan(1e-9);
  }

  @Test
  void flagsOpenedWithoutAShuffleAreCaught() {
    EventProtocol<Long> careless =
        new EventProtocol<>() {
          @Override
          FieldEvents events(Job job) {
            return new FieldEvents(job, new SortedGrouping(job), Set.of(), OptionalLong.empty());
          }

          @Override
          public String name() {
            return "careless";
          }

          @Override
          public String description() {
            return "Counts the heavy keys, but shows their ranks.";
          }

          @Override
          public long[] compute(Job job, Inputs inputs) {
            return Counts.atLeast(events(job).totals(inputs).reports(), 2, 3).open();
          }

          @Override
          public Long read(Job job, List<String> inputPeers, long[] opened) {
            return Arrays.stream(opened).sum();
          }
        };
    List<Input> lower = List.of(events(5, 1, 6, 1), events(5, 1, 7, 1), events(8, 1, 9, 1));
    List<Input> higher = List.of(events(1, 1, 5, 1), events(2, 1, 5, 1), events(3, 1, 4, 1));
    assertThat(sameness(careless, eventJob(3).withFormat(1).withVerification(false), lower, higher))
        .isLessThan(1e-9);
  }
}
