package org.sepia.testsupport;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The architecture's rules that span all modules and their tests, which no class path holds. */
class SourceRulesTest {
  private static final Path ROOT = Path.of(System.getProperty("sepia.root", ".."));

  @TempDir Path project;

  private static List<Path> sources(Path root, String... kinds) throws IOException {
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(root)) {
      for (Path module : modules.toList()) {
        for (String kind : kinds) {
          if (Files.isDirectory(module.resolve("src/" + kind))) {
            try (Stream<Path> files = Files.walk(module.resolve("src/" + kind))) {
              files.filter(file -> file.toString().endsWith(".java")).forEach(sources::add);
            }
          }
        }
      }
    }
    assertThat(sources).isNotEmpty();
    return sources;
  }

  private static List<List<Path>> namesakes(Path root) throws IOException {
    return sources(root, "main", "test").stream()
        .filter(file -> !file.endsWith("package-info.java"))
        .collect(groupingBy(Path::getFileName))
        .values()
        .stream()
        .filter(files -> files.size() > 1)
        .toList();
  }

  private static List<Path> bypassingNeeds(Path root) throws IOException {
    List<Path> offenders = new ArrayList<>();
    for (Path file : sources(root, "test")) {
      if (!file.startsWith(root.resolve("test-support"))
          && Stream.of("new ProcessBuilder", "getRuntime().exec", "sepia.corpus", "shared/corpus")
              .anyMatch(Files.readString(file)::contains)) {
        offenders.add(file);
      }
    }
    return offenders;
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(project.resolve(path).getParent());
    return Files.writeString(project.resolve(path), text);
  }

  @Test
  void aClassNameIsUsedOnce() throws IOException {
    assertThat(namesakes(ROOT)).isEmpty();
  }

  @Test
  void testsReachTheCorpusAndProgramsOnlyThroughNeedCorpusAndJvm() throws IOException {
    assertThat(bypassingNeeds(ROOT)).isEmpty();
  }

  @Test
  void bothRulesCatchTheirOffenders() throws IOException {
    Path main = write("one/src/main/java/a/Link.java", "");
    Path test = write("two/src/test/java/b/Link.java", "new ProcessBuilder(\"nfdump\")");

    assertThat(namesakes(project).get(0)).containsExactlyInAnyOrder(main, test);
    assertThat(bypassingNeeds(project)).containsExactly(test);
  }
}
