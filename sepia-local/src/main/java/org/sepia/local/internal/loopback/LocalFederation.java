package org.sepia.local.internal.loopback;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Functions;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.daemon.AnswerDocument;
import org.sepia.inputpeer.internal.daemon.Asker;
import org.sepia.inputpeer.internal.daemon.InputNode;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.privacypeer.internal.daemon.AssignmentExecutor;
import org.sepia.privacypeer.internal.daemon.MeshExecutor;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.analysis.History;

/**
 * The deployed peers in one process: with fresh keys, with journals and shares in memory, and over
 * mutual TLS on 127.0.0.1. One process holds all the shares, so it is for trying and measuring, and
 * keeps nothing private from its owner.
 *
 * <p>The privacy peers are named {@code privacy-peer-1} and so on. Nothing is retried: the first
 * failure of any peer is thrown as a {@link ComputationException}, then and by every later call.
 */
@SuppressWarnings("FutureReturnValueIgnored") // ticks report their own failures
public final class LocalFederation implements AutoCloseable {
  private static final int BACKLOG = 256;

  /** Input peers connect so many at a time, within a listener's quota for one address. */
  private static final int CONNECTING = 16;

  /**
   * Who takes part, and in what.
   *
   * @param viewers the input peers that keep a {@link #history}
   * @param start when the first window begins
   * @param jobs all over one data source, for this many privacy peers and this threshold
   * @param roundTrip every connection is delayed by half of it each way, at no cost in bandwidth
   */
  public record Plan(
      String name,
      int privacyPeers,
      int threshold,
      List<String> inputPeers,
      Set<String> viewers,
      Instant start,
      Timing timing,
      List<JobTerms> jobs,
      Duration roundTrip) {}

  /**
   * How a job ended in a window.
   *
   * @param members the value that each input peer read, if the job has private outputs
   */
  public record Results(Outcome outcome, Map<String, Object> members) {}

