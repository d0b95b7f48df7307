package org.sepia.daemon.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.MoreCollectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.internal.window.StoredShares;
import org.sepia.testfederation.StoredFederation;

class ShareFilesTest {
  private static final UUID SUBMISSION = new UUID(1, 2);

  private final Path state;
  private final Batch first;
  private final Batch second;
  private final ShareFiles files;
  private final byte[] shares;

  ShareFilesTest(@TempDir Path state, @TempDir Path sample) throws IOException {
    StoredFederation stored = StoredFederation.copy("test-only-1.0.0", sample);
    this.state = state;
    first = stored.ended("vector");
    second = stored.underWay("vector");
    files = new ShareFiles(state);
    shares = new byte[first.size()];
    new Random(1).nextBytes(shares);
    files.write(first, "a", SUBMISSION, shares);
  }

  private Path theFile() throws IOException {
    try (Stream<Path> all = Files.walk(state)) {
      return all.filter(Files::isRegularFile).collect(MoreCollectors.onlyElement());
    }
  }

  @Test
  void sharesOutliveARestartUnderTheirBatchMemberAndSubmissionAlone() {
    ShareFiles restarted = new ShareFiles(state);

    assertThat(restarted.read(first, "a", SUBMISSION).orElseThrow()).isEqualTo(shares);
    assertThat(restarted.read(second, "a", SUBMISSION)).isEmpty();
    assertThat(restarted.read(first, "b", SUBMISSION)).isEmpty();
    assertThat(restarted.read(first, "a", new UUID(1, 3))).isEmpty();
  }

  @Test
  void onlyTheOwnerCanReadThem() throws IOException {
    assertThat(Files.getPosixFilePermissions(theFile()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(theFile().getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aFileCutOrChangedAtAnyByteCountsAsGone() throws IOException {
    Path file = theFile();
    byte[] whole = Files.readAllBytes(file);
    for (int at = 0; at < whole.length; at++) {
      Files.write(file, Arrays.copyOf(whole, at));
      assertThat(files.read(first, "a", SUBMISSION)).as("cut at %d", at).isEmpty();
      byte[] changed = whole.clone();
      changed[at] ^= 1;
      Files.write(file, changed);
      assertThat(files.read(first, "a", SUBMISSION)).as("changed at %d", at).isEmpty();
    }
  }

  @Test
  void aChangeAfterTheFileWasOpenedFailsTheReadsThatItWouldFalsify() throws IOException {
    byte[] large = new byte[20_000];
    new Random(2).nextBytes(large);
    files.write(first, "a", SUBMISSION, large);
    StoredShares opened = files.open(first, "a", SUBMISSION).orElseThrow();
    byte[] content = Files.readAllBytes(theFile());
    content[10_000] ^= 1;
    Files.write(theFile(), content);

    assertThat(opened.read(100, 8192)).isEqualTo(Arrays.copyOfRange(large, 100, 8192));
    assertThat(opened.read(15_001, 20_000)).isEqualTo(Arrays.copyOfRange(large, 15_001, 20_000));
    assertThatThrownBy(() -> opened.read(9990, 9995)).hasMessageContaining("has changed");
  }

  @Test
  void aDraftIsPrivateAndCountsOnlyOnceItIsKept() throws IOException {
    files.delete(first);
    try (ShareStore.Draft draft = files.draft(first, "a", SUBMISSION, shares.length)) {
      draft.append(Arrays.copyOf(shares, 3));
      draft.append(Arrays.copyOfRange(shares, 3, shares.length));
      onlyTheOwnerCanReadThem();
      assertThat(files.read(first, "a", SUBMISSION)).isEmpty();
      draft.keep();
    }
    assertThat(files.read(first, "a", SUBMISSION).orElseThrow()).isEqualTo(shares);
  }

  @Test
  void aLaterVersionIsRefusedAsSuch() throws IOException {
    byte[] content = Files.readAllBytes(theFile());
    content[3] = 9;
    Files.write(theFile(), content);

    assertThatThrownBy(() -> files.read(first, "a", SUBMISSION))
        .hasMessageContainingAll(theFile().toString(), "version 9");
  }

  @Test
  void eachBatchGoesAtItsExpiryOrWhenDeleted() throws IOException {
    long each = Files.size(theFile());
    files.write(second, "a", SUBMISSION, shares);
    files.expire(first.expiry().minusSeconds(1));
    assertThat(files.bytes()).isEqualTo(2 * each);

    new ShareFiles(state).expire(first.expiry());
    assertThat(files.read(first, "a", SUBMISSION)).isEmpty();
    assertThat(files.bytes()).isEqualTo(each);

    files.delete(second);
    assertThat(state.resolve("shares")).isEmptyDirectory();
  }

  @Test
  void expiryLeavesWhatItDidNotWrite() throws IOException {
    Path stray = Files.createDirectory(state.resolve("shares/lost+found"));
    files.expire(first.expiry());

    assertThat(stray).isDirectory();
    assertThat(files.bytes()).isZero();
  }
}
