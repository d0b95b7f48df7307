package org.sepia.daemon.internal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.testfederation.PeerFolders;

/** A node that does only what a test tells it to. */
public final class StubNode implements Node {
  final Map<String, Object> status = new ConcurrentHashMap<>();
  final List<String> problems = new CopyOnWriteArrayList<>();
  final AtomicInteger ticks = new AtomicInteger();
  volatile boolean closed;
  NodeEnvironment environment;
  Daemon daemon;

  @CanIgnoreReturnValue
  public static StubNode start(PeerFolders folders, String name) throws IOException {
    return start(folders, name, Clock.systemUTC());
  }

  /** Runs one in a daemon, until the folders are closed. */
  @CanIgnoreReturnValue
  public static StubNode start(PeerFolders folders, String name, Clock clock) throws IOException {
    folders.release(name);
    StubNode node = new StubNode();
    node.daemon =
        Daemon.start(
            folders.peer(name),
            clock,
            SessionListener.NONE,
            environment -> {
              node.environment = environment;
              return node;
            });
    folders.closeLater(node.daemon);
    return node;
  }

  @Override
  public void tick() {
    ticks.incrementAndGet();
  }

  @Override
  public Map<String, Object> status() {
    return status;
  }

  @Override
  public List<String> problems() {
    return problems;
  }

  @Override
  public void linked(String member) {}

  @Override
  public void unlinked(String member, String sentence) {}

  @Override
  public void received(String member, PeerMessage message) {}

  @Override
  public void close() {
    closed = true;
  }
}
