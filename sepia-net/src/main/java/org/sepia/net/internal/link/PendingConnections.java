package org.sepia.net.internal.link;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.netty.channel.Channel;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.LinkedHashMap;
import java.util.Map;

/** The incoming connections that have not yet proved to be a member's, and their quotas. */
@SuppressWarnings("FutureReturnValueIgnored") // closing cannot fail
public final class PendingConnections {
  private final int total;
  private final int perAddress;
  private final Map<Channel, InetAddress> waiting = new LinkedHashMap<>();
  private final Multiset<InetAddress> addresses = HashMultiset.create();

  public PendingConnections(int total, int perAddress) {
    this.total = total;
    this.perAddress = perAddress;
  }

  /**
   * Whether a new connection may stay. When there are too many, the oldest makes room, so that idle
   * strangers cannot keep out a member, which is through in a moment.
   */
  boolean enter(Channel channel) {
    Channel oldest = null;
    synchronized (this) {
      if (!(channel.remoteAddress() instanceof InetSocketAddress from)
          || addresses.count(from.getAddress()) >= perAddress) {
        return false;
      }
      if (waiting.size() >= total) {
        oldest = waiting.keySet().iterator().next();
        leave(oldest);
      }
      waiting.put(channel, from.getAddress());
      addresses.add(from.getAddress());
    }
    if (oldest != null) {
      oldest.close();
    }
    return true;
  }

  synchronized void leave(Channel channel) {
    InetAddress address = waiting.remove(channel);
    if (address != null) {
      addresses.remove(address);
    }
  }
}
