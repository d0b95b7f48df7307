package org.sepia.federation.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class OwnershipTest {
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  @TempDir Path folder;

  /** Returns its owner, who is not root. */
  private static String ofAnOrdinaryUser(Path path) throws IOException {
    if (ROOT) {
      Files.setAttribute(path, "unix:uid", 65_534);
    }
    return Files.getOwner(path).getName();
  }

  @Test
  void rootIsKeptOutOfAnotherUsersPrivateFolderOnly() throws IOException {
    String owner = ofAnOrdinaryUser(folder);
    Path state = folder.resolve("peer/state");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    assertThatThrownBy(() -> Ownership.checkMayFill(state, "root"))
        .hasMessageContaining("sudo -u " + owner);
    assertThatCode(() -> Ownership.checkMayFill(state, owner)).doesNotThrowAnyException();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertThatCode(() -> Ownership.checkMayFill(state, "root")).doesNotThrowAnyException();
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void aFileThatRootChangesKeepsItsOwner() throws IOException {
    Path file = Files.writeString(folder.resolve("peer.toml"), "old");
    String owner = ofAnOrdinaryUser(file);
    TextFiles.replace(file, "new");
    assertThat(file).hasContent("new");
    assertThat(Files.getOwner(file).getName()).isEqualTo(owner);
  }

  @Test
  void aDeniedReadNamesTheOwner() throws IOException {
    String owner = ofAnOrdinaryUser(folder);
    assertThat(TextFiles.unreadable(folder.resolve("hidden"), new AccessDeniedException("hidden")))
        .hasMessageContaining("it belongs to " + owner);
  }
}
