package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.TreeMultiset;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.QuestionSignature;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.federation.internal.member.Identity;
import org.sepia.inputpeer.internal.daemon.Asker;
import org.sepia.inputpeer.internal.daemon.InputNode;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.DataSetup;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.ArchiveLoader;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.internal.window.Pad;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;

/**
 * One seeded life of a federation with a periodic job, questions and a replay, in which any peer
 * may crash or be cut off, and the asker d works with a privacy peer to use up others' quotas.
 */
final class SpanSchedule implements AutoCloseable {
  private static final List<String> INPUT_PEERS = List.of("a", "b", "c", "d");
  private static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3", "p4");
  private static final Map<String, Identity> KEYS =
      Maps.toMap(Iterables.concat(PRIVACY_PEERS, INPUT_PEERS), Identity::generate);
  private static final int QUOTA = 2;
  private static final int REPLAYED = 3;
  private static final long FAULTS_UNTIL = 60_000;
  private static final long END = 190_000;
  private static final Instant PAST = EventQueue.ORIGIN.minus(Duration.ofDays(1));
  private static final Key SCANNER = Key.of(63);

  private static final String JOBS =
      """
      [jobs]
      slow = {protocol = "correlate", data = "alerts", key-kinds = ["integer"], key-bits = 6, max-events = 8, every = "20s", over = "40s"}
      seen = {protocol = "ask", data = "alerts", key-kinds = ["integer"], key-bits = 6, max-events = 8, over = "30s", per-day = %s}
      total = {protocol = "sum", length = 4, max-value = 9, every = "1h", replay-from = %s, replay-until = %s, replay-at = %s, replay-pace = "9s"}
      """
          .formatted(
              QUOTA,
              PAST,
              PAST.plus(Duration.ofHours(REPLAYED)),
              EventQueue.ORIGIN.plusSeconds(10));

  /**
   * The second takes effect within a period and within the replay, and the third ends the
   * federation.
   */
  private static final Editions EDITIONS =
      new Editions(List.of(edition(1, 0, JOBS), edition(2, 30, JOBS), edition(3, 70, "")));

  /** What a schedule has exercised, by the kind of batch. */
  final Multiset<String> tally = TreeMultiset.create();

  private final EventQueue time;
  private final SimulatedNetwork wires;
  private final Path folder;
  private final Map<String, Host> hosts = new TreeMap<>();
  private final Map<String, Database> kept = new TreeMap<>();
  private final Map<BatchId, Map<String, UUID>> rosters = new HashMap<>();
  private final Map<List<Object>, UUID> submissions = new HashMap<>();
  private final Map<String, UUID> pads = new HashMap<>();
  private final SetMultimap<List<String>, Instant> answered = HashMultimap.create();
  private final Map<Batch, Set<Key>> questions = new LinkedHashMap<>();

  static Edition edition(int number, int second, String jobs) {
    StringBuilder text =
        new StringBuilder(
            "format = 2\nname = 'spans'\nedition = %s\neffective = %s\nwindow = '10s'\ndeadline = '5s'\nkeep-shares = '70s'\n%s"
                .formatted(number, EventQueue.ORIGIN.plusSeconds(second), jobs));
    KEYS.forEach(
        (name, identity) -> {
          boolean computes = PRIVACY_PEERS.contains(name);
          text.append(
              "[%s-peers.%s]\norganisation = '%<s'\n"
                  .formatted(computes ? "privacy" : "input", name));
          text.append(computes ? "address = '%s.example'\n".formatted(name) : "");
          text.append("certificate = '''\n").append(pem(identity)).append("'''\n");
        });
    return FederationFile.parse("edition " + number, text.toString());
  }

