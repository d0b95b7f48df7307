package org.sepia.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.sepia.internal.engine.Attack.adding;
import static org.sepia.internal.engine.Header.Kind.ABORT;
import static org.sepia.internal.engine.Header.Kind.AGREE;
import static org.sepia.internal.engine.Header.Kind.ALARM;
import static org.sepia.internal.engine.Header.Kind.CHECK;
import static org.sepia.internal.engine.Header.Kind.DEAL;
import static org.sepia.internal.engine.Header.Kind.GROUP_KEYS;
import static org.sepia.internal.engine.Header.Kind.HELLO;
import static org.sepia.internal.engine.Header.Kind.MULTIPLY;
import static org.sepia.internal.engine.Header.Kind.OPEN;
import static org.sepia.internal.engine.Header.Kind.RESHARE;
import static org.sepia.internal.engine.Lie.Manner.ALTERS_AND_BELIEVES;
import static org.sepia.internal.engine.Lie.Manner.EQUIVOCATES;
import static org.sepia.internal.engine.Lie.Manner.GARBLES;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** Each way in which a privacy peer could get round the checks; see docs/active-security.md. */
class ActiveTrapsTest {
  private static final Field FIELD = Field.holding(1L << 60);
  private static final Field SMALL = Field.of(251);
  private static final String WRONG = "a product or a reshared value is wrong";

  private static SecretVector product(Engine engine) {
    return engine.constant(FIELD, 6).times(engine.constant(FIELD, 7));
  }

  private static SecretWords conjunction(Engine engine) {
    return engine.words(1, 1).and(engine.words(1, 1));
  }

  private static void assertAWrongFirstProductOpensNothing(
      int threshold, Function<Engine, ?> computation) {
    Attack<?> attack = Attack.on(threshold, computation);
    attack.with(adding(attack.steps(MULTIPLY).get(0), 1)).raisesTheAlarm(WRONG).opensNothing();
  }

  static IntStream thresholds() {
    return IntStream.rangeClosed(1, System.getProperty("sepia.cheats") == null ? 2 : 3);
  }

  @ParameterizedTest
  @MethodSource("thresholds")
  void aWrongProductIsNeverOpened(int threshold) {
    Attack<long[]> attack =
        Attack.on(
            threshold,
            engine -> conjunction(engine).toField(SMALL).convert(FIELD).times(42).open());
    assertThat(attack.expected).containsExactly(42);
    assertAWrongFirstProductOpensNothing(threshold, engine -> product(engine).open());
    assertAWrongFirstProductOpensNothing(threshold, engine -> conjunction(engine).open());
  }

  /** The last member's shares of bits are at infinity. */
  @Test
  void aWrongAndIsCaughtWhoeverSendsIt() {
    Attack<long[]> attack =
        Attack.on(
            1,
            engine -> conjunction(engine).and(conjunction(engine)).and(conjunction(engine)).open());
    assertThat(attack.expected).containsExactly(1);
    Set<List<?>> tried = new HashSet<>();
    for (FrameLog.Entry frame : attack.frames(MULTIPLY)) {
      if (tried.add(List.of(frame.place(), frame.sender()))) {
        attack.with(adding(frame, 1)).raisesTheAlarm(WRONG).opensNothing();
      }
    }
  }

  /** It has many chunks, in parts on lanes of their own. */
  @Test
  @EnabledIfSystemProperty(named = "sepia.cheats", matches = ".+")
  void aWrongValueIsCaughtAtTheEndOfALongVector() {
    long[] values = LongStream.range(0, 270_000).map(i -> i % 16).toArray();
    Attack<long[]> attack =
        Attack.on(
            1, engine -> engine.constant(FIELD, values).times(engine.constant(FIELD, 1)).open());
    assertThat(attack.expected).isEqualTo(values);
    attack
        .with(new Lie(Iterables.getLast(attack.steps(MULTIPLY)), ALTERS_AND_BELIEVES, 3000, 1))
        .raisesTheAlarm(WRONG)
        .opensNothing();
  }

