package org.sepia.local.internal.loopback;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Functions;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.local.LinkedInputPeer;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.Network;
import org.sepia.privacypeer.internal.local.PrivacyPeer;

/** The running members of a local federation, each with a fresh key. */
final class Peers implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int BACKLOG = 1024;

  /** Input peers connect so many at a time, lest handshakes time out waiting for a core. */
  private static final int CONNECTING = 32;

  final Network network;
  final Federation federation;
  final List<PrivacyPeer> privacyPeers = new ArrayList<>();
  final Map<String, LinkedInputPeer> inputPeers = new LinkedHashMap<>();
  private final List<ServerSocketChannel> sockets = new ArrayList<>();

  /** Starts them all, and returns when every link is up. */
  Peers(LocalFederation.Builder plan) {
    List<String> names =
        IntStream.rangeClosed(1, plan.privacyPeers).mapToObj(i -> "privacy-peer-" + i).toList();
    // Loading Bouncy Castle and loading BoringSSL each take a while, so they overlap.
    CompletableFuture<Map<String, Identity>> keys =
        CompletableFuture.supplyAsync(() -> generate(Iterables.concat(names, plan.inputPeers)));
    Network.Settings settings = plan.settings.get();
    network =
        new Network(
            settings.withTimeouts(
                settings.handshake().plus(plan.roundTrip.multipliedBy(3)),
                settings.silence().plus(plan.roundTrip)));
    try {
      Function<String, Identity> identities = Functions.forMap(await(keys));
      List<Member.PrivacyPeer> computing = new ArrayList<>();
      for (String name : names) {
        computing.add(
            new Member.PrivacyPeer(
                name, identities.apply(name).certificate(), bind(plan.roundTrip)));
      }
      List<Member.InputPeer> sharing = new ArrayList<>();
      for (String name : plan.inputPeers) {
        sharing.add(new Member.InputPeer(name, identities.apply(name).certificate()));
      }
      sharing.addAll(plan.guests);
      federation = Federation.of(computing, plan.threshold, sharing);

      for (String name : names) {
        privacyPeers.add(
            new PrivacyPeer(
                PrivacyPeer.Config.of(federation, identities.apply(name), plan.clock), network));
      }
      for (String name : plan.inputPeers) {
        inputPeers.put(name, new LinkedInputPeer(federation, identities.apply(name), network));
      }
      connect();
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private static Map<String, Identity> generate(Iterable<String> names) {
    Map<String, Identity> identities = new LinkedHashMap<>();
    names.forEach(name -> identities.put(name, Identity.generate(name)));
    return identities;
  }

  /**
   * Binds a privacy peer's socket now, since the federation must hold its port before it starts.
   */
  private InetSocketAddress bind(Duration roundTrip) {
    try {
      ServerSocketChannel socket = ServerSocketChannel.open();
      sockets.add(socket);
      socket.bind(new InetSocketAddress(InetAddresses.forString(LOOPBACK), 0), BACKLOG);
      InetSocketAddress address = (InetSocketAddress) socket.getLocalAddress();
      return roundTrip.isZero()
          ? address
          : DelayingRelay.before(address, roundTrip.dividedBy(2), network);
    } catch (IOException e) {
      throw new ComputationException("No port can be opened on " + LOOPBACK + ": " + e, e);
    }
  }

  private void connect() {
    List<CompletableFuture<?>> starts = new ArrayList<>();
    for (int i = 0; i < privacyPeers.size(); i++) {
      starts.add(privacyPeers.get(i).start(sockets.get(i)));
    }
    for (List<LinkedInputPeer> batch : Iterables.partition(inputPeers.values(), CONNECTING)) {
      batch.forEach(peer -> starts.add(peer.start()));
      await(all(starts));
    }
    await(all(starts));
  }

  /** Done when all are, or as soon as one fails. */
  @SuppressWarnings("FutureReturnValueIgnored") // each failure reaches the returned future
  static CompletableFuture<?> all(List<? extends CompletableFuture<?>> futures) {
    CompletableFuture<?> all =
        CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    for (CompletableFuture<?> future : futures) {
      future.whenComplete(
          (value, failure) -> {
            if (failure != null) {
              all.completeExceptionally(failure);
            }
          });
    }
    return all;
  }

  /** Waits for a future, and throws its failure as it is. */
  static <T> T await(CompletableFuture<T> future) {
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

  @Override
  public void close() {
    inputPeers.values().forEach(LinkedInputPeer::close);
    privacyPeers.forEach(PrivacyPeer::close);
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
