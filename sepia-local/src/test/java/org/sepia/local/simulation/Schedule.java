package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNode;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.results.internal.store.Conclusion;

/**
 * One seeded life of a federation: a few windows, faults while they run, then calm and a reckoning.
 */
final class Schedule implements AutoCloseable {
  private static final long FAULTS_FROM = 5_000;
  private static final long FAULTS_UNTIL = 42_000;
  private static final long LONGEST_FAULT = 15_000;
  private static final long END = 140_000;

  /** Which faults there are, and so what may be expected in spite of them. */
  enum Kind {
    /**
     * A quorum and three input peers are spared; anything befalls the rest. Every window has a
     * result.
     */
    CORE_SPARED,
    /**
     * Any privacy peer crashes, even all at once, but they return in time. Every window has a
     * result.
     */
    OUTAGES,
    /**
     * Anything befalls anyone, and an input peer may cheat. Every window has a result or a reason.
     */
    ANYTHING
  }

  /** What a schedule has exercised. */
  record Tally(int results, int failures, int attempts, int faults) {
    Tally plus(Tally other) {
      return new Tally(
          results + other.results,
          failures + other.failures,
          attempts + other.attempts,
          faults + other.faults);
    }
  }

  private final EventQueue time;
  private final Kind kind;
  private final Edition edition;
  private final Editions amended;
  private final Invariants referee;
  private final SimulatedNetwork wires;
  private final Path backups;
  private final List<Host> privacyPeers = new ArrayList<>();
  private final List<Host> inputPeers = new ArrayList<>();
  private final Set<Host> spared = new HashSet<>();
  private final Set<Host> dead = new HashSet<>();
  private final String victim;
  private int faults;

  /** Whether cheats withhold their shares from the privacy peer after the victim. */
  private boolean withholding;

  private boolean victimFailsAfterVerdict;

  Schedule(long seed, Path backups) {
    this.backups = backups;
    time = new EventQueue(seed);
    kind = time.oneOf(List.of(Kind.values()));
    edition = time.oneOf(SimulatedEditions.FEDERATIONS);
    Editions editions = SimulatedEditions.editions(edition, false);
    amended = SimulatedEditions.editions(edition, true);
    referee = new Invariants(editions, amended);
    wires = new SimulatedNetwork(time, this::tap);
    victim = time.oneOf(edition.privacyPeers());
    Committees committees = new Committees(time, wires, this::began);
    withholding = seed % 4 == 1;
    for (String name : edition.privacyPeers()) {
      Host host =
          new Host(
              name,
              time,
              wires,
              editions,
              (self, environment) ->
                  new PrivacyNode(
                      environment, self.database, self.state, committees.at(self), false));
      privacyPeers.forEach(other -> wires.lay(host, other));
      privacyPeers.add(host);
    }
    for (String name : edition.inputPeers()) {
      Host host = new Host(name, time, wires, editions, this::inputNode);
      privacyPeers.forEach(other -> wires.lay(host, other));
      inputPeers.add(host);
    }
    if (kind == Kind.CORE_SPARED) {
      spare(privacyPeers, edition.quorum());
      spare(inputPeers, 3);
    } else if (kind == Kind.OUTAGES) {
      spared.addAll(inputPeers);
    } else if (time.chance(0.3)) {
      referee.cheats.add(time.oneOf(edition.inputPeers()));
    }
    time.tell(
        kind
            + " with "
            + edition.privacyPeers()
            + ", sparing "
            + spared.stream().map(host -> host.name).sorted().toList()
            + ", cheats "
            + referee.cheats);
  }

  private void began(Assignment assignment) {
    referee.began(assignment);
    for (Host host : privacyPeers) {
      if (victimFailsAfterVerdict && host.name.equals(victim)) {
        host.failing = assignment.ledger().verdict() != null;
      }
    }
  }

  /**
   * With no faults but these: a cheat keeps a privacy peer from verifying, which must then relieve
   * another.
   */
  Tally runWithACheatAgainstTheSpare() {
    spared.addAll(hosts());
    referee.cheats.clear();
    referee.cheats.add("a");
    withholding = true;
    victimFailsAfterVerdict = true;
    hosts().forEach(host -> host.editions = amended);
    hosts().forEach(Host::start);
    time.runUntil(END);
    return reckon();
  }

