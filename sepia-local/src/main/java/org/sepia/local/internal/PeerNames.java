package org.sepia.local.internal;

import static com.google.common.io.Files.getNameWithoutExtension;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.sepia.capture.internal.BadInputException;

/** Names the input peers of a local run after their files. */
public final class PeerNames {
  /** Leaves room for a number within a federation's limit. */
  private static final int LONGEST = 240;

  private static final List<Function<Path, String>> SHORTEST_FIRST =
      List.of(
          PeerNames::stem,
          PeerNames::fileName,
          path -> fileName(absolute(path).resolve("..")) + "/" + stem(path),
          Path::toString);

  private PeerNames() {}

  /**
   * Each input under its name, in order. That is the file's name without its extension; inputs that
   * would share one get as much more of their path as tells them apart. A path that is given again,
   * or that would pass for a privacy peer, gets a number.
   */
  public static Map<String, Path> of(List<Path> inputs) {
    List<Path> paths = inputs.stream().distinct().toList();
    Map<Path, String> chosen = new LinkedHashMap<>();
    for (Function<Path, String> spelling : SHORTEST_FIRST) {
      List<Path> unnamed = new ArrayList<>(paths);
      unnamed.removeIf(chosen::containsKey);
      Multiset<String> uses = HashMultiset.create(chosen.values());
      unnamed.forEach(path -> uses.add(printable(spelling.apply(path))));
      for (Path path : unnamed) {
        String name = printable(spelling.apply(path));
        if (uses.count(name) == 1 && !name.isBlank()) {
          chosen.put(path, name);
        }
      }
    }
    Set<String> reserved = new HashSet<>(chosen.values());
    Map<String, Path> named = new LinkedHashMap<>();
    for (Path path : inputs) {
      String base = chosen.getOrDefault(path, "input");
      String name = base;
      boolean free = chosen.containsKey(path) && !base.matches("privacy-peer-\\d+");
      for (int copy = 2; !free || named.containsKey(name); copy++) {
        name = base + "#" + copy;
        free = !reserved.contains(name);
      }
      named.put(name, path);
    }
    return named;
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static String fileName(Path path) {
    return Objects.toString(absolute(path).getFileName(), "");
  }

  private static String stem(Path path) {
    return getNameWithoutExtension(fileName(path));
  }

  private static String printable(String name) {
    return Ascii.truncate(BadInputException.escape(name), LONGEST, "...");
  }
}
