package org.sepia.testsupport;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The corpus, a program in the PATH, or a library of its python3. Only a test that {@link Needs} it
 * can get at it.
 */
public enum Need {
  CORPUS,
  CHROMEDRIVER,
  CHROMIUM,
  IP,
  NAMED_CHECKZONE,
  NFCAPD,
  NFDUMP,
  NSENTER,
  OPENSSL,
  PROMETHEUS,
  PROMTOOL,
  RSYSLOGD,
  SOFTFLOWD,
  TCPREPLAY,
  TSHARK,
  UNSHARE,
  LIBCACHESIM("libcachesim"),
  PYMISP("pymisp"),
  STIX2("stix2");

  /** Empty unless it is a library of Python. */
  private final String module;

  Need() {
    this("");
  }

  Need(String module) {
    this.module = module;
  }

  /** The corpus's folder, or the program's file: for a library, Python's. */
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
        .findFirst()
        .filter(program -> module.isEmpty() || hasModule(program));
  }

  private boolean hasModule(Path python) {
    String probe =
        "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))";
    try {
      return new ProcessBuilder(python.toString(), "-c", probe, module)
              .start()
              .onExit()
              .join()
              .exitValue()
          == 0;
    } catch (IOException e) {
      return false;
    }
  }

  String absence() {
    if (!module.isEmpty()) {
      return "There is no python3 with " + module + " in the PATH.";
    }
    return this == CORPUS
        ? "There is no corpus at " + corpus() + "."
        : "There is no " + program() + " in the PATH.";
  }

  private String program() {
    return module.isEmpty() ? name().toLowerCase(Locale.ROOT).replace('_', '-') : "python3";
  }

  private static Path corpus() {
    return Path.of(System.getProperty("sepia.corpus", "corpus")).toAbsolutePath();
  }
}