  boolean hasOneSpare() {
    return privacyPeers.size() == edition.quorum() + 1 && edition.members().threshold() == 1;
  }

  private Node inputNode(Host host, NodeEnvironment environment) {
    Map<String, String> approvals = new HashMap<>();
    edition.jobs().forEach(job -> approvals.put(job.name(), job.approval()));
    Feed feed =
        batch ->
            spared.contains(host) || time.chance(0.5)
                ? Optional.of(SimulatedEditions.reading(host.name, batch))
                : Optional.empty();
    return new InputNode(
        environment,
        new InputJournal(host.database, host.state),
        () -> approvals,
        Map.of("flows", feed),
        conclusion -> referee.concluded(host.name, conclusion));
  }

  private void spare(List<Host> hosts, int count) {
    List<Host> rest = new ArrayList<>(hosts);
    for (int i = 0; i < count; i++) {
      spared.add(rest.remove(time.luck.nextInt(rest.size())));
    }
  }

  /** A cheat gives one privacy peer shares of another sharing, and perhaps the next none. */
  private PeerMessage tap(Host from, Host to, PeerMessage message) {
    referee.sent(from, to, message);
    List<String> names = edition.privacyPeers();
    if (message instanceof PeerMessage.Submission submission
        && withholding
        && referee.cheats.contains(from.name)
        && to.name.equals(names.get((names.indexOf(victim) + 1) % names.size()))) {
      return new PeerMessage.Submission(submission.batch(), submission.id(), new byte[0]);
    }
    if (message instanceof PeerMessage.Submission submission
        && referee.cheats.contains(from.name)
        && to.name.equals(victim)) {
      Batch batch = referee.batchOf(message);
      JobTerms job = batch.jobs().get(1);
      byte[] other =
          job.layout()
              .share(SimulatedEditions.reading(from.name, batch).shared(job))
              .get(batch.edition().privacyPeers().indexOf(to.name));
      byte[] shares = submission.shares().clone();
      System.arraycopy(other, 0, shares, batch.offset(job, to.name), other.length);
      return new PeerMessage.Submission(batch.id(), submission.id(), shares);
    }
    return message;
  }

  Tally run() {
    hosts().forEach(Host::start);
    for (Host host : hosts()) {
      // An edition for the second window on, which only in the worst case some install too late.
      time.after(
          time.luck.nextLong(kind == Kind.ANYTHING && time.chance(0.3) ? FAULTS_UNTIL : 9000),
          () -> {
            time.tell(host.name + " installs the new edition");
            host.editions = amended;
          });
    }
    wires.weather(time.oneOf(List.of(20L, 200L, 800L)), time.oneOf(List.of(0.0, 0.02)));
    for (int i = time.luck.nextInt(14); i >= 0; i--) {
      // Half of them just after a window's end or deadline, when there is most to disturb.
      long at =
          time.chance(0.5)
              ? time.luck.nextLong(FAULTS_FROM, FAULTS_UNTIL)
              : 5000 * time.luck.nextLong(2, 8) + time.luck.nextLong(1200);
      time.after(at, this::strike);
    }
    time.runUntil(END);
    return reckon();
  }