  private static String pem(Identity identity) {
    try {
      return "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
          .formatted(Base64.getEncoder().encodeToString(identity.certificate().getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  SpanSchedule(long seed, Path folder) throws IOException, BadInputException {
    this.folder = folder;
    time = new EventQueue(seed);
    wires = new SimulatedNetwork(time, this::tap);
    Committees committees = new Committees(time, wires, this::began);
    for (String name : KEYS.keySet()) {
      Host host =
          new Host(
              name,
              time,
              wires,
              EDITIONS,
              PRIVACY_PEERS.contains(name)
                  ? (self, environment) ->
                      new PrivacyNode(
                          environment, self.database, self.state, committees.at(self), false)
                  : this::inputNode);
      PRIVACY_PEERS.stream()
          .filter(hosts::containsKey)
          .forEach(other -> wires.lay(host, hosts.get(other)));
      hosts.put(name, host);
    }
    for (String name : INPUT_PEERS) {
      kept.put(name, Database.inMemory());
      loadArchive(name);
    }
  }

  private LookBack lookBack(String name) {
    return LookBack.in(() -> kept.get(name), () -> LookBack.Policy.NONE);
  }

  /** Each input peer has a position to itself, with the number of the hour from 1. */
  private void loadArchive(String name) throws IOException, BadInputException {
    PeerFile file =
        PeerFile.read(
            Files.writeString(
                folder.resolve("peer.toml"), "format = 1\nname = 'a'\nrole = 'input-peer'\n"));
    Edition edition = EDITIONS.all().get(0);
    JobGroup replay =
        edition.groups().stream()
            .filter(group -> group.kind() == JobGroup.Kind.REPLAY)
            .findAny()
            .orElseThrow();
    for (int hour = 0; hour < REPLAYED; hour++) {
      int[] values = new int[INPUT_PEERS.size()];
      values[INPUT_PEERS.indexOf(name)] = hour + 1;
      Path counts = Files.writeString(folder.resolve("counts"), Ints.join("\n", values));
      var unused =
          ArchiveLoader.replay(
                  lookBack(name),
                  edition,
                  replay,
                  replay.jobs().get(0),
                  new DataSetup(file, "total"),
                  TableOptions.DEFAULT)
              .loadAt(PAST.plus(Duration.ofHours(hour)), counts);
    }
  }

  /** A key for each member and window, and the scanner at one member in each window. */
  private static Set<Key> seen(String member, Instant window) {
    int peer = INPUT_PEERS.indexOf(member);
    long number = Duration.between(EventQueue.ORIGIN, window).toSeconds() / 10;
    Key own = Key.of(4 * Math.max(0, number) + peer);
    return number < 0 ? Set.of() : number % 4 == peer ? Set.of(own, SCANNER) : Set.of(own);
  }

  private static long sightings(Key key, List<String> members, Instant since, Instant until) {
    return members.stream()
        .filter(
            member ->
                Stream.iterate(since, until::isAfter, start -> start.plusSeconds(10))
                    .anyMatch(start -> seen(member, start).contains(key)))
        .count();
  }

  private Node inputNode(Host host, NodeEnvironment environment) {
    Map<String, String> approvals =
        EDITIONS.all().get(0).jobs().stream()
            .collect(Collectors.toMap(JobTerms::name, JobTerms::approval));
    Feed feed =
        batch -> {
          Input keys = Input.events(Maps.toMap(seen(host.name, batch.start()), key -> 1L));
          return Optional.of(Reading.of(Map.of("slow", keys, "seen", keys)));
        };
    LookBack.Policy partial = new LookBack.Policy(NeverShare.NONE, Set.of("total"), Long.MAX_VALUE);
    return new InputNode(
        environment,
        journal(host),
        () -> approvals,
        Map.of("alerts", feed),
        LookBack.in(() -> kept.get(host.name), () -> partial),
        this::concluded);
  }

  private static InputJournal journal(Host host) {
    return new InputJournal(host.database, host.state);
  }

  /** Whatever the edition. */
  private static BatchId span(BatchId id) {
    return new BatchId(id.start(), id.data(), HashCode.fromInt(0));
  }

  private PeerMessage tap(Host from, Host to, PeerMessage message) {
    if (message instanceof PeerMessage.Submission submission) {
      Batch batch = EDITIONS.find(message.batch()).orElseThrow();
      assertThat(
              submissions.computeIfAbsent(
                  List.of(from.name, span(batch.id())), unused -> submission.id()))
          .as("the one sharing of the %s", batch)
          .isEqualTo(submission.id());
      for (Pad pad : journal(from).pads().of(submission.id()).values()) {
        assertThat(pads.computeIfAbsent(Arrays.toString(pad.seed()), unused -> submission.id()))
            .as("the one use of a pad")
            .isEqualTo(submission.id());
      }
      batch
          .asker()
          .filter(asker -> !asker.equals(from.name))
          .ifPresent(asker -> answered.put(List.of(from.name, asker), batch.start()));
      answered
          .asMap()
          .forEach(
              (pair, times) ->
                  assertThat(times)
                      .as("answers of and to %s", pair)
                      .hasSizeLessThanOrEqualTo(QUOTA));
    }
    return message;
  }

  private void began(Assignment assignment) {
    Map<String, UUID> roster = assignment.ledger().roster();
    assertThat(rosters.computeIfAbsent(span(assignment.batch().id()), unused -> roster))
        .as("the one roster of the %s", assignment.batch())
        .isEqualTo(roster)
        .doesNotContainValue(SubmissionId.VETO);
  }

  private void concluded(Conclusion conclusion) {
    Batch batch = conclusion.batch();
    assertThat(batch.asker()).as("a question that reaches the outputs").isEmpty();
    if (!(conclusion instanceof Conclusion.Computed computed)) {
      return;
    }
    tally.add(batch.kind().name());
    List<String> inputs = computed.outcome().inputs();
    if (computed.result().value() instanceof Correlate.Revealed revealed) {
      long peers =
          sightings(SCANNER, inputs, batch.span().lowerEndpoint(), batch.span().upperEndpoint());
      assertThat(revealed.events())
          .allMatch(event -> event.key().equals(SCANNER) && event.peers() <= peers);
      if (!computed.outcome().clipped()) {
        assertThat(revealed.events())
            .extracting(event -> (long) event.peers())
            .isEqualTo(peers < 3 ? List.of() : List.of(peers));
        tally.add("scanner", revealed.events().size());
      }
    } else {
      long value = Duration.between(PAST, batch.start()).toHours() + 1;
      assertThat(computed.result().value())
          .isEqualTo(
              new Sum.Totals(
                  INPUT_PEERS.stream().map(name -> inputs.contains(name) ? value : 0).toList(),
                  null));
    }
  }

  private Batch question(String asker) {
    Instant start = EventQueue.ORIGIN.plusSeconds(time.millis() / 1000 - 2);
    return new Batch(EDITIONS.at(start).orElseThrow(), JobGroup.ofQuestions("seen", asker), start);
  }

  /** As the command does it, and then the node starts on that journal. */
  private void ask(String asker) {
    Batch question = question(asker);
    Set<Key> keys =
        Stream.concat(Stream.of(SCANNER), time.luck.longs(2, 0, 24).mapToObj(Key::of))
            .collect(Collectors.toSet());
    Host host = hosts.get(asker);
    try {
      Asker.journal(
          journal(host),
          question,
          Input.events(Maps.toMap(keys, key -> 1L)),
          NeverShare.NONE,
          Set.of(),
          KEYS.get(asker),
          question.end());
      questions.put(question, keys);
      time.tell(asker + " asks");
      host.crash();
      host.start();
    } catch (IllegalArgumentException refusal) {
      tally.add("refused");
    }
  }

  /** A privacy peer passes on a question of d's to one member alone. */
  private void drain(String member) {
    Batch question = question("d");
    time.tell("d calls on " + member + " alone");
    hosts
        .get(member)
        .call(
            0,
            node ->
                node.received(
                    "p1",
                    new PeerMessage.Call(
                        question.id(), QuestionSignature.sign(question, KEYS.get("d")))));
  }

  private void strike() {
    Host host = time.oneOf(List.copyOf(hosts.values()));
    long millis = 1 + time.luck.nextLong(time.chance(0.5) ? 1000 : 15_000);
    switch (time.luck.nextInt(4)) {
      case 0 -> host.pause(millis);
      case 1 ->
          PRIVACY_PEERS.stream()
              .filter(other -> !other.equals(host.name))
              .forEach(other -> wires.cut(host, hosts.get(other), millis));
      case 2 -> {
        if (PRIVACY_PEERS.contains(host.name)) {
          host.backUp(folder);
          time.after(
              millis,
              () -> {
                host.restore(folder);
                time.after(500, host::start);
              });
        }
      }
      default ->
          hosts.values().stream()
              .filter(each -> each.equals(host) || time.chance(0.2))
              .forEach(
                  each -> {
                    each.crash();
                    time.after(millis, each::start);
                  });
    }
  }

  void run() {
    hosts.values().forEach(Host::start);
    wires.weather(time.oneOf(List.of(20L, 200L)), time.oneOf(List.of(0.0, 0.02)));
    for (int i = time.luck.nextInt(8); i > 0; i--) {
      time.after(time.luck.nextLong(5000, FAULTS_UNTIL), this::strike);
    }
    for (int i = 0; i < 6; i++) {
      time.after(
          time.luck.nextLong(25_000, FAULTS_UNTIL), () -> ask(time.oneOf(List.of("a", "d"))));
    }
    for (int i = time.luck.nextInt(4); i > 0; i--) {
      time.after(time.luck.nextLong(12_000, 40_000), () -> drain("b"));
    }
    time.runUntil(END);
    questions.forEach(this::checkAnswer);
    hosts
        .values()
        .forEach(
            host ->
                assertThat(new ShareFiles(host.state).bytes())
                    .as("shares left at %s", host.name)
                    .isZero());
  }

  private void checkAnswer(Batch question, Set<Key> keys) {
    String ending =
        journal(hosts.get(question.asker().orElseThrow()))
            .questions()
            .own("seen", question.start())
            .orElseThrow()
            .answer();
    assertThat(ending).as("how the %s ended", question).isNotNull();
    JsonNode answer = Json.parse(ending);
    if (answer.has("reason")) {
      tally.add(answer.get("reason").asText().contains("is void") ? "void" : "unanswered");
      return;
    }
    tally.add("QUESTION");
    List<String> members = answer.get("inputs").valueStream().map(JsonNode::asText).toList();
    Map<Key, Long> given =
        answer
            .get("answers")
            .valueStream()
            .collect(
                Collectors.toMap(
                    row -> Key.parse(row.get("key").asText()), row -> row.get("peers").asLong()));
    assertThat(keys).containsAll(given.keySet());
    Instant since = question.span().lowerEndpoint();
    for (Key key : keys) {
      long least =
          answer.get("incomplete").asBoolean()
              ? 0
              : sightings(key, members, since, question.start().minusSeconds(15));
      assertThat(given.getOrDefault(key, 0L))
          .as("%s in the %s", key, question)
          .isBetween(least, sightings(key, members, since, question.end()));
    }
  }

  String story() {
    return time.story();
  }

  @Override
  public void close() throws IOException {
    for (Host host : hosts.values()) {
      host.close();
    }
    kept.values().forEach(Database::close);
  }
}
