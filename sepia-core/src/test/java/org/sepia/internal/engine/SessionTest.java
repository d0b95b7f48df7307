package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashCode;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.sharing.Shamir;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;

class SessionTest {
  private static final Field FIELD = Field.holding(1L << 60);
  private static final int[] THREE = {1, 2, 3};

  private static <T> List<T> run(
      int[] points, int t, MemoryNetwork.Tap tap, Function<SharedBackend, T> work) {
    return new MemoryNetwork(points, t, Duration.ofMinutes(1), tap)
        .run(session -> session.run(() -> work.apply(new SharedBackend(session))))
        .values();
  }

  private static boolean is(Header.Kind kind, byte[] frame) {
    return Header.read(frame).kind() == kind && frame.length > Header.BYTES;
  }

  /** With a secret of 0, what a dealer sends is a multiple of its stream: a reuse would repeat. */
  @Test
  void noKeyStreamIsReusedAcrossChunksLanesDealersOrSessions() {
    List<long[]> sent = new CopyOnWriteArrayList<>();
    MemoryNetwork.Tap tap =
        (from, to, frame) -> {
          if (is(Header.Kind.MULTIPLY, frame)) {
            long[] elements = new long[(frame.length - Header.BYTES) / Long.BYTES];
            Packing.unpack(FIELD, frame, Header.BYTES, elements, 0, elements.length);
            sent.add(elements);
          }
        };
    int length = 2 * Exchange.CHUNK + 1;
    for (int attempt = 0; attempt < 2; attempt++) {
      run(
          THREE,
          1,
          tap,
          engine -> {
            SecretVector zeros = engine.constant(FIELD, new long[length]);
            Supplier<SecretVector> square = () -> zeros.times(zeros);
            Supplier<Object> nested = () -> engine.together(square, square);
            return List.of(
                square.get(), square.get(), nested.get(), engine.together(nested, square));
          });
    }
    assertThat(sent.stream().flatMapToLong(Arrays::stream).distinct().count())
        .isEqualTo(2L * 3 * 7 * length);
  }

  @Test
  void aStreamIsBoundToItsContextLivePeersNoncesLaneAndDirection() {
    Committee all = Committee.ofAll(List.of("a", "b", "c", "d"), 1, 0);
    Committee live = new Committee(all.members().subList(0, 3), 1, 0, false);
    byte[][] ones = new byte[4][];
    byte[][] twos = new byte[4][];
    Arrays.fill(ones, new byte[] {1});
    Arrays.fill(twos, new byte[] {2});
    HashCode lane = HashCode.fromLong(1);
    PairKeys keys = new PairKeys(all, PairKeys.bind(ones[0], all), ones, ones);
    Stream<KeyStream> streams =
        Stream.of(
            keys.stream(lane, 0, 1),
            keys.stream(lane, 1, 0),
            keys.stream(HashCode.fromLong(2), 0, 1),
            new PairKeys(all, PairKeys.bind(twos[0], all), ones, ones).stream(lane, 0, 1),
            new PairKeys(live, PairKeys.bind(ones[0], live), ones, ones).stream(lane, 0, 1),
            new PairKeys(all, PairKeys.bind(ones[0], all), twos, ones).stream(lane, 0, 1),
            new PairKeys(all, PairKeys.bind(ones[0], all), ones, twos).stream(lane, 0, 1));
    assertThat(streams.map(stream -> stream.elements(FIELD, 1)[0])).doesNotHaveDuplicates();
  }

  @Test
  void aProductIsAFreshSharingOfDegreeT() {
    List<long[]> shares =
        run(
            THREE,
            1,
            (from, to, frame) -> {},
            engine -> {
              SecretVector x = engine.random(FIELD, 1).repeat(50);
              return engine.shares(x.times(x));
            });
    Modulus modulus = new Modulus(FIELD);
    for (int i = 0; i < 50; i++) {
      long middle = shares.get(1)[i];
      assertThat(modulus.add(shares.get(0)[i], shares.get(2)[i]))
          .isEqualTo(modulus.add(middle, middle));
    }
    assertThat(shares.get(0)).doesNotHaveDuplicates();
  }

