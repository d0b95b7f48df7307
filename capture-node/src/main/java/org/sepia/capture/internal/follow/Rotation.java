package org.sepia.capture.internal.follow;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the files that a log has been rotated into. */
final class Rotation {
  private static final String PACKED = "(?:\\.gz|\\.zst|\\.bz2)?";

  private final Path log;
  private final List<Path> archives;
  private final Pattern numbered;
  private final Pattern dated;

  /** For eve.json: eve.json.1, eve.json-20260131 and eve.2026-01-31-12.json, compressed or not. */
  Rotation(Path log, List<Path> archives) {
    this.log = log.toAbsolutePath();
    this.archives = List.copyOf(archives);
    String name = String.valueOf(log.getFileName());
    int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    String date = "[._-]+\\d\\d[\\d:._T+-]{3,}";
    numbered = Pattern.compile(Pattern.quote(name) + "\\.(\\d{1,5})" + PACKED);
    dated =
        Pattern.compile(
            "(?:%s(?:%s|\\.old)|%s%s%s)%s"
                .formatted(
                    Pattern.quote(name),
                    date,
                    Pattern.quote(name.substring(0, dot)),
                    date,
                    Pattern.quote(name.substring(dot)),
                    PACKED));
  }

  /** Those that are not empty, oldest first. */
  List<LogFile> files() throws IOException {
    Map<Path, LogFile> found = new HashMap<>();
    collect(requireNonNull(log.getParent()), 0, found);
    for (Path archive : archives) {
      collect(archive, 1, found);
    }
    List<LogFile> files = new ArrayList<>(found.values());
    // A compressor may set the time anew, so numbers decide where every file has one.
    boolean byNumber = files.stream().allMatch(file -> number(file) >= 0);
    files.sort(
        Comparator.<LogFile>comparingLong(file -> byNumber ? 0 : file.modified())
            .thenComparingInt(file -> -number(file))
            .thenComparing(LogFile::path));
    // While a file is being compressed, it is there twice.
    files.removeIf(file -> file.isCompressed() && found.containsKey(unpacked(file.path())));
    return files;
  }

  private static Path unpacked(Path packed) {
    String name = String.valueOf(packed.getFileName());
    return packed.resolveSibling(name.substring(0, name.lastIndexOf('.')));
  }

  private int number(LogFile file) {
    Matcher name = numbered.matcher(String.valueOf(file.path().getFileName()));
    return name.matches() ? Integer.parseInt(name.group(1)) : -1;
  }

  private void collect(Path folder, int depth, Map<Path, LogFile> found) throws IOException {
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder.toRealPath())) {
      for (Path path : paths) {
        String name = String.valueOf(path.getFileName());
        if (numbered.matcher(name).matches() || dated.matcher(name).matches()) {
          LogFile.at(path).filter(file -> file.size() > 0).ifPresent(file -> found.put(path, file));
        } else if (depth > 0 && Files.isDirectory(path)) {
          collect(path, depth - 1, found);
        }
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
