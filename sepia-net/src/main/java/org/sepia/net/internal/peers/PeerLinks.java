package org.sepia.net.internal.peers;

import static java.util.Objects.requireNonNull;

import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.link.Admission;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.PendingConnections;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.message.MessageListener;
import org.sepia.net.internal.message.MessageSender;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.MessageBodies;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;

/** Keeps a daemon linked with the other members, and carries its messages. */
@SuppressWarnings("FutureReturnValueIgnored") // each outcome is handled in a callback
public final class PeerLinks implements MessageSender, AutoCloseable {
  /** How long a connection may take to finish TLS and the introductions. */
  public static final Duration HANDSHAKE = Duration.ofSeconds(10);

  static final int MAX_STRANGERS = 256;
  static final int MAX_STRANGERS_PER_ADDRESS = 32;

  private static final Duration SWEEP = Duration.ofMillis(50);
  private static final int SWEEPS_PER_INTRODUCTION = 200;

  private final Network network;
  private final Admission admission;
  private final Endpoint endpoint;
  private final Member self;
  private final Clock clock;
  private final Executor loop;
  private final MessageListener messageListener;
  private final SessionListener sessions;
  private final ProposalService proposals;
  private final Link.Listener listener = new Listener();
  private final Map<String, RemotePeer> remotePeers = new ConcurrentHashMap<>();
  private final Map<Link, ActiveLink> activeLinks = new ConcurrentHashMap<>();
  private final Map<String, Redial> redials = new HashMap<>();
  private volatile List<String> toDial = List.of();
  private volatile @Nullable Future<?> sweeping;
  private volatile boolean closed;
  private long sweeps;

  /**
   * An exchange that does nothing yet.
   *
   * @param loop runs the calls to the listener in order, on another thread than the caller's
   * @throws IllegalArgumentException if no edition has a member of this name
   */
  public PeerLinks(
      Network network,
      String name,
      List<Identity> identities,
      Editions editions,
      Clock clock,
      Executor loop,
      MessageListener messageListener,
      SessionListener sessions) {
    Membership trust = new Membership(editions, clock.instant());
    this.network = network;
    this.admission =
        new Admission(name, identities, trust, clock, network.settings().silence(), false);
    this.endpoint = new Endpoint(network, admission);
    this.self = admission.self();
    this.clock = clock;
    this.loop = loop;
    this.messageListener = messageListener;
    this.sessions = sessions;
    this.proposals = new ProposalService(network.workers());
    follow(editions);
  }

  /** The member it speaks for. */
  public Member self() {
    return self;
  }

  /** Whom it trusts just now. */
  public Membership trust() {
    return admission.trust();
  }