  @Test
  void anyLiveMajorityComputesWithItsOwnPoints() {
    byte[][] packed = new byte[7][Long.BYTES];
    Shamir.share(FIELD, new long[] {12}, 2, packed, 0);
    BiFunction<int[], UnaryOperator<SecretVector>, List<Long>> among =
        (points, operation) ->
            run(
                points,
                2,
                (from, to, frame) -> {},
                engine -> {
                  long share =
                      Packing.word(packed[points[engine.session().committee().self()] - 1], 0);
                  return operation.apply(engine.wrap(FIELD, new long[] {share})).open()[0];
                });
    assertThat(among.apply(new int[] {1, 3, 4, 6, 7}, x -> x.times(x))).containsOnly(144L);
    assertThat(among.apply(new int[] {2, 5, 7}, x -> x.plus(x))).containsOnly(24L);
    assertThatThrownBy(() -> among.apply(new int[] {2, 4, 5, 7}, x -> x.times(x)))
        .hasMessageContaining("needs 5 privacy peers, and only 4 are live");
  }

  @Test
  void aNumberThatIsNoElementFailsTheRunAndNamesItsSender() {
    MemoryNetwork.Tap tap =
        (from, to, frame) -> {
          if (from == 1 && is(Header.Kind.OPEN, frame)) {
            Packing.pack(FIELD, new long[] {FIELD.modulus()}, 1, frame, Header.BYTES);
          }
        };
    assertThatThrownBy(() -> run(THREE, 1, tap, engine -> engine.constant(FIELD, 1).open()))
        .hasMessageContaining("privacy-peer-2 sent a number that is not an element");
  }

  @Test
  void framesOfTheWrongSizeOrVersionFailTheSession() {
    Committee committee = Committee.ofAll(List.of("a", "b", "c"), 1, 0);
    Header header = new Header(Header.Kind.OPEN, 0, 1, 257, 2);
    byte[] newer = header.frame(new byte[4]);
    newer[1]++;
    for (byte[] frame :
        List.of(
            new byte[5],
            newer,
            header.frame(new byte[3]),
            header.frame(new byte[Transport.MAX_FRAME_BYTES]))) {
      Inbox inbox = new Inbox(committee);
      inbox.deliver(1, frame);
      assertThatThrownBy(() -> inbox.mailbox(1).take(1, header, 4, Duration.ofMinutes(1)))
          .hasMessageContaining("b sent a frame");
    }
  }

  @Test
  void noPeerRunsFurtherAheadOfAStoppedOneThanTheWindowAllows() {
    Field field = Field.of(251);
    int bound = 4 * Exchange.WINDOW;
    AtomicInteger framesToStopped = new AtomicInteger();
    MemoryNetwork.Tap tap =
        (from, to, frame) ->
            framesToStopped.addAndGet(to == 3 && is(Header.Kind.DEAL, frame) ? 1 : 0);
    long[] values = new long[2 * bound * Exchange.CHUNK];
    Function<Session, Boolean> member =
        session -> {
          if (session.committee().self() == 3) {
            while (session.inbox().failure() == null) {
              Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
            }
            return false;
          }
          Row row = new Row(Row.copying(values), new long[values.length]);
          session.lane().deal(session.kernels(field), new int[] {0}, 1, List.of(row));
          return true;
        };
    MemoryNetwork network =
        new MemoryNetwork(new int[] {1, 2, 3, 4}, 1, Duration.ofSeconds(2), tap);
    assertThatThrownBy(() -> network.run(session -> session.run(() -> member.apply(session))))
        .hasMessageContaining("has waited");
    assertThat(framesToStopped.get()).isBetween(1, bound);
  }
}
