package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.internal.engine.Header.Kind.BROADCAST;
import static org.sepia.internal.engine.Header.Kind.OPEN;
import static org.sepia.internal.engine.Header.Kind.REPAIR;
import static org.sepia.internal.engine.Lie.Manner.ALTERS;
import static org.sepia.internal.engine.Lie.Manner.EQUIVOCATES;
import static org.sepia.internal.engine.Lie.Manner.WITHHOLDS;

import com.google.common.collect.Iterables;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.field.Packing;
import org.sepia.internal.window.AdmittedInputs;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.RepairStore;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** The decoding and repair of submissions, with privacy peers and input peers that cheat. */
class AdmissionTest {
  private static final Field FIELD = Field.holding(1L << 30);
  private static final List<String> ROSTER = List.of("a", "b", "c");
  private static final Map<String, Long> VALUES = Map.of("a", 1L, "b", 20L, "c", 300L);

  /** Shares a value as an element and as words, and opens the two totals. */
  private static final class Totals implements Protocol<long[]> {
    @Override
    public String name() {
      return "totals";
    }

    @Override
    public String description() {
      return "Adds up one value in two ways.";
    }

    /** Every element is allowed, so that a cheat's two decodings are both within the bounds. */
    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(FIELD, 1, FIELD.modulus() - 1), Column.words(1, 511));
    }

    @Override
    public List<long[]> share(Job job, Input input) {
      return List.of(input.values(), input.values());
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      return new long[] {
        inputs.sum(0).open()[0], Arrays.stream(inputs.words(1, 0, 1).open()).sum()
      };
    }

    @Override
    public long[] read(Job job, List<String> inputPeers, long[] opened) {
      return opened;
    }
  }

  /** What each privacy peer has on its disk. */
  private static final class Window {
    final Layout layout;
    final List<Map<String, StoredShares>> disks = new ArrayList<>();

    Window(int peers, int threshold, boolean active) {
      Job job = Job.of(3, Bounds.vector(1, 511)).withMinInputs(2).withClipping(false);
      layout =
          new Layout(
              new Totals(), job.withPrivacyPeers(peers, threshold).withActiveSecurity(active));
      IntStream.range(0, peers).forEach(peer -> disks.add(new HashMap<>()));
      VALUES.forEach(
          (name, value) -> {
            List<byte[]> shares = layout.share(Input.vector(value));
            IntStream.range(0, peers)
                .forEach(peer -> disks.get(peer).put(name, StoredShares.of(shares.get(peer))));
          });
    }

    byte[] bytes(int peer, String name) {
      return disks.get(peer).get(name).read(0, layout.size(peer + 1)).clone();
    }

    long element(int peer, String name) {
      long[] element = new long[1];
      assertThat(Packing.unpack(FIELD, bytes(peer, name), 0, element, 0, 1)).isTrue();
      return element[0];
    }

    void addToElement(int peer, String name, long amount) {
      byte[] bytes = bytes(peer, name);
      long sum = Math.floorMod(element(peer, name) + amount, FIELD.modulus());
      ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).putInt((int) sum);
      disks.get(peer).put(name, StoredShares.of(bytes));
    }

    void spoilWords(int peer, String name) {
      byte[] bytes = bytes(peer, name);
      bytes[bytes.length - 1] ^= 1;
      disks.get(peer).put(name, StoredShares.of(bytes));
    }

    Map<String, StoredShares> disk(Session session) {
      return disks.get(session.committee().point(session.committee().self()) - 1);
    }

    AdmittedInputs admit(Session session) {
      return new WindowRun(layout, session).admit(ROSTER, disk(session), RepairStore.IN_MEMORY);
    }

    <T> List<T> among(Function<Session, T> member, int... points) {
      return new MemoryNetwork(
              points,
              layout.job().threshold(),
              layout.job().isActive(),
              Duration.ofMinutes(1),
              new FrameLog())
          .run(member)
          .values();
    }

    /** Admits among the first 3t + 1, who store what they are handed back, as a daemon does. */
    AdmittedInputs admitAndStore() {
      List<AdmittedInputs> all =
          among(this::admit, IntStream.rangeClosed(1, 3 * layout.job().threshold() + 1).toArray());
      IntStream.range(0, all.size())
          .forEach(peer -> disks.set(peer, new HashMap<>(all.get(peer).shares())));
      assertThat(
              all.stream()
                  .map(each -> List.of(each.shares().keySet(), each.disqualified(), each.absent()))
                  .distinct())
          .hasSize(1);
      return all.get(0);
    }

    long[] compute(Session session, Collection<String> accepted, int verified) {
      Set<String> names =
          IntStream.rangeClosed(1, verified)
              .mapToObj(x -> "privacy-peer-" + x)
              .collect(Collectors.toSet());
      WindowRun run = new WindowRun(layout, session);
      return run.compute(
              run.restore(List.copyOf(accepted), names, disk(session), RepairStore.IN_MEMORY),
              Map.of())
          .opened()
          .toArray();
    }

    long[] totals(AdmittedInputs admission, int... points) {
      return among(session -> compute(session, admission.shares().keySet(), points.length), points)
          .get(0);
    }
  }

  /** The first privacy peer holds a seed in place of words, and gets words back. */
  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void alteredBytesOrAClaimOfNeverHavingReceivedItLeaveNobodyOut(int cheat) {
    Window window = new Window(4, 1, true);
    window.addToElement(cheat, "a", 1);
    window.spoilWords(cheat, "b");
    window.disks.get(cheat).remove("c");
    AdmittedInputs admission = window.admitAndStore();
    assertThat(admission.shares().keySet()).containsExactlyElementsOf(ROSTER);
    for (int peer = 0; peer < 4; peer++) {
      boolean repaired = peer == cheat;
      assertThat(window.disks.get(peer).values())
          .allMatch(shares -> shares.areRepaired() == repaired);
    }
    assertThat(window.totals(admission, 1, 2, 3, 4)).containsExactly(321, 321);
  }

  @Test
  void norDoTwoCheatsOfSeven() {
    Window window = new Window(7, 2, true);
    ROSTER.forEach(name -> window.addToElement(0, name, 1));
    window.spoilWords(1, "a");
    window.addToElement(1, "b", 7);
    window.disks.get(1).remove("c");
    assertThat(window.totals(window.admitAndStore(), 1, 2, 3, 4, 5, 6, 7))
        .containsExactly(321, 321);
  }

  @Test
  void anInputPeerThatMissedAnHonestMemberIsAbsentAndNeverAtFault() {
    Window window = new Window(4, 1, true);
    window.disks.get(1).remove("b");
    window.addToElement(2, "b", 1);
    AdmittedInputs admission = window.admitAndStore();
    assertThat(admission.absent()).containsExactly("b");
    assertThat(admission.disqualified()).isEmpty();
    assertThat(window.totals(admission, 1, 2, 3, 4)).containsExactly(301, 301);
  }

  /** Three members agree on the elements and three on the words, but not the same three. */
  @Test
  void oneSetOfMembersMustAgreeInEveryField() {
    Window window = new Window(4, 1, true);
    window.addToElement(1, "b", 1);
    window.spoilWords(2, "b");
    AdmittedInputs admission = window.admitAndStore();
    assertThat(admission.disqualified())
        .isEqualTo(Map.of("b", "its shares do not lie on one polynomial"));
    assertThat(window.totals(admission, 1, 2, 3, 4)).containsExactly(301, 301);
  }

  /**
   * The input peer b gives the members at 1, 2 and 3 the values 0, 0 and 2 more than it should. The
   * cheat at 4 sides with the first two, and in a second attempt with the first and the third,
   * whose line z - 1 makes the secret 1 less. The spare at 5 was given a share on that line.
   */
  @Test
  void aCheatCannotHaveTwoDecodingsAcrossARetry() {
    Window window = new Window(5, 1, true);
    window.addToElement(2, "b", 2);
    window.addToElement(4, "b", 4);
    List<Map<String, StoredShares>> received =
        window.disks.stream().<Map<String, StoredShares>>map(HashMap::new).toList();
    AdmittedInputs admission = window.admitAndStore();
    assertThat(window.totals(admission, 1, 2, 3, 4)).containsExactly(321, 321);
    assertThat(window.totals(admission, 1, 3, 4, 5)).containsExactly(321, 321);

    window.addToElement(3, "b", 3);
    assertThatThrownBy(() -> window.totals(admission, 1, 3, 4, 5))
        .hasCauseInstanceOf(FailedCheckException.class);
    assertThatThrownBy(() -> window.totals(admission, 1, 2, 3, 4))
        .hasCauseInstanceOf(FailedCheckException.class);

    // The attack itself, on members that have forgotten their repaired shares and decode again.
    Collections.copy(window.disks, received);
    window.addToElement(3, "b", 3);
    assertThat(window.totals(window.admitAndStore(), 1, 2, 3, 4)).containsExactly(320, 321);
  }

  @Test
  void aCommitteeWithTooFewVerifiedMembersIsRefused() {
    Window window = new Window(6, 1, true);
    assertThatThrownBy(
            () -> window.among(session -> window.compute(session, ROSTER, 4), 3, 4, 5, 6))
        .hasMessageContaining(
            "A repair needs 3 privacy peers with verified shares, and there are 2.");
  }

  @ParameterizedTest
  @CsvSource({"4,1", "7,2"})
  void aPassiveCommitteeRepairsItsNewcomersToo(int peers, int t) {
    Window window = new Window(peers, t, false);
    window.disks.subList(2 * t + 1, peers).forEach(Map::clear);
    int[] points = IntStream.rangeClosed(t + 1, peers).toArray();
    assertThat(window.among(session -> window.compute(session, ROSTER, 2 * t + 1), points))
        .allSatisfy(totals -> assertThat(totals).containsExactly(321, 321));
  }

  private static Attack<AdmittedInputs> whileTheLastLacksAShare() {
    Window window = new Window(4, 1, true);
    window.disks.get(3).remove("b");
    return new Attack<>(1, window::admit);
  }

  @Test
  void aWrongRepairIsAnAlarmAndNotTheInputPeersFault() {
    Attack<AdmittedInputs> attack = whileTheLastLacksAShare();
    assertThat(attack.steps(REPAIR)).hasSize(2);
    attack
        .steps(REPAIR)
        .forEach(step -> attack.with(step, ALTERS).raisesTheAlarm("accepted or repaired"));
    Window window = new Window(5, 1, true);
    Attack<long[]> later = new Attack<>(1, session -> window.compute(session, ROSTER, 3));
    later
        .steps(REPAIR)
        .forEach(step -> later.with(step, ALTERS).raisesTheAlarm("accepted or repaired"));
  }

  /** A cheat that knew the coins could send a wrong repair that they miss. */
  @Test
  void coinsWaitUntilEveryRepairHasArrived() {
    Attack<AdmittedInputs> attack = whileTheLastLacksAShare();
    FrameLog.Entry last = Iterables.getLast(attack.steps(REPAIR));
    assertThat(attack.with(last, WITHHOLDS).adversary().honestSent(OPEN))
        .isNotEmpty()
        .allMatch(share -> share.place().step() < last.place().step());
  }

  /** Or honest members would differ on the verdict, and on whom to repair. */
  @Test
  void everyMemberIsShownTheSamePoints() {
    Attack<AdmittedInputs> attack = new Attack<>(1, new Window(4, 1, true)::admit);
    for (FrameLog.Entry step : attack.steps(BROADCAST).subList(0, 3)) {
      attack.with(step, EQUIVOCATES).raisesTheAlarm("some were shown different numbers");
    }
  }

  /** Its share of the mask, beside the masked points, would give away its share of the fold. */
  @Test
  void aMemberShowsNothingForASubmissionThatItLacks() {
    Window window = new Window(4, 1, true);
    window.disks.get(3).clear();
    List<byte[]> shown = new CopyOnWriteArrayList<>();
    MemoryNetwork.Relay listener =
        (from, to, frame) -> {
          if (from == 3 && to == 0 && Header.read(frame).kind() == BROADCAST) {
            shown.add(Arrays.copyOfRange(frame, Header.BYTES, frame.length));
          }
          return List.of(frame);
        };
    assertThat(Attack.network(1, listener).run(window::admit).values().get(3).shares()).hasSize(3);
    assertThat(shown.subList(0, 3)).allSatisfy(body -> assertThat(body).containsOnly(0));
  }
}
