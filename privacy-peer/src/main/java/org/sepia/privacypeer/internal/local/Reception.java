package org.sepia.privacypeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.HashCode;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.WindowId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A privacy peer's side towards the input peers: their links, and the windows they submit to. A
 * submission is filed under the certificate it came with, so nobody can submit for another.
 */
final class Reception {
  private static final Logger LOG = LoggerFactory.getLogger(Reception.class);

  /** Ended windows are kept a while, without their shares, to tell latecomers what happened. */
  private static final int REMEMBERED_WINDOWS = 64;

  private final String self;
  private final Map<String, Link> links = new ConcurrentHashMap<>();
  private final Map<WindowId, Window> windows = new ConcurrentHashMap<>();
  private final Queue<WindowId> ended = new ArrayDeque<>();
  private final Map<HashCode, WindowId> latestByJob = new HashMap<>();

  Reception(String self) {
    this.self = self;
  }

  /** A job's windows open in order, so none is computed twice, over two rosters. */
  synchronized void open(Window window) {
    WindowId id = window.id();
    WindowId latest = latestByJob.get(id.job());
    checkArgument(
        latest == null || id.start().isAfter(latest.start()),
        "%s cannot open %s, which is not later than the last.",
        self,
        id);
    latestByJob.put(id.job(), id);
    windows.put(id, window);
    for (String name : window.plan().inputPeers()) {
      if (!links.containsKey(name)) {
        window.miss(name, self + " has no connection to " + name + ".");
      }
    }
  }

  synchronized void retire(Window window) {
    ended.add(window.id());
    if (ended.size() > REMEMBERED_WINDOWS) {
      windows.remove(ended.remove());
    }
  }

  @Nullable Window find(WindowId id) {
    return windows.get(id);
  }

  /** The links of those of these input peers that are connected. */
  List<Link> linksTo(Collection<String> inputPeers) {
    return links.values().stream().filter(link -> inputPeers.contains(link.peer().name())).toList();
  }

  /** A member has one link: it may be back before its old one is known to be dead. */
  void opened(Link link) {
    Link old = links.put(link.peer().name(), link);
    if (old != null) {
      old.close(link.peer().name() + " has connected to " + self + " anew.");
    }
  }

  void closed(Link link, String sentence) {
    String name = link.peer().name();
    if (links.remove(name, link)) {
      windows.values().forEach(window -> window.miss(name, sentence));
    }
  }

  /** Who gets the shares that follow, or null if they are refused or held already. */
  @Nullable Consumer<byte[]> announced(Link link, Message.Submit submit) {
    Window window = windows.get(submit.window());
    if (window == null) {
      refuse(link, submit, "No such window is open. Check that both have the same job.");
      return null;
    }
    try {
      if (window.wants(link.peer().name(), submit.id(), submit.size())) {
        return shares -> arrived(link, submit, window, shares);
      }
      link.send(new Message.Accepted(submit.window(), submit.id()));
    } catch (IllegalArgumentException e) {
      window.miss(link.peer().name(), refuse(link, submit, e.getMessage()));
    }
    return null;
  }

  /** The check costs about as much as decrypting did, and reading waits for it: back-pressure. */
  private void arrived(Link link, Message.Submit submit, Window window, byte[] shares) {
    try {
      window.add(link.peer().name(), submit.id(), shares);
      link.send(new Message.Accepted(submit.window(), submit.id()));
    } catch (IllegalArgumentException e) {
      window.miss(link.peer().name(), refuse(link, submit, e.getMessage()));
    }
  }

  private String refuse(Link link, Message.Submit submit, @Nullable String reason) {
    String sentence =
        "%s refused the submission of %s to %s. %s"
            .formatted(self, link.peer().name(), submit.window(), reason);
    LOG.info("{}", sentence);
    link.send(new Message.Refused(submit.window(), sentence));
    return sentence;
  }
}
