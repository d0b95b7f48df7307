package org.sepia.testsupport;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The corpus, or a program in the PATH. Only a test that {@link Needs} it can get at it. */
public enum Need {
  CORPUS,
  CHROMEDRIVER,
  CHROMIUM,
  IP,
  NFCAPD,
  NFDUMP,
  NSENTER,
  SOFTFLOWD,
  TCPREPLAY,
  TSHARK,
  UNSHARE;

  /** The corpus's folder, or the program's file. */
  public Path path() {
    NeedsExtension.checkDeclared(this);
    return find().orElseThrow(() -> new AssertionError(absence()));
  }

  /** This program with arguments. */
  public ProcessBuilder command(Object... arguments) {
    return new ProcessBuilder(
        Stream.concat(Stream.of(path()), Stream.of(arguments)).map(Object::toString).toList());
  }

  Optional<Path> find() {
    if (this == CORPUS) {
      return Optional.of(corpus()).filter(Files::isDirectory);
    }
    return Splitter.on(File.pathSeparator)
        .splitToStream(System.getenv().getOrDefault("PATH", ""))
        .map(folder -> Path.of(folder, program()).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  String absence() {
    return this == CORPUS
        ? "There is no corpus at " + corpus() + "."
        : "There is no " + program() + " in the PATH.";
  }

  private String program() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static Path corpus() {
    return Path.of(System.getProperty("sepia.corpus", "corpus")).toAbsolutePath();
  }
}