  private void strike() {
    List<Host> targets =
        (time.chance(0.7) ? privacyPeers.stream() : hosts().stream())
            .filter(host -> !spared.contains(host) && !dead.contains(host))
            .toList();
    if (targets.isEmpty()) {
      return;
    }
    faults++;
    Host host = time.oneOf(targets);
    long millis = 1 + time.luck.nextLong(time.chance(0.5) ? 1000 : LONGEST_FAULT);
    switch (kind == Kind.OUTAGES ? time.luck.nextInt(2) : time.luck.nextInt(13)) {
      case 0 -> crash(host, millis);
      case 1 ->
          targets.stream().filter(unused -> time.chance(0.6)).forEach(each -> crash(each, millis));
      case 2, 3 ->
          neighbours(host).stream()
              .filter(unused -> time.chance(0.5))
              .forEach(other -> wires.cut(host, other, millis));
      case 4 -> neighbours(host).forEach(other -> wires.cut(host, other, millis));
      case 5 -> host.pause(millis);
      case 6 -> {
        host.fillDisk(true);
        time.after(millis, () -> host.fillDisk(false));
      }
      case 7 -> {
        host.backUp(backups);
        time.after(
            millis / 2,
            () -> {
              referee.restored.add(host.name);
              host.restore(backups);
              crash(host, 1 + millis / 2);
            });
      }
      case 8 -> {
        dead.add(host);
        host.crash();
      }
      case 9 -> {
        time.tell(host.name + " starts failing");
        host.failing = true;
      }
      case 10 ->
          wires.cut(
              host,
              time.oneOf(privacyPeers.stream().filter(other -> !other.equals(host)).toList()),
              privacyPeers.contains(host) ? END : millis);
      case 11 -> {
        if (privacyPeers.contains(host)) {
          host.fillDisk(true);
        }
      }
      default -> {
        if (kind == Kind.ANYTHING) {
          time.tell("a storm begins");
          wires.weather(6000, 0.2);
          time.after(millis, () -> wires.weather(200, 0));
        }
      }
    }
  }

  private void crash(Host host, long millis) {
    host.crash();
    time.after(
        millis,
        () -> {
          if (!dead.contains(host)) {
            host.start();
          }
        });
  }

  private List<Host> neighbours(Host host) {
    return (privacyPeers.contains(host) ? hosts() : privacyPeers)
        .stream().filter(other -> !other.equals(host)).toList();
  }

  private List<Host> hosts() {
    return Stream.concat(privacyPeers.stream(), inputPeers.stream()).toList();
  }

  private Tally reckon() {
    referee.checkRosters();
    int results = 0;
    int failures = 0;
    for (Batch batch : amended.ending(EventQueue.ORIGIN, EventQueue.ORIGIN.plusMillis(END))) {
      for (Host host : inputPeers.stream().filter(Host::isUp).toList()) {
        for (JobTerms job : batch.jobs()) {
          Conclusion conclusion = referee.conclusion(host.name, batch, job);
          assertThat(conclusion).as("how the %s ended for %s", batch, host.name).isNotNull();
          if (conclusion instanceof Conclusion.Failed failed) {
            assertThat(mustSucceed(batch))
                .as("the %s failed for %s: %s", batch, host.name, failed.reason())
                .isFalse();
            assertThat(failed.reason())
                .as("a reason that names somebody")
                .containsPattern("p\\d|: [a-e]\\b");
            failures++;
          } else {
            results++;
          }
        }
      }
    }
    hosts().stream()
        .filter(Host::isUp)
        .forEach(
            host ->
                assertThat(new ShareFiles(host.state).bytes())
                    .as("shares left at %s", host.name)
                    .isZero());
    return new Tally(results, failures, referee.attempts, faults);
  }

  /**
   * There are two ways to lose a window although a quorum stayed up: an input peer is lost having
   * reached only some of it, and then so is a privacy peer on which the roster relied; or the
   * quorum has no more than t of those that verified the inputs.
   */
  private boolean mustSucceed(Batch batch) {
    List<String> core =
        privacyPeers.stream().filter(spared::contains).map(host -> host.name).toList();
    boolean halfDelivered =
        inputPeers.stream()
            .anyMatch(
                host ->
                    (dead.contains(host) || referee.restored.contains(host.name))
                        && referee.roster(batch).containsKey(host.name)
                        && !referee.receivers(batch, host.name).containsAll(core));
    Set<String> checkers = referee.checkers(batch);
    boolean unchecked =
        !checkers.isEmpty()
            && core.stream().filter(checkers::contains).count() <= edition.members().threshold();
    return kind == Kind.OUTAGES || (kind == Kind.CORE_SPARED && !halfDelivered && !unchecked);
  }

  String story() {
    return time.story();
  }

  @Override
  public void close() throws IOException {
    for (Host host : hosts()) {
      host.close();
    }
  }
}