  /** One combination in GF(5) would let a fifth of these through. */
  @Test
  void aTinyFieldIsCheckedOftenEnough() {
    Attack<long[]> attack = Attack.on(1, engine -> engine.constant(Field.of(5), 2).pow(2).open());
    for (int run = 0; run < 60; run++) {
      attack
          .with(adding(attack.steps(MULTIPLY).get(0), 1 + run % 4))
          .raisesTheAlarm(WRONG)
          .opensNothing();
    }
  }

  /** The second product's error would be the first one's times the secret. */
  @ParameterizedTest
  @CsvSource({"1,0", "1,5", "2,0", "2,5"})
  void noGroupAddsUpAProductCheckWhileASharingIsMalformed(int threshold, long secret) {
    Attack<long[]> attack =
        Attack.on(
            threshold, engine -> product(engine).times(engine.constant(FIELD, secret)).open());
    FrameLog.Entry frame = attack.steps(MULTIPLY).get(0);
    Attack.Attempt<long[]> attempt = attack.with(frame, EQUIVOCATES);
    attempt.raisesTheAlarm("some were sent different numbers").opensNothing();
    // Every group has one of those who were sent the malformed sharing, as they are more than t.
    List<Integer> receivers =
        attack.frames(MULTIPLY).stream()
            .filter(f -> f.place().equals(frame.place()))
            .map(FrameLog.Entry::receiver)
            .toList();
    assertThat(attempt.adversary().honestSent(CHECK))
        .noneMatch(part -> receivers.contains(part.sender()));
  }

  /**
   * Nobody deals a bit. All that a cheat can still do is to shift a product of the groups' bits.
   */
  @Test
  void aHalfCannotBeDealtForARandomBit() {
    Attack<long[]> attack = Attack.on(1, engine -> engine.randomBits(SMALL, 200).open());
    assertThat(Longs.asList(attack.expected)).containsOnly(0L, 1L);
    assertThat(attack.frames(DEAL)).isEmpty();
    for (FrameLog.Entry step : attack.steps(MULTIPLY)) {
      attack.with(adding(step, (SMALL.modulus() + 1) / 2)).raisesTheAlarm(WRONG).opensNothing();
    }
  }

  /** The error is added to a row in one turn, and taken off in another where it must be. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aShufflesErrorsDoNotCancel(boolean ofWords) {
    Attack<long[]> attack =
        Attack.on(
            1,
            engine ->
                ofWords
                    ? engine.words(4, 9).shuffle(1).open()
                    : engine.shuffle(List.of(engine.constant(FIELD, 9))).get(0).open());
    List<FrameLog.Entry> turns =
        attack.steps(RESHARE).stream().filter(frame -> frame.sender() == 0).toList();
    assertThat(turns).hasSize(3);
    attack
        .with(adding(turns.get(0), 5), adding(turns.get(2), ofWords ? 5 : -5))
        .raisesTheAlarm(WRONG)
        .opensNothing();
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 250})
  void aConversionFailsAlikeWhateverTheSecretIs(long secret) {
    Attack<long[]> attack =
        Attack.on(
            1,
            engine ->
                engine.constant(SMALL, secret).toWords(8).toField(SMALL).convert(FIELD).open());
    assertThat(attack.expected).containsExactly(secret);
    assertThat(attack.frames(DEAL)).isEmpty();
    assertThat(attack.steps(RESHARE)).hasSize(4);
    for (FrameLog.Entry step : attack.steps(RESHARE)) {
      attack.with(adding(step, 1)).raisesTheAlarm(WRONG);
      attack.with(step, EQUIVOCATES).raisesTheAlarm("some were sent different numbers");
    }
  }

  @Test
  void aBranchOpensNothingThatItsParentLeftUnchecked() {
    assertAWrongFirstProductOpensNothing(
        1,
        engine -> {
          SecretVector x = product(engine);
          return engine.together(() -> List.of(), () -> engine.together(x::open, x::open));
        });
  }

  /** Were each branch to hand back what it inherited, the two copies would cancel. */
  @Test
  void twoBranchesDoNotCancelTheirParentsWrongBit() {
    assertAWrongFirstProductOpensNothing(
        1,
        engine -> {
          SecretWords x = conjunction(engine);
          return engine.together(x::not, x::not).get(0).open();
        });
  }

