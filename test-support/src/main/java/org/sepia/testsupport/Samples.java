package org.sepia.testsupport;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The files in {@code compatibility/samples}, which no test may change. */
public final class Samples {
  private static final Path FOLDER = Listing.FOLDER.resolve("samples");

  private Samples() {}

  /** For reading only. */
  public static Path path(String name) {
    return FOLDER.resolve(name);
  }

  /** A copy of a folder as its peers left it: unpacked, and private, which Git does not keep. */
  public static Path copy(String name, Path into) throws IOException {
    Path root = path(name);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = into.resolve(root.relativize(file).toString().replaceFirst("\\.gz$", ""));
        Files.createDirectories(copy.getParent());
        try (InputStream in = Files.newInputStream(file)) {
          Files.copy(file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in, copy);
        }
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
      }
    }
    return into;
  }

  /** Checks that a file has these texts, each on a line after its name, and returns the file's. */
  public static Map<String, String> matchText(String name, Map<String, String> today)
      throws IOException {
    new Listing(path(name), Listing.RECORDING)
        .check(today.entrySet().stream().map(e -> e.getKey() + " " + e.getValue()).toList());
    Map<String, String> stored = new TreeMap<>();
    for (String line : Files.readAllLines(path(name))) {
      int space = line.indexOf(' ');
      stored.put(line.substring(0, space), line.substring(space + 1));
    }
    return stored;
  }

  /** The same for bytes, in hexadecimal. */
  public static Map<String, byte[]> match(String name, Map<String, byte[]> today)
      throws IOException {
    Map<String, String> texts = new TreeMap<>();
    today.forEach((key, bytes) -> texts.put(key, HexFormat.of().formatHex(bytes)));
    Map<String, byte[]> stored = new TreeMap<>();
    matchText(name, texts).forEach((key, hex) -> stored.put(key, HexFormat.of().parseHex(hex)));
    return stored;
  }

  /** The classes that a sealed type's values can have, each of which needs a sample. */
  public static Stream<Class<?>> kinds(Class<?> type) {
    return type.isSealed()
        ? Arrays.stream(type.getPermittedSubclasses()).flatMap(Samples::kinds).distinct()
        : Stream.of(type);
  }
}
