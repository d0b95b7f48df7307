package org.sepia.capture.internal.nfcapd;

import static org.sepia.capture.internal.nfcapd.DirectoryPosition.UNKNOWN;

import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.nfcapd.DirectoryPosition.Progress;
import org.sepia.capture.internal.stream.FlowStream;

/**
 * The flows in the files that nfcapd finishes in and below a folder, each delivered once.
 *
 * <p>An nfcapd that is restarted appends to the file of its interval. So a file that has changed is
 * read again, past the flows that it gave before.
 */
public final class NfcapdDirectory implements FlowStream {
  private static final Pattern FINISHED = Pattern.compile("nfcapd\\.\\d{12}(\\d\\d)?([+-]\\d{4})?");
  private static final long FIRST_REACH = Duration.ofHours(1).toMillis();
  private static final long LOOK_EVERY_MILLIS = 250;
  private static final int DEEPEST = 8;

  /** While nfcapd appends to a file, the file does not match its header. */
  private static final long SETTLING_MILLIS = 2000;

  private record Found(String name, long written, long size) {}

  private final Path folder;
  private final Clock clock;
  private final Deque<Found> waiting = new ArrayDeque<>();
  private final DirectoryPosition position;
  private long looked;
  private long skipped;
  private long damaged;

  // The first waiting file: the flows read from it, and whether they include all it gave before.
  private long flows;
  private long checksum;
  private boolean resumed;
  private @Nullable InputStream in;
  private @Nullable NfcapdReader reader;

  /** Without a position, it begins with the files of the last hour. */
  public NfcapdDirectory(Path folder, Clock clock, @Nullable String position)
      throws BadInputException {
    this.folder = folder;
    this.clock = clock;
    this.position =
        position == null
            ? new DirectoryPosition(clock.millis() - FIRST_REACH)
            : DirectoryPosition.parse(folder.toString(), position);
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    while (!waiting.isEmpty() || look()) {
      Found file = waiting.element();
      try {
        if (next(reader == null ? resume(file, flow) : reader, flow)) {
          return true;
        }
      } catch (BadInputException e) {
        if (!isSettling(file)) {
          damaged++;
          leave(file, file.size());
          throw e;
        }
        leave(file, UNKNOWN);
        looked = clock.millis();
        if (waiting.isEmpty()) {
          return false;
        }
        continue;
      }
      leave(file, file.size());
    }
    return false;
  }

  private boolean next(NfcapdReader from, FlowRecord flow) throws BadInputException {
    if (!from.next(flow)) {
      return false;
    }
    flows++;
    // A sum without addresses, since nfdump and nfanon may sort or anonymise a file in place.
    checksum += (flow.endMillis * 31 + flow.packets) * 31 + flow.bytes;
    return true;
  }

  /** Opens a file after the flows that it gave before. */
  private NfcapdReader resume(Found file, FlowRecord scratch) throws BadInputException {
    Path path = folder.resolve(file.name());
    try {
      in = Files.newInputStream(path);
    } catch (IOException e) {
      throw BadInputException.unreadable(path.toString(), e);
    }
    NfcapdReader opened = new NfcapdReader(path.toString(), in);
    reader = opened;
    Progress before = position.get(file.name());
    if (before != null) {
      boolean more = true;
      while (more && flows != before.flows()) {
        more = next(opened, scratch);
      }
      boolean same =
          before.flows() == UNKNOWN
              ? before.written() == file.written()
              : more && (before.checksum() == UNKNOWN || before.checksum() == checksum);
      if (!same) {
        throw new BadInputException(
            path.toString(),
            "this file has changed since it was read, and its new flows cannot be told from the old",
            "let only nfcapd write here");
      }
    }
    resumed = true;
    return opened;
  }

  private boolean isSettling(Found file) {
    long written = folder.resolve(file.name()).toFile().lastModified();
    return Math.abs(clock.millis() - written) < SETTLING_MILLIS;
  }

  /** With a size that is not known, the file is found again. */
  private void leave(Found file, long size) {
    Progress before = position.get(file.name());
    if (resumed || before == null) {
      position.put(file.name(), new Progress(file.written(), size, flows, checksum));
    } else if (size != UNKNOWN) {
      position.put(
          file.name(), new Progress(file.written(), size, before.flows(), before.checksum()));
    }
    skipped += reader == null || size == UNKNOWN ? 0 : reader.skipped();
    close();
    waiting.remove();
    // Oldest first, so the horizon passes no file that still waits.
    position.reached(Math.min(file.written(), clock.millis()));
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
    // A finished file arrives by renaming, which touches its folder. Appending to it does not.
    boolean touched = position.remembers(Files.getLastModifiedTime(within).toMillis());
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
            BasicFileAttributes seen = Files.readAttributes(entry, BasicFileAttributes.class);
            Found file =
                new Found(
                    folder.relativize(entry).toString(),
                    seen.lastModifiedTime().toMillis(),
                    seen.size());
            if (seen.isRegularFile() && position.lacks(file.name(), file.written(), file.size())) {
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
    Found file = waiting.peek();
    return Optional.of(
        file != null && resumed
            ? position.with(file.name(), new Progress(file.written(), UNKNOWN, flows, checksum))
            : position.toString());
  }

  @Override
  public long unreadable() {
    return skipped;
  }

  @Override
  public long gaps() {
    return damaged;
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
    resumed = false;
    flows = checksum = 0;
  }
}
