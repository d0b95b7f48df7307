package org.sepia.daemon.internal.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.testsupport.Jvm;

class StateLockTest {
  private static final String IN_USE = "another sepia process is using this state folder";

  @TempDir Path state;

  /** Says whether it got the lock, and holds it until its input ends. */
  static final class OtherProcess {
    private OtherProcess() {}

    public static void main(String[] arguments) throws IOException {
      try {
        StateLock lock = StateLock.acquire(Path.of(arguments[0]));
        System.out.println("locked");
        System.in.readAllBytes();
        lock.close();
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void anotherProcessHoldsItUntilItIsKilled() throws Exception {
    Process other = Jvm.command(OtherProcess.class, state.toString()).start();
    try {
      assertThat(other.inputReader(UTF_8).readLine()).isEqualTo("locked");
      assertThat(StateLock.isHeld(state)).isTrue();
      assertThatThrownBy(() -> StateLock.acquire(state)).hasMessageContaining(IN_USE);
    } finally {
      other.destroyForcibly().waitFor();
    }
    assertThat(StateLock.isHeld(state)).isFalse();
    StateLock.acquire(state).close();
  }

  /** Closing any descriptor of the file would drop the lock. */
  @Test
  void askingAgainUnderAnyNameDoesNotLetAnotherProcessIn(@TempDir Path elsewhere) throws Exception {
    Path link = Files.createSymbolicLink(elsewhere.resolve("link"), state);
    StateLock lock = StateLock.acquire(state);
    assertThat(StateLock.isHeld(link)).isTrue();
    assertThatThrownBy(() -> StateLock.acquire(link)).hasMessageContaining(IN_USE);

    Process other = Jvm.command(OtherProcess.class, state.toString()).start();
    try {
      assertThat(other.inputReader(UTF_8).readLine()).contains(IN_USE);
    } finally {
      other.destroyForcibly().waitFor();
      lock.close();
    }
    assertThat(StateLock.isHeld(state)).isFalse();
  }

  @Test
  void askingMakesNoFile() {
    assertThat(StateLock.isHeld(state)).isFalse();
    assertThat(StateLock.isHeld(state.resolve("absent"))).isFalse();
    assertThat(state).isEmptyDirectory();
  }
}