  @Test
  void aParentOpensNothingThatABranchLeftUnchecked() {
    assertAWrongFirstProductOpensNothing(
        1,
        engine ->
            engine.together(() -> product(engine), () -> engine.constant(FIELD, 1)).get(0).open());
  }

  @Test
  void oneBranchsCheckDoesNotPassForAnothers() {
    Attack<long[]> attack =
        Attack.on(
            1,
            engine ->
                engine
                    .together(
                        () -> engine.constant(SMALL, product(engine).open()),
                        () -> engine.constant(SMALL, 2).pow(2))
                    .get(1)
                    .open());
    for (FrameLog.Entry step : attack.steps(MULTIPLY)) {
      attack.with(adding(step, 1)).raisesTheAlarm(WRONG);
    }
  }

  /** A mask's last products are made after its own opening, and used in another lane. */
  @Test
  void aPreparedMaskIsCheckedBeforeItMasksAnything() {
    Field field = Field.forComparison(1L << 40);
    Attack<?> preparing = Attack.on(1, engine -> prepared(engine, field));
    Attack<?> attack =
        Attack.on(
            1,
            engine ->
                prepared(engine, field)
                    .together(() -> 0, () -> engine.constant(field, 3).isOdd().length()));
    Attack.Attempt<?> attempt =
        attack.with(adding(Iterables.getLast(preparing.steps(MULTIPLY)), 1)).raisesTheAlarm(WRONG);
    assertThat(attempt.adversary().honestSent(OPEN))
        .allMatch(frame -> frame.place().equals(preparing.steps(OPEN).get(0).place()));
  }

  private static Engine prepared(Engine engine, Field field) {
    engine.prepareComparisons(field, 2);
    return engine;
  }

  @Test
  void aSecretCannotSlipFromOneRunningBranchToAnother() {
    Function<Engine, ?> slipping =
        engine -> {
          CompletableFuture<SecretVector> slipped = new CompletableFuture<>();
          return engine.<Object>together(
              () -> slipped.complete(product(engine)), () -> slipped.join().plus(1).open());
        };
    assertThatThrownBy(() -> Attack.on(1, slipping))
        .hasMessageContaining("while both were running");
  }

  static Stream<Named<Function<Engine, ?>>> openingsWithinOperations() {
    return Stream.of(
        Named.of("rejected masks", engine -> engine.randomBitwise(SMALL, 1)),
        Named.of("comparison outcomes", engine -> engine.words(2, 3, 1, 2).sort(2, 3)),
        Named.of(
            "ranks",
            engine ->
                engine.sort(
                    SecretBits.of(List.of(engine.constant(SMALL, 1, 0))),
                    List.of(engine.constant(SMALL, 4, 5)))),
        Named.of("masked words", engine -> engine.words(8, 3).toField(FIELD)),
        Named.of("coins", engine -> List.of(product(engine), engine.publicRandom(FIELD, 1))));
  }

