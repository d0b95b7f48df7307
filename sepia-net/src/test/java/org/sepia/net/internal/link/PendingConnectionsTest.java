package org.sepia.net.internal.link;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PendingConnectionsTest {
  private final PendingConnections lobby = new PendingConnections(3, 2);

  private static Channel from(int host) {
    return new EmbeddedChannel() {
      @Override
      protected SocketAddress remoteAddress0() {
        return new InetSocketAddress(InetAddresses.forString("192.0.2." + host), 1);
      }
    };
  }

  @Test
  void anAddressGetsItsPlaceBackWhenAConnectionLeaves() {
    Channel first = from(1);
    assertThat(Stream.of(first, from(1), from(1)).map(lobby::enter))
        .containsExactly(true, true, false);
    lobby.leave(first);
    lobby.leave(first);
    assertThat(Stream.of(from(1), from(1)).map(lobby::enter)).containsExactly(true, false);
  }

  @Test
  void inAFullLobbyTheOldestMakesRoom() {
    List<Channel> all = List.of(from(1), from(2), from(3), from(4));
    assertThat(all.stream().map(lobby::enter)).containsOnly(true);
    assertThat(all).map(Channel::isOpen).containsExactly(false, true, true, true);
  }
}
