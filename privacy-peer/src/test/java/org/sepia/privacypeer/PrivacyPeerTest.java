package org.sepia.privacypeer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.testfederation.PeerFolders;

class PrivacyPeerTest {
  @TempDir Path root;

  @Test
  void itHoldsItsFolderAndPortsUntilItIsClosed() throws Exception {
    PeerFolders folders = new PeerFolders(root);
    try {
      folders.release("p");
      for (int run = 0; run < 2; run++) {
        PrivacyPeer peer = PrivacyPeer.start(folders.folder("p"));
        folders.closeLater(peer);
        assertThat(folders.get("p", "/metrics")).contains("sepia_privacy_open_windows");
        assertThatIllegalArgumentException()
            .isThrownBy(() -> PrivacyPeer.start(folders.folder("p")));
        peer.close();
        assertThat(peer.await()).isTrue();
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> PrivacyPeer.start(folders.folder("a")))
          .withMessageContaining("a is an input peer");
    } finally {
      folders.close();
    }
  }
}
