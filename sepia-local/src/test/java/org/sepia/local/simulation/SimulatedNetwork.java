package org.sepia.local.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.net.internal.message.PeerMessage;

/**
 * The network. Messages are delayed, overtaken, repeated and lost, and each end of a broken link
 * finds out in its own time.
 */
final class SimulatedNetwork {
  /** Sees each message as it is sent, and says what travels in its place. */
  interface Tap {
    PeerMessage sent(Host from, Host to, PeerMessage message);
  }

  private static final class Connection {
    boolean alive = true;
  }

  private final EventQueue time;
  private final Tap tap;
  private final Map<String, Host> hosts = new TreeMap<>();
  private final List<List<Host>> pairs = new ArrayList<>();

  /** By the pair (here, there): the connection that the first believes it has. */
  private final Map<List<Host>, Connection> ends = new HashMap<>();

  private final List<Set<Host>> cuts = new ArrayList<>();
  private final Set<List<Host>> dialling = new HashSet<>();
  private long worstDelay = 20;
  private double problems;

  SimulatedNetwork(EventQueue time, Tap tap) {
    this.time = time;
    this.tap = tap;
  }

  void lay(Host a, Host b) {
    hosts.put(a.name, a);
    hosts.put(b.name, b);
    pairs.add(List.of(a, b));
  }

  /** Sets the longest delay, and the chance that a message is lost and that it is repeated. */
  void weather(long worstDelay, double problems) {
    this.worstDelay = worstDelay;
    this.problems = problems;
  }

  void send(Host from, String name, PeerMessage message) {
    Host to = hosts.get(name);
    Connection connection = ends.get(List.of(from, to));
    if (connection == null) {
      return;
    }
    PeerMessage travelling = tap.sent(from, to, message);
    int copies = time.chance(problems) ? 0 : time.chance(problems) ? 2 : 1;
    for (int i = 0; i < copies; i++) {
      to.call(
          1 + time.luck.nextLong(time.chance(0.2) ? worstDelay : 20),
          node -> {
            if (connection.alive && connection.equals(ends.get(List.of(to, from)))) {
              node.received(from.name, travelling);
            }
          });
    }
  }

  boolean connects(String a, String b) {
    Connection connection = ends.get(List.of(hosts.get(a), hosts.get(b)));
    return connection != null && connection.alive;
  }

  void cut(Host a, Host b, long millis) {
    time.tell(a.name + " is cut off from " + b.name + " for " + millis + " ms");
    cuts.add(Set.of(a, b));
    sever(a, b);
    time.after(
        millis,
        () -> {
          cuts.remove(Set.of(a, b));
          mend();
        });
  }

  void crashed(Host host) {
    for (Host other : hosts.values()) {
      sever(host, other);
      ends.remove(List.of(host, other));
    }
  }

  private void sever(Host a, Host b) {
    for (List<Host> end : List.of(List.of(a, b), List.of(b, a))) {
      Connection connection = ends.get(end);
      if (connection != null) {
        connection.alive = false;
        // A reset is noticed at once, silence after a while.
        end.get(0)
            .call(
                time.luck.nextLong(time.chance(0.7) ? 20 : 5000),
                node -> {
                  if (ends.remove(end, connection)) {
                    node.unlinked(end.get(1).name, "The link is gone.");
                  }
                });
      }
    }
  }

  /** Has every pair that could be linked, and is not, dial after a back-off. */
  void mend() {
    for (List<Host> pair : pairs) {
      if (isWanted(pair) && dialling.add(pair)) {
        time.after(
            time.luck.nextLong(1500),
            () -> {
              dialling.remove(pair);
              if (isWanted(pair)) {
                Connection connection = new Connection();
                open(pair.get(0), pair.get(1), connection);
                open(pair.get(1), pair.get(0), connection);
              }
            });
      }
    }
  }

  private boolean isWanted(List<Host> pair) {
    return pair.stream().allMatch(Host::isUp)
        && !cuts.contains(Set.copyOf(pair))
        && !connects(pair.get(0).name, pair.get(1).name);
  }

  private void open(Host here, Host there, Connection connection) {
    Connection old = ends.put(List.of(here, there), connection);
    here.now(
        node -> {
          if (old != null) {
            node.unlinked(there.name, "It has connected anew.");
          }
          node.linked(there.name);
        });
  }
}