  @ParameterizedTest
  @MethodSource("openingsWithinOperations")
  void whatAnOperationOpensForItselfIsCheckedToo(Function<Engine, ?> operation) {
    assertAWrongFirstProductOpensNothing(1, operation);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aWrongShareInAnOpeningGivesNoWrongValue(int threshold) {
    Attack<long[]> attack = Attack.on(threshold, engine -> engine.constant(FIELD, 42).open());
    for (FrameLog.Entry frame : attack.frames(OPEN).subList(0, 2 * threshold)) {
      List<MemoryNetwork.Ending<long[]>> endings = attack.with(frame, EQUIVOCATES).honest();
      assertThat(endings)
          .filteredOn(ending -> ending.failure() == null)
          .allMatch(ending -> ending.value()[0] == 42);
      assertThat(endings)
          .filteredOn(ending -> ending.failure() != null)
          .singleElement()
          .matches(ending -> FailedCheckException.isBehind(ending.failure()));
    }
  }

  @Test
  void aGroupsKeyAndTheNumberOfCoresAreTheSameAtEveryMember() {
    Attack<long[]> attack = Attack.on(1, engine -> engine.publicRandom(FIELD, 1));
    attack
        .with(attack.steps(GROUP_KEYS).get(0), EQUIVOCATES)
        .raisesTheAlarm("different keys or settings")
        .opensNothing();
    // The greeting ends with the cores. Their sign bit is flipped, which counts as one core.
    assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    attack
        .with(new Lie(attack.steps(HELLO).get(0), EQUIVOCATES, 64, 0x80))
        .raisesTheAlarm("different keys or settings");
  }

  @Test
  void aProtocolThatCatchesAFailedCheckGetsNoFurther() {
    assertAWrongFirstProductOpensNothing(
        1,
        engine -> {
          SecretVector x = product(engine);
          for (int tries = 0; tries < 2; tries++) {
            try {
              return x.open();
            } catch (RuntimeException e) {
              assertThat(e).hasMessageContaining("has failed");
            }
          }
          return new long[0];
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void aCheatCannotSteerAProtocolIntoItsCatchClause(int garbling) {
    Attack<Long> attack =
        Attack.on(
            1,
            engine -> {
              try {
                return product(engine).open()[0];
              } catch (ComputationException e) {
                return 0L;
              }
            });
    for (Header.Kind kind : List.of(AGREE, OPEN)) {
      assertThat(attack.with(new Lie(attack.steps(kind).get(0), GARBLES, garbling, 1)).honest())
          .anyMatch(ending -> ending.failure() != null)
          .allMatch(ending -> ending.failure() != null || ending.value() == 42);
    }
  }

  @Test
  void anAlarmOutranksAnAbortAndACheatsWordsAreOnlyQuoted() {
    List<Committee.Member> members = Committee.ofAll(List.of("a", "b", "c", "d"), 1, 0).members();
    Inbox inbox = new Inbox(new Committee(members, 1, 0, true));
    inbox.deliver(1, Header.control(ABORT).frame("c has cheated.".getBytes(UTF_8)));
    assertThat(inbox.failure()).isEqualTo("b has stopped, and says: c has cheated.");
    inbox.deliver(2, Header.control(ALARM).frame(new byte[0]));
    assertThatThrownBy(
            () ->
                new Session(
                    inbox.committee(),
                    new byte[0],
                    (to, frame, length) -> {},
                    inbox,
                    Duration.ZERO))
        .hasMessage("c reports that a check between the privacy peers has failed.")
        .hasCauseInstanceOf(FailedCheckException.class);
  }

  @Test
  void oneMembersFailedCheckIsAnAlarmAtAll() {
    MemoryNetwork.Relay oneWrongShare =
        (from, to, frame) -> {
          if (Header.read(frame).kind() == OPEN && from == 1 && to == 0) {
            frame[Header.BYTES] ^= 1;
          }
          return List.of(frame);
        };
    assertThat(
            Attack.network(1, oneWrongShare)
                .runEach(
                    session -> {
                      SecretVector x =
                          session.run(() -> new SharedBackend(session).constant(FIELD, 2));
                      return session.run(() -> x.plus(x.open()).open());
                    }))
        .allMatch(
            ending -> ending.failure() != null && FailedCheckException.isBehind(ending.failure()));
  }
}
