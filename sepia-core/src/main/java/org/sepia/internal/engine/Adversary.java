package org.sepia.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;

/**
 * For tests: up to t members of an active committee that lie, in one run. They run the honest code,
 * and their frames are changed on the way.
 *
 * <p>It also holds back every abort and alarm, as a slow network could, and shows only that the
 * sender has gone. So each honest member goes on until its own checks stop it.
 */
public final class Adversary implements MemoryNetwork.Relay {
  private static final Set<Header.Kind> ENDINGS =
      EnumSet.of(Header.Kind.FINISHED, Header.Kind.ABORT, Header.Kind.ALARM);
  private static final Set<Header.Kind> RESHARINGS =
      EnumSet.of(Header.Kind.MULTIPLY, Header.Kind.RESHARE);
  private static final Field DRAWS = Field.holding(1 << 30);

  private final Set<Integer> cheats;
  private final List<Lie> lies;
  private final FrameLog log = new FrameLog();
  private final Set<Lie> told = new LinkedHashSet<>();
  private final Set<Lie> believed = new HashSet<>();

  /** For each member, its latest step on the session's first lane, which waits for all others. */
  private final Map<Integer, FrameLog.Place> onRoot = new HashMap<>();

  /** The first wrong value that an honest member got, and where the first lane then was. */
  private final List<FrameLog.Place> firstBadValue = new ArrayList<>();

  Adversary(Set<Integer> cheats, List<Lie> lies) {
    this.cheats = Set.copyOf(cheats);
    this.lies = List.copyOf(lies);
  }

  /**
   * t cheats, of which one or more lie at frames of an honest run. Consecutive seeds take each kind
   * of step in turn, and then each manner.
   */
  public static Adversary seeded(long seed, FrameLog honest, int threshold) {
    KeyStream random = KeyStream.keyedBy(Hashing.sha256().hashLong(seed));
    List<FrameLog.Entry> frames = targets(honest);
    List<Header.Kind> kinds =
        frames.stream().map(frame -> frame.place().kind()).distinct().sorted().toList();
    Header.Kind kind = kinds.get(Math.floorMod(seed, kinds.size()));
    Lie.Manner[] manners = Lie.Manner.values();
    Lie.Manner manner = manners[Math.floorMod(Math.floorDiv(seed, kinds.size()), manners.length)];
    Lie first = lie(random, frames, frame -> frame.place().kind() == kind, manner);
    List<Lie> lies = new ArrayList<>(List.of(first));
    Set<Integer> cheats = new HashSet<>(Set.of(first.frame().sender()));
    while (cheats.size() < threshold) {
      Lie next =
          lie(
              random,
              frames,
              frame ->
                  !cheats.contains(frame.sender())
                      && frame.sender() != first.frame().receiver()
                      && !frame.place().equals(first.frame().place()),
              manners[draw(random, manners.length)]);
      cheats.add(next.frame().sender());
      if (draw(random, 2) == 0) {
        lies.add(next);
      }
    }
    return new Adversary(cheats, lies);
  }

  /** Forks aside, an empty frame only says how far its sender has come. */
  private static List<FrameLog.Entry> targets(FrameLog honest) {
    return honest.entries().stream()
        .filter(frame -> frame.hasBody() || frame.place().kind() == Header.Kind.FORK)
        .toList();
  }

  private static Lie lie(
      KeyStream random,
      List<FrameLog.Entry> frames,
      Predicate<FrameLog.Entry> wanted,
      Lie.Manner manner) {
    List<FrameLog.Entry> some = frames.stream().filter(wanted).toList();
    return new Lie(
        some.get(draw(random, some.size())), manner, draw(random, 1 << 20), draw(random, 1 << 30));
  }

  private static int draw(KeyStream random, int bound) {
    return (int) (random.elements(DRAWS, 1)[0] % bound);
  }

  /** Their places in the committee. */
  public Set<Integer> cheats() {
    return cheats;
  }

  @Override
  public synchronized List<byte[]> pass(int sender, int receiver, byte[] frame) {
    FrameLog.Entry entry = log.add(sender, receiver, frame);
    FrameLog.Place place = entry.place();
    if (place.kind() == Header.Kind.GROUP_KEYS
        || place.lane() == onRoot.getOrDefault(sender, place).lane()) {
      onRoot.put(sender, place);
    }
    List<byte[]> frames = ENDINGS.contains(place.kind()) ? gone() : List.of(frame);
    for (Lie lie : lies) {
      boolean onItsLink = sender == lie.frame().sender() && receiver == lie.frame().receiver();
      boolean here = place.equals(lie.frame().place());
      if (onItsLink && lie.manner() == Lie.Manner.WITHHOLDS && (here || told.contains(lie))) {
        told.add(lie);
        return gone();
      } else if (onItsLink && here && lie.manner() == Lie.Manner.GARBLES) {
        told.add(lie);
        frames = lie.garble(frame);
      } else if (here && entry.hasBody()) {
        shift(lie, entry, frame);
      }
    }
    return frames;
  }

  private void shift(Lie lie, FrameLog.Entry entry, byte[] frame) {
    boolean isResharing = RESHARINGS.contains(entry.place().kind());
    if (lie.shifts(entry.sender(), entry.receiver())) {
      lie.shift(frame);
      told.add(lie);
      if (isResharing
          && !cheats.contains(entry.receiver())
          && told.size() == 1
          && firstBadValue.isEmpty()) {
        firstBadValue.addAll(List.of(entry.place(), requireNonNull(onRoot.get(entry.sender()))));
      }
    } else if (isResharing
        && lie.manner() == Lie.Manner.ALTERS_AND_BELIEVES
        && entry.receiver() == lie.frame().sender()
        && believed.add(lie)) {
      lie.shift(frame); // any one of the parts that the cheat adds to its own
    }
  }

  private static List<byte[]> gone() {
    return List.of(Header.control(Header.Kind.FINISHED).frame(new byte[0]));
  }

  /** Whether an honest member sent a share of an opening after one was given a wrong value. */
  public synchronized boolean sawOpeningAfterBadValue() {
    return firstBadValue.stream()
        .anyMatch(
            bad ->
                honestSent(Header.Kind.OPEN).stream()
                    .anyMatch(
                        frame ->
                            frame.place().lane() == bad.lane()
                                && frame.place().step() > bad.step()));
  }

  List<FrameLog.Entry> honestSent(Header.Kind kind) {
    return log.entries().stream()
        .filter(frame -> frame.place().kind() == kind && !cheats.contains(frame.sender()))
        .toList();
  }

  /** The kinds of step at which a lie was told. The run may have ended before some were reached. */
  public synchronized Set<String> kindsHit() {
    return told.stream()
        .map(lie -> lie.frame().place().kind().name().toLowerCase(Locale.ROOT))
        .collect(Collectors.toSet());
  }

  @Override
  public String toString() {
    return "cheats " + cheats + " with " + lies;
  }
}
