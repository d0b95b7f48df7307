package org.sepia.capture.internal.source;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.sepia.capture.internal.log.LogDetection;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.log.LogReader;
import org.sepia.capture.internal.stream.SourceContent;

/** Zeek keeps dozens of logs in one folder, of which a count needs one. */
final class ZeekFolders {
  private static final Pattern LOG = Pattern.compile("\\.(?:log|json)\\b");

  /** What zeekctl keeps there that does not look like a log of Zeek's. */
  private static final Pattern BESIDE =
      Pattern.compile("(?:stderr|stdout|conn-summary|loaded_scripts|prof)\\.");

  private ZeekFolders() {}

  /** In JSON, only its file's name tells {@code open_conn} from {@code conn}. */
  static Optional<LogFormat> recognise(String path, byte[] start) {
    boolean repeats = LogDetection.repeatsAnother(path.substring(path.lastIndexOf('/') + 1));
    return LogReader.recognise(start)
        .map(log -> repeats && log.isZeek() ? LogFormat.ZEEK_OTHER : log);
  }

  /** These files of a folder, less the logs of Zeek's that hold nothing that is wanted. */
  static List<Path> select(List<Path> files, Set<SourceContent> wanted) {
    Set<Path> folders = new HashSet<>();
    List<Path> kept = new ArrayList<>();
    for (Path file : files) {
      Optional<LogFormat> zeek = peek(file).filter(LogFormat::isZeek);
      zeek.ifPresent(log -> folders.add(file.resolveSibling("")));
      if (zeek.isEmpty() || !Collections.disjoint(zeek.get().contents(), wanted)) {
        kept.add(file);
      }
    }
    kept.removeIf(
        file ->
            folders.contains(file.resolveSibling(""))
                && BESIDE.matcher(String.valueOf(file.getFileName())).lookingAt());
    return kept;
  }

  static Set<SourceContent> contents(List<Path> files) {
    return files.stream()
        .flatMap(file -> peek(file).filter(LogFormat::isZeek).stream())
        .flatMap(log -> log.contents().stream())
        .collect(toSet());
  }

  private static Optional<LogFormat> peek(Path file) {
    if (!LOG.matcher(String.valueOf(file.getFileName())).find()) {
      return Optional.empty();
    }
    try (InputStream stored = Files.newInputStream(file);
        InputStream in = DecompressingStream.of(file.toString(), stored)) {
      return recognise(file.toString(), in.readNBytes(Format.SIGNATURE_LENGTH));
    } catch (IOException e) {
      return Optional.empty(); // it is kept, and reported when it is read
    }
  }
}
