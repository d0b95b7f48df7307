package org.sepia.benchmarks;

import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;

/** Nanoseconds for each element, in the loops that make up a multiplication. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Row.BLOCK)
@Fork(1)
@Warmup(iterations = 3, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH calls setUp
public class KernelBenchmark {
  private static final int N = Row.BLOCK;

  @Param({"65537", "4294967377", "2305843009213693951"})
  public long prime;

  private final KeyStream stream = KeyStream.fresh();
  private final long[] out = new long[N];
  private final byte[] bytes = new byte[(N + 1) * Long.BYTES];
  private Field field;
  private Kernels kernels;
  private long[][] in;
  private Modulus.Factor[] two;
  private Modulus.Factor[] three;

  @Setup
  public void setUp() {
    field = Field.of(prime);
    kernels = new Kernels(field);
    in = Stream.generate(() -> stream.elements(field, N)).limit(3).toArray(long[][]::new);
    two = kernels.modulus().factors(stream.elements(field, 2));
    three = kernels.modulus().factors(stream.elements(field, 3));
    Packing.pack(field, in[0], N, bytes, 0);
  }

  @Benchmark
  public void product() {
    kernels.scaledProducts(in[0], 0, in[1], 0, out, N);
  }

  @Benchmark
  public void shareAtThresholdOne() {
    kernels.combine(two, in, 0, out, 0, N);
  }

  @Benchmark
  public void shareAtThresholdTwo() {
    kernels.combine(three, in, 0, out, 0, N);
  }

  @Benchmark
  public void add() {
    kernels.addTo(in[0], out, N);
  }

  @Benchmark
  public void randomElement() {
    stream.fill(field, out, N);
  }

  @Benchmark
  public void pack() {
    Packing.pack(field, in[0], N, bytes, 0);
  }

  @Benchmark
  public boolean unpack() {
    return Packing.unpack(field, bytes, 0, out, 0, N);
  }
}
