package org.sepia.inputpeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.net.internal.wire.WindowId;
import org.sepia.net.internal.wire.WireException;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An input peer of a local run: one link to each privacy peer, and no journal. */
public final class LinkedInputPeer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LinkedInputPeer.class);

  private final Federation federation;
  private final Network network;
  private final Endpoint endpoint;
  private final List<String> privacyPeers;
  private final Map<String, Link> links = new ConcurrentHashMap<>();
  private final Map<String, String> losses = new ConcurrentHashMap<>();
  private final Map<WindowId, Tally> awaited = new ConcurrentHashMap<>();

  /** An input peer on a shared network, which does nothing until it is started. */
  public LinkedInputPeer(Federation federation, Identity identity, Network network) {
    checkRole(federation, identity);
    this.federation = federation;
    this.network = network;
    this.endpoint = new Endpoint(network, federation, identity);
    this.privacyPeers = federation.privacyPeers().stream().map(Member::name).toList();
  }

  private static void checkRole(Federation federation, Identity identity) {
    Member self = Endpoint.memberOf(federation, identity);
    checkArgument(self instanceof Member.InputPeer, "%s is not an input peer.", self.name());
  }

  /** Dials every privacy peer. The future fails with a {@link ComputationException}. */
  public CompletableFuture<?> start() {
    Link.Listener listener = new Answers();
    return CompletableFuture.allOf(
        federation.privacyPeers().stream()
            .map(peer -> endpoint.dial(peer, listener))
            .toArray(CompletableFuture<?>[]::new));
  }

  public String name() {
    return endpoint.self().name();
  }

  /**
   * Shares an input for one window of a job, and returns when the shares have left.
   *
   * @return the result, once t + 1 privacy peers have reported the same one
   */
  public <R> CompletableFuture<Result<R>> submit(
      Protocol<R> protocol, Job job, Instant window, Input input) {
    federation.check(job);
    Layout layout = new Layout(protocol, job);
    WindowId id = new WindowId(layout.digest(), window);
    List<byte[]> shares = layout.share(input);
    Tally tally = new Tally(privacyPeers, federation.threshold());
    checkArgument(
        awaited.putIfAbsent(id, tally) == null, "%s has already submitted to %s.", name(), id);
    CompletableFuture<Result<R>> result = new CompletableFuture<>();
    var unused =
        tally
            .decision()
            .whenComplete(
                (agreed, failure) -> {
                  awaited.remove(id);
                  deliver(result, protocol, job, agreed, failure);
                });

    Message.Submit submit = new Message.Submit(id, UUID.randomUUID(), layout.size());
    List<CompletableFuture<?>> writes = new ArrayList<>();
    for (int i = 0; i < privacyPeers.size(); i++) {
      String peer = privacyPeers.get(i);
      Link link = links.get(peer);
      if (link != null) {
        writes.add(link.send(submit, shares.get(i)));
      } else {
        tally.fail(peer, losses.getOrDefault(peer, name() + " is not connected to " + peer + "."));
      }
    }
    writes.forEach(CompletableFuture::join);
    return result;
  }

  /** Leaves the event loop, where neither the protocol's code nor the caller's may run. */
  private <R> void deliver(
      CompletableFuture<Result<R>> result,
      Protocol<R> protocol,
      Job job,
      Tally.Candidate agreed,
      @Nullable Throwable failure) {
    Runnable read =
        () -> {
          try {
            if (failure != null) {
              result.completeExceptionally(failure);
            } else {
              result.complete(Outcomes.decode(agreed.outcome).read(protocol, job, agreed.cost()));
            }
          } catch (WireException e) {
            result.completeExceptionally(
                new ComputationException("The privacy peers " + e.getMessage() + ".", e));
          } catch (RuntimeException | Error e) {
            result.completeExceptionally(new ComputationException(Failures.describe(name(), e), e));
          }
        };
    network.workers().execute(read);
  }

  @Override
  public void close() {
    privacyPeers.forEach(peer -> lose(peer, name() + " was stopped."));
    endpoint.close();
  }

  /** In this order, so that a submission made meanwhile either misses the link or is told. */
  private void lose(String peer, String sentence) {
    losses.putIfAbsent(peer, sentence);
    links.remove(peer);
    awaited.values().forEach(tally -> tally.fail(peer, sentence));
  }

  private final class Answers implements Link.Listener {
    @Override
    public void opened(Link link) {
      links.put(link.peer().name(), link);
    }

    @Override
    public void received(Link link, Message message) {
      if (message instanceof Message.Refused refused) {
        fail(link, refused.window(), refused.sentence());
      } else if (message instanceof Message.Failed failed) {
        fail(link, failed.window(), failed.sentence());
      } else if (message instanceof Message.Accepted accepted) {
        LOG.debug("{} holds the submission of {} to {}.", link.peer(), name(), accepted.window());
      }
    }

    private void fail(Link link, WindowId window, String sentence) {
      Tally tally = awaited.get(window);
      if (tally != null) {
        tally.fail(link.peer().name(), sentence);
      }
    }

    @Override
    public @Nullable Consumer<byte[]> announced(Link link, Message.Announcement announcement) {
      Message.Report report = (Message.Report) announcement;
      String peer = link.peer().name();
      Tally tally = awaited.get(report.window());
      return tally != null && tally.awaits(peer)
          ? outcome -> tally.report(peer, outcome, report.cost())
          : null;
    }

    @Override
    public void closed(Link link, String sentence) {
      lose(link.peer().name(), sentence);
    }
  }
}
