package org.sepia.privacypeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.store.Database;
import org.sepia.testfederation.StoredFederation;

/** The opened journal of a release's privacy peer, and what holds for it in every format. */
abstract class StoredPrivacyPeer {
  final StoredFederation stored;
  final PrivacyJournal journal;
  private final Path file;

  StoredPrivacyPeer(String release, Path folder, String peer) throws IOException {
    stored = StoredFederation.copy(release, folder);
    file = stored.peer(peer).state().resolve("privacy-peer.sqlite");
    journal = new PrivacyJournal(Database.open(file));
  }

  @AfterEach
  void close() {
    journal.close();
  }

  @Test
  void onceOpenedItHasTheSchemaOfANewJournal(@TempDir Path state) throws SQLException {
    new PrivacyJournal(Database.open(state.resolve("new"))).close();
    assertThat(StoredFederation.schema(file))
        .isEqualTo(StoredFederation.schema(state.resolve("new")));
  }
}