  /** Starts dialling and, if given a bound socket, accepting. It takes charge of the socket. */
  public void start(@Nullable ServerSocketChannel socket) {
    if (socket != null) {
      endpoint.listen(
          socket, listener, new PendingConnections(MAX_STRANGERS, MAX_STRANGERS_PER_ADDRESS));
    }
    sweeping =
        network
            .loops()
            .scheduleWithFixedDelay(this::sweep, 0, SWEEP.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Has a privacy peer take proposed editions from members, and hand them out. */
  public void serve(ProposalHolder holder) {
    proposals.serve(holder);
  }

  /** Has a privacy peer tell each linked member what has changed in the notices for it. */
  public void notifyMembers(Function<String, List<EditionNotice>> notices) {
    activeLinks.values().stream()
        .filter(active -> !active.isProbe())
        .forEach(active -> active.notify(notices.apply(active.link.peer().name())));
  }

  /** Brings trust up to date with the editions and the time, and cuts off whoever has lost it. */
  public void follow(Editions editions) {
    boolean changed = !editions.all().equals(trust().editions().all());
    Membership trust = new Membership(editions, clock.instant());
    admission.follow(trust);
    toDial =
        trust.everybody().stream()
            .filter(member -> Admission.dials(self, member))
            .map(Member::name)
            .toList();
    for (ActiveLink active : activeLinks.values()) {
      if (!trust.includes(active.link.peer())) {
        active.link.close(
            "%s no longer accepts the certificate of %s, which %s has revoked or replaced."
                .formatted(self.name(), active.link.peer().name(), trust.current()));
      } else if (changed) {
        active.introduce(true);
      }
    }
  }

  @Override
  public void send(String member, PeerMessage message) {
    remotePeer(member).send(message);
  }

  /** How things stand with each member that this one should have a link with, by name. */
  public List<LinkState> links() {
    Membership trust = trust();
    List<LinkState> states = new ArrayList<>();
    for (Member member : trust.everybody()) {
      String name = member.name();
      boolean outward = Admission.dials(self, member);
      if (outward || Admission.dials(member, self)) {
        String waiting =
            outward
                ? name + " is being dialled."
                : name + " has not dialled in; its operator can see why with 'sepia doctor'.";
        states.add(remotePeer(name).state(member, trust.editions(), waiting));
      }
    }
    return states;
  }

  /** How many incoming connections were turned away. */
  public long refusals() {
    return admission.refusals();
  }

  private RemotePeer remotePeer(String name) {
    return remotePeers.computeIfAbsent(
        name, unused -> new RemotePeer(name, clock, loop, messageListener));
  }

  private void sweep() {
    remotePeers.values().forEach(remotePeer -> remotePeer.refill(SWEEP));
    for (String name : toDial) {
      Redial redial = redials.computeIfAbsent(name, unused -> new Redial());
      if (!closed && redial.isDue(SWEEP, remotePeer(name).active() != null)) {
        dial(name, redial);
      }
    }
    if (++sweeps % SWEEPS_PER_INTRODUCTION == 0) {
      activeLinks.values().forEach(active -> active.introduce(false));
    }
  }

  private void dial(String name, Redial redial) {
    List<Route> routes = Route.all(admission, name);
    if (routes.isEmpty()) {
      redials.remove(name); // revoked a moment ago
      return;
    }
    Route route = routes.get(redial.route(routes.size()));
    route
        .dial(endpoint, network.workers(), listener)
        .whenComplete(
            (link, failure) ->
                redial
                    .ended(failure == null ? null : route.explain(failure), routes.size())
                    .filter(reason -> !closed)
                    .ifPresent(remotePeer(name)::unreachable));
  }

  /** Says goodbye on every link. It waits for them to close, so not for an event loop to call. */
  @Override
  public void close() {
    closed = true;
    Future<?> task = sweeping;
    if (task != null) {
      task.cancel(false);
    }
    activeLinks.keySet().forEach(link -> link.close(self.name() + " has shut down."));
    endpoint.close();
  }

  private final class Listener implements Link.Listener {
    @Override
    public void opened(Link link) {
      String name = link.peer().name();
      RemotePeer remotePeer = remotePeer(name);
      ActiveLink active = new ActiveLink(link, admission, clock);
      if (!remotePeer.admit(active)) {
        link.close("%s is over its quota at %s; try again shortly.".formatted(name, self.name()));
        return;
      }
      activeLinks.put(link, active);
      if (!active.isProbe()) {
        String replacement =
            "%s has a new connection to %s; if that keeps happening, two hosts use one key."
                .formatted(name, self.name());
        ActiveLink old;
        synchronized (remotePeer.opening) {
          old = remotePeer.active();
          if (carriesSessions(active)) {
            sessions.opened(link);
          }
          if (!activeLinks.containsKey(link)) {
            return; // the sessions would not have it
          }
          remotePeer.link(active, replacement);
        }
        if (old != null) {
          old.link.close(replacement);
        }
      }
      active.tellTerms();
    }

    private boolean carriesSessions(ActiveLink active) {
      return self instanceof Member.PrivacyPeer
          && active.link.peer() instanceof Member.PrivacyPeer
          && !active.isProbe();
    }

    @Override
    public void received(Link link, WireMessage message) {
      ActiveLink active = requireNonNull(activeLinks.get(link));
      if (message instanceof WireMessage.Introduction introduction) {
        remotePeer(link.peer().name()).charge(1);
        active.heard(introduction);
      } else if (carriesSessions(active)) {
        sessions.received(link, (WireMessage.OfSession) message);
      } else {
        throw new WireException("sent a session's message on a probe");
      }
    }

    @Override
    public @Nullable Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement) {
      ActiveLink active = requireNonNull(activeLinks.get(link));
      String name = link.peer().name();
      RemotePeer remotePeer = remotePeer(name);
      if (!(announcement instanceof WireMessage.Envelope envelope)) {
        remotePeer.charge(1 + announcement.size() / ReceiveQuota.TERMS_BYTES);
        return announcement instanceof WireMessage.AboutProposals about
            ? proposals.announced(active, remotePeer, about.kind())
            : active.announced((WireMessage.Terms) announcement);
      } else if (active.isProbe()) {
        throw new WireException("sent a message on a probe");
      }
      remotePeer.charge(1);
      Optional<String> objection =
          EnvelopeCheck.objection(envelope, name, self.name(), trust().editions());
      if (objection.isPresent()) {
        remotePeer.send(new PeerMessage.Refusal(envelope.batch(), false, objection.get()));
        return null;
      } else if (envelope.kind() == MessageKind.SUBMISSION) {
        AtomicInteger offset = new AtomicInteger();
        return shares ->
            remotePeer.deliver(
                active,
                new PeerMessage.Submission(
                    envelope.batch(),
                    envelope.id(),
                    envelope.size(),
                    offset.getAndAdd(shares.length),
                    shares),
                shares.length);
      }
      return body -> remotePeer.deliver(active, MessageBodies.open(envelope, body), body.length);
    }

    @Override
    public void closed(Link link, String sentence) {
      ActiveLink active = activeLinks.remove(link);
      if (active != null) {
        remotePeer(link.peer().name()).unlink(active, sentence);
        if (carriesSessions(active)) {
          sessions.closed(link, sentence);
        }
      }
    }
  }
}
