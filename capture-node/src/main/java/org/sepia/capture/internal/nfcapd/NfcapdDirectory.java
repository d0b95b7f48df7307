package org.sepia.capture.internal.nfcapd;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.stream.FlowStream;

/**
 * The files that nfcapd finishes in and below a folder, each read once.
 *
 * <p>Names do not give an order, as several collectors may share a tree and clocks go back. So the
 * position lists the files that were read, but for those last written before a moving horizon.
 */
public final class NfcapdDirectory implements FlowStream {
  private static final Pattern FINISHED = Pattern.compile("nfcapd\\.\\d{12}(\\d\\d)?");
  private static final long FIRST_REACH = Duration.ofHours(1).toMillis();
  private static final long HORIZON = Duration.ofMinutes(15).toMillis();
  private static final long LOOK_EVERY_MILLIS = 250;
  private static final int DEEPEST = 8;

  /** No path holds it. */
  private static final char SEPARATOR = '\0';

  private record Found(String name, long written) {}

  private final Path folder;
  private final Clock clock;
  private final Deque<Found> waiting = new ArrayDeque<>();

  /** When each was last written. */
  private final Map<String, Long> done = new TreeMap<>();

  private long horizon;
  private long looked;
  private long skipped;
  private long damaged;

  /** How many flows of the first waiting file were delivered. */
  private long delivered;

  private @Nullable InputStream in;
  private @Nullable NfcapdReader reader;

  /** Without a position, it begins with the files of the last hour. */
  public NfcapdDirectory(Path folder, Clock clock, @Nullable String position) {
    this.folder = folder;
    this.clock = clock;
    horizon = clock.millis() - FIRST_REACH;
    if (position != null) {
      List<String> fields = Splitter.on(SEPARATOR).splitToList(position);
      horizon = Long.parseLong(fields.get(0));
      delivered = Long.parseLong(fields.get(1));
      for (int i = 2; i < fields.size(); i += 2) {
        Found file = new Found(fields.get(i), Long.parseLong(fields.get(i + 1)));
        if (i == 2 && delivered > 0) {
          waiting.add(file);
        } else {
          done.put(file.name(), file.written());
        }
      }
    }
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    while (!waiting.isEmpty() || look()) {
      try {
        if (current(flow).next(flow)) {
          delivered++;
          return true;
        }
      } catch (BadInputException e) {
        damaged++;
        finishFile();
        throw e;
      }
      finishFile();
    }
    return false;
  }

  private NfcapdReader current(FlowRecord scratch) throws BadInputException {
    if (reader == null) {
      Path file = folder.resolve(waiting.element().name());
      try {
        in = Files.newInputStream(file);
      } catch (IOException e) {
        throw BadInputException.unreadable(file.toString(), e);
      }
      reader = new NfcapdReader(file.toString(), in);
      long passed = 0;
      while (passed < delivered && reader.next(scratch)) {
        passed++;
      }
    }
    return reader;
  }

  private void finishFile() {
    skipped += reader == null ? 0 : reader.skipped();
    close();
    delivered = 0;
    Found file = waiting.remove();
    done.put(file.name(), file.written());
    // Oldest first, so the horizon passes no file that still waits.
    horizon = Math.max(horizon, Math.min(file.written(), clock.millis()) - HORIZON);
    done.values().removeIf(written -> written < horizon);
  }

  private boolean look() throws BadInputException {
    long now = clock.millis();
    if (Math.abs(now - looked) < LOOK_EVERY_MILLIS) {
      return false;
    }
    List<Found> found = new ArrayList<>();
    try {
      list(folder, 0, found);
    } catch (IOException e) {
      throw BadInputException.unreadable(folder.toString(), e);
    } catch (DirectoryIteratorException e) {
      throw BadInputException.unreadable(folder.toString(), new IOException(e));
    }
    found.sort(Comparator.comparingLong(Found::written).thenComparing(Found::name));
    waiting.addAll(found);
    looked = found.isEmpty() ? now : 0;
    return !found.isEmpty();
  }

  private void list(Path within, int depth, List<Found> found) throws IOException {
    // A finished file arrives by renaming, which touches its folder.
    boolean touched = Files.getLastModifiedTime(within).toMillis() >= horizon;
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(within)) {
      for (Path entry : entries) {
        String name = String.valueOf(entry.getFileName());
        try {
          if (!FINISHED.matcher(name).matches()) {
            if (!name.startsWith(".")
                && depth < DEEPEST
                && Files.isDirectory(entry)
                && Files.isReadable(entry)) {
              list(entry, depth + 1, found);
            }
          } else if (touched) {
            Found file =
                new Found(
                    folder.relativize(entry).toString(),
                    Files.getLastModifiedTime(entry).toMillis());
            if (file.written() >= horizon
                && !done.containsKey(file.name())
                && Files.isRegularFile(entry)) {
              found.add(file);
            }
          }
        } catch (NoSuchFileException e) {
          // nfexpire was quicker.
        }
      }
    }
  }

  @Override
  public Optional<String> position() {
    List<Object> fields = new ArrayList<>(List.of(horizon, delivered));
    if (delivered > 0) {
      Collections.addAll(fields, waiting.element().name(), waiting.element().written());
    }
    done.forEach((name, written) -> Collections.addAll(fields, name, written));
    return Optional.of(Joiner.on(SEPARATOR).join(fields));
  }

  @Override
  public Map<String, Long> counters() {
    return Map.of("unreadable_records", skipped, "damaged_files", damaged);
  }

  @Override
  public void close() {
    Closeables.closeQuietly(in);
    in = null;
    reader = null;
  }
}
