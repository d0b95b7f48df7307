package org.sepia.testsupport;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A file of sorted lines, each of which is a promise. Recording adds lines and never drops one. */
public record Listing(Path file, boolean recording) {
  static final Path FOLDER = Path.of(System.getProperty("sepia.root", ".."), "compatibility");
  static final boolean RECORDING = Boolean.getBoolean("sepia.record");

  /** One of {@code compatibility/listings}. */
  public static Listing named(String name) {
    return new Listing(FOLDER.resolve("listings").resolve(name), RECORDING);
  }

  /** Fails unless the lines are the listed ones. */
  public void check(Collection<String> lines) throws IOException {
    Set<String> found = new TreeSet<>(lines);
    Set<String> listed = new TreeSet<>(Files.exists(file) ? Files.readAllLines(file) : Set.of());
    if (recording) {
      listed.addAll(found);
      Files.createDirectories(file.getParent());
      Files.writeString(file, String.join("\n", listed) + "\n");
    }
    String complaints =
        section(
                "A PROMISE IS BROKEN. These lines were removed or changed; bring them back:",
                "- ",
                Sets.difference(listed, found))
            + section(
                "These lines are new. To promise them for good, run this test with -Dsepia.record=true:",
                "+ ",
                Sets.difference(found, listed));
    if (!complaints.isEmpty()) {
      throw new AssertionError(
          file.getFileName() + " differs from the code; see docs/compatibility.md.\n" + complaints);
    }
  }

  private static String section(String heading, String mark, Set<String> lines) {
    return lines.isEmpty()
        ? ""
        : lines.stream()
            .map(line -> mark + line)
            .collect(Collectors.joining("\n", "\n" + heading + "\n", "\n"));
  }
}
