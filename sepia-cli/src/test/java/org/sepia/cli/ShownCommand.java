package org.sepia.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A use of {@code sepia} that a page or a help text shows.
 *
 * @param before what stands before it on its line: a pipe, a variable or another program
 * @param words its arguments, without their quotes
 */
record ShownCommand(String before, List<String> words) {
  private static final Pattern USE = Pattern.compile("(^|.*?[\\s'(])(?:\\./)?sepia ([-a-z].*)");
  private static final Pattern WORD = Pattern.compile("(?:'[^']*'|\"[^\"]*\"|[^\\s'\"])+");
  private static final Pattern PLUGINS = Pattern.compile("SEPIA_PLUGINS=(\\S+)");

  /** Those in some lines of shell. */
  static Stream<ShownCommand> in(String lines) {
    return lines
        .replace("\\\n", " ")
        .lines()
        .map(line -> USE.matcher(line.strip()))
        .filter(Matcher::matches)
        .map(use -> new ShownCommand(use.group(1), split(use.group(2))));
  }

  private static List<String> split(String rest) {
    return WORD.matcher(rest)
        .results()
        .map(MatchResult::group)
        .takeWhile(word -> !word.matches("[#|>&;].*"))
        .map(word -> word.replaceAll("'([^']*)'|\"([^\"]*)\"", "$1$2"))
        .toList();
  }

  /** Whether it has the first of these words first, and the others anywhere. */
  boolean is(String pattern) {
    List<String> wanted = List.of(pattern.split(" "));
    return words.get(0).equals(wanted.get(0)) && words.containsAll(wanted);
  }

  /** The word after an option, or nothing. */
  Stream<String> valueOf(String option) {
    return words.stream().dropWhile(word -> !word.equals(option)).skip(1).limit(1);
  }

  List<String> plugins() {
    return PLUGINS.matcher(before).results().map(found -> found.group(1)).toList();
  }

  /** As the shell and nfcapd would pass them, with a folder standing in for the root too. */
  List<String> arguments(Path folder) {
    List<String> arguments = new ArrayList<>();
    for (String word : words) {
      if (word.contains("*")) {
        arguments.addAll(expand(folder, Path.of(word)));
      } else {
        arguments.add(word.startsWith("/") ? folder + word : word.replace("%u", "1769861100"));
      }
    }
    return arguments;
  }

  private static List<String> expand(Path folder, Path glob) {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder.resolve(glob).getParent(), glob.getFileName().toString())) {
      files.forEach(file -> names.add(folder.relativize(file).toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return names.stream().sorted().toList();
  }

  @Override
  public String toString() {
    return before + "sepia " + String.join(" ", words);
  }
}