  private final Network network;
  private final LocalClock clock;
  private final Set<String> viewers;
  private final Edition edition;
  private final ExecutorService sharing =
      Executors.newFixedThreadPool(
          Runtime.getRuntime().availableProcessors(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-sharing-%d").build());
  private final List<ServerSocketChannel> sockets = new ArrayList<>();
  private final Map<String, LocalPeer> peers = new LinkedHashMap<>();
  private final Map<String, InputJournal> journals = new HashMap<>();
  private final List<Mesh> meshes = new ArrayList<>();
  private final List<CompletableFuture<?>> awaited = new ArrayList<>();
  private final AtomicLong computations = new AtomicLong();
  private final Map<BatchId, LocalWindow> windows = new ConcurrentHashMap<>();
  private final Map<String, InputNode> inputNodes = new HashMap<>();
  private final Function<String, Identity> identities;
  private @Nullable ComputationException failure;
  private Instant next;

  /** Makes the keys, starts the peers, and returns when all are connected. */
  public static LocalFederation start(Plan plan) {
    return new LocalFederation(plan, UnaryOperator.identity());
  }

  LocalFederation(Plan plan, UnaryOperator<Network.Settings> links) {
    List<String> names =
        IntStream.rangeClosed(1, plan.privacyPeers()).mapToObj(i -> "privacy-peer-" + i).toList();
    // Loading Bouncy Castle, SQLite and BoringSSL each takes a while, so they overlap.
    CompletableFuture<Map<String, Identity>> keys =
        CompletableFuture.supplyAsync(
            () -> Maps.toMap(Iterables.concat(names, plan.inputPeers()), Identity::generate),
            sharing);
    sharing.execute(() -> Database.inMemory().close());
    Network.Settings usual = Network.Settings.defaults();
    network =
        new Network(
            links.apply(
                usual.withTimeouts(
                    usual.handshake().plus(plan.roundTrip().multipliedBy(3)),
                    usual.silence().plus(plan.roundTrip()))));
    clock = new LocalClock(plan.start(), plan.roundTrip());
    next = plan.start();
    viewers = plan.viewers();
    try {
      identities = Functions.forMap(await(keys));
      List<Member.PrivacyPeer> computing = new ArrayList<>();
      for (String name : names) {
        computing.add(
            new Member.PrivacyPeer(name, identities.apply(name).certificate(), bind(plan)));
      }
      Federation members =
          Federation.of(
              computing,
              plan.threshold(),
              plan.inputPeers().stream()
                  .map(name -> new Member.InputPeer(name, identities.apply(name).certificate()))
                  .toList());
      int format =
          plan.jobs().isEmpty() ? CoreLimits.LATEST_FORMAT : plan.jobs().get(0).job().format();
      edition =
          new Edition(
              format,
              plan.jobs().stream().anyMatch(terms -> terms.job().isActive()),
              plan.name(),
              1,
              plan.start(),
              plan.timing(),
              null,
              members,
              Map.of(),
              plan.jobs());
      connect();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Binds a privacy peer's socket now, since the edition must hold its port before it starts. */
  private InetSocketAddress bind(Plan plan) {
    try {
      ServerSocketChannel socket = ServerSocketChannel.open();
      sockets.add(socket);
      socket.bind(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), BACKLOG);
      InetSocketAddress address = (InetSocketAddress) socket.getLocalAddress();
      return plan.roundTrip().isZero()
          ? address
          : DelayingRelay.before(address, plan.roundTrip().dividedBy(2), network);
    } catch (IOException e) {
      throw new ComputationException("No port can be opened on 127.0.0.1: " + e, e);
    }
  }

  private void connect() {
    LocalPeer.Shared shared =
        new LocalPeer.Shared(
            network, new Editions(List.of(edition)), clock.withZone(ZoneOffset.UTC), this::fail);
    List<CompletableFuture<?>> starts = new ArrayList<>();
    for (String name : edition.privacyPeers()) {
      LocalPeer peer = privacyPeer(name, identities.apply(name), shared);
      starts.add(peer.start(sockets.get(peers.size())));
      peers.put(name, peer);
    }
    for (String name : edition.inputPeers()) {
      LocalPeer peer = inputPeer(name, identities.apply(name), shared);
      peers.put(name, peer);
      starts.add(peer.start(null));
      if (starts.size() >= CONNECTING) {
        await(starts.remove(0));
      }
    }
    starts.forEach(this::await);
    long tick = clock.tick().toMillis();
    network.loops().scheduleWithFixedDelay(this::tick, tick, tick, TimeUnit.MILLISECONDS);
  }

  private LocalPeer privacyPeer(String name, Identity identity, LocalPeer.Shared shared) {
    Mesh mesh = new Mesh(name);
    meshes.add(mesh);
    AssignmentExecutor executor = new MeshExecutor(mesh, network.workers());
    AssignmentExecutor watched =
        (assignment, done) ->
            executor.start(
                assignment,
                product -> {
                  product.failures().values().forEach(why -> fail(new ComputationException(why)));
                  done.accept(product);
                });
    return new LocalPeer(
        name,
        identity,
        shared,
        mesh,
        network.workers(),
        (world, unused) -> new PrivacyNode(world, Database.inMemory(), null, watched, false));
  }

  private LocalPeer inputPeer(String name, Identity identity, LocalPeer.Shared shared) {
    Map<String, String> approved =
        edition.jobs().stream().collect(Collectors.toMap(JobTerms::name, JobTerms::approval));
    Feed feed =
        new Feed() {
          @Override
          public Optional<Reading> read(Batch batch) {
            return Optional.ofNullable(windows.get(batch.id())).flatMap(w -> w.reading(name));
          }

          @Override
          public void failed(Throwable cause) {
            fail(new ComputationException(Failures.describe(name, cause), cause));
          }
        };
    return new LocalPeer(
        name,
        identity,
        shared,
        SessionListener.NONE,
        sharing,
        (world, shares) -> {
          InputJournal journal = InputJournal.inMemory(shares, viewers.contains(name));
          journals.put(name, journal);
          InputNode node =
              new InputNode(
                  world,
                  journal,
                  // Without its approval, a member that is absent abstains at once.
                  () ->
                      windows.values().stream().allMatch(w -> w.reading(name).isPresent())
                          ? approved
                          : Map.of(),
                  Maps.toMap(edition.data(), data -> feed),
                  conclusion -> {
                    LocalWindow window = windows.get(conclusion.batch().id());
                    if (window != null) {
                      window.accept(name, conclusion);
                    }
                  });
          inputNodes.put(name, node);
          return node;
        });
  }

  private void tick() {
    peers.values().forEach(LocalPeer::tick);
  }

  public Edition edition() {
    return edition;
  }

  /**
   * Ends the next window, and returns the result of each job that is then due, once every input
   * peer has it.
   *
   * @param readings by input peer; the others abstain
   */
  public Map<String, Results> compute(Map<String, Reading> readings) {
    Batch batch = new Batch(edition, edition.data().get(0), next);
    next = batch.end();
    for (Batch due : Iterables.concat(List.of(batch), periodsEnding(next))) {
      windows.put(due.id(), new LocalWindow(due, readings));
    }
    clock.advanceTo(next);
    tick();
    try {
      Map<String, Results> results = new TreeMap<>();
      windows.values().forEach(window -> results.putAll(await(window.results())));
      return results;
    } finally {
      windows.clear();
    }
  }

  private List<Batch> periodsEnding(Instant end) {
    return new Editions(List.of(edition))
        .ending(end.minusSeconds(1), end).stream()
            .filter(batch -> batch.kind() == JobGroup.Kind.PERIOD)
            .toList();
  }

  /**
   * Has an input peer ask about the windows so far, and returns what {@code sepia ask --json}
   * prints.
   */
  public JsonNode ask(String asker, String job, Set<Key> keys) {
    // A question covers the windows whose deadline has passed.
    Instant start = next.plus(edition.timing().deadline());
    Batch question = new Batch(edition, JobGroup.ofQuestions(job, asker), start);
    clock.advanceTo(question.due());
    InputJournal journal = requireNonNull(journals.get(asker));
    LocalPeer peer = requireNonNull(peers.get(asker));
    await(
        peer.ask(
            () -> {
              Asker.journal(
                  journal,
                  question,
                  Input.events(Maps.toMap(keys, key -> 1L)),
                  NeverShare.NONE,
                  Set.of(),
                  identities.apply(asker),
                  clock.instant());
              requireNonNull(inputNodes.get(asker)).rereadJournal();
              return question;
            }));
    while (true) {
      tick();
      QuestionLog.Own own =
          await(peer.ask(() -> journal.questions().own(job, start).orElseThrow()));
      if (own.answer() != null) {
        return AnswerDocument.of(own);
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  /**
   * Runs a function at each member of a committee, on a fresh session, and returns their values in
   * order. A passive committee is all the privacy peers, and an active one the first 3t + 1.
   */
  public <T> List<T> onEachMember(boolean active, Function<Session, T> work) {
    int threshold = edition.members().threshold();
    int size = active ? Threshold.activeCommittee(threshold) : meshes.size();
    List<Committee.Member> members =
        Committee.ofAll(edition.privacyPeers(), threshold, 0).members().subList(0, size);
    HashCode context = Hashing.sha256().hashLong(computations.incrementAndGet());
    List<CompletableFuture<T>> values = new ArrayList<>();
    for (Mesh mesh : meshes.subList(0, size)) {
      Committee committee = new Committee(members, threshold, values.size(), active);
      values.add(
          CompletableFuture.supplyAsync(
              () -> mesh.run(new Inbox(committee), context, work), network.workers()));
    }
    return values.stream().map(this::await).toList();
  }

  /** What a viewer has kept of the windows so far. */
  public History history(String inputPeer) {
    InputJournal journal = requireNonNull(journals.get(inputPeer));
    return await(requireNonNull(peers.get(inputPeer)).ask(() -> journal.history().load(inputPeer)));
  }

  /** What everything so far has cost the busiest privacy peer. Any thread may ask. */
  public Cost cost() {
    return meshes.stream().map(Mesh::cost).reduce(Cost.NONE, Cost::max);
  }

  private synchronized void fail(ComputationException cause) {
    ComputationException first = Objects.requireNonNullElse(failure, cause);
    failure = first;
    awaited.forEach(future -> future.completeExceptionally(first));
  }

  /** Waits for a future, or for the first failure of any peer. */
  @CanIgnoreReturnValue
  private <T> T await(CompletableFuture<T> future) {
    synchronized (this) {
      if (failure != null) {
        throw failure;
      }
      awaited.removeIf(CompletableFuture::isDone);
      awaited.add(future);
    }
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ComputationException("The run was interrupted.", e);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  /** Stops every peer and ends their threads. A window that is under way fails. */
  @Override
  public void close() {
    fail(new ComputationException("The local federation was closed."));
    sharing.shutdownNow();
    Lists.reverse(List.copyOf(peers.values())).forEach(LocalPeer::close);
    network.close();
    for (ServerSocketChannel socket : sockets) {
      try {
        socket.close(); // those that no privacy peer got as far as taking over
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
