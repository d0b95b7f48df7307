package org.sepia.benchmarks.sampling;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What should be sampled, going by each segment's place in its stream and not by its arrival. */
final class ExactTracker {
  enum Verdict {
    WANTED,
    UNWANTED,
    /** A repeat of a wanted segment. As in the thesis, neither decision is an error. */
    EITHER
  }

  private static final class Direction {
    final Set<Integer> offsets = new HashSet<>();
    int reached;
  }

  private final long limit;
  private final Map<Integer, Direction> clients = new HashMap<>();
  private final Map<Integer, Direction> servers = new HashMap<>();

  ExactTracker(long limit) {
    this.limit = limit;
  }

  Verdict judge(Sent sent) {
    Direction client = clients.computeIfAbsent(sent.flow(), flow -> new Direction());
    Direction server = servers.computeIfAbsent(sent.flow(), flow -> new Direction());
    Direction own = sent.fromClient() ? client : server;
    Direction other = sent.fromClient() ? server : client;
    // A request's place does not depend on its answer, even when it is sent again.
    boolean request = sent.fromClient() && sent.length() > 0;
    long place = sent.offset() + (request ? 0L : other.reached);
    own.reached = Math.max(own.reached, sent.offset() + sent.length());
    if (place >= limit) {
      return Verdict.UNWANTED;
    }
    return sent.length() == 0 || own.offsets.add(sent.offset()) ? Verdict.WANTED : Verdict.EITHER;
  }
}
