package org.sepia.capture.internal.follow;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.BadEntryException;
import org.sepia.capture.internal.log.LogDetection;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.capture.internal.stream.SourceContent;

/**
 * The records of a log, each once, through its rotated files into the current one. A file is left
 * only when a later one has something in it, since a writer goes on with the old file until it is
 * told of the new.
 */
public final class LogFollower implements FlowStream {
  /** Times of files are coarse, and compressors round them. */
  private static final long SLACK_MILLIS = 2000;

  /** So many rotated files are searched for the mark whatever their times. */
  private static final int RECENT = 3;

  /** Between searches of the folders while the log is empty or absent. */
  private static final long PAUSE_MILLIS = 1000;

  private final Path log;
  private final Rotation rotation;
  private final LogTime time;
  private final TableOptions keys;
  private LogPosition mark;
  private boolean placed;
  private boolean caughtUp;
  private @Nullable Tail tail;
  private long searched;
  private long badLines;
  private long lostFiles;
  private long damagedFiles;
  private final Set<SourceContent> contents = EnumSet.noneOf(SourceContent.class);
  private boolean resuming = true;
  private boolean resumedAfterGap;

  /**
   * Starts after a {@link #position}, or with null at the top of the current file.
   *
   * @param archives folders in or just below which rotated files lie, besides the log's own
   * @param keys options that may pick keys from a log of any kind
   */
  public LogFollower(
      Path log, List<Path> archives, LogTime time, TableOptions keys, @Nullable String position)
      throws BadInputException {
    this.keys = keys;
    this.log = log;
    this.time = time;
    rotation = new Rotation(log, archives);
    if (Files.isDirectory(log)) {
      throw new BadInputException(log.toString(), "this is a folder", "name the log in it");
    }
    if (LogDetection.repeatsAnother(String.valueOf(log.getFileName()))) {
      throw new BadInputException(
          log.toString(), "this log of Zeek's repeats another", "follow conn.log or notice.log");
    }
    try {
      long newest = rotation.files().stream().mapToLong(LogFile::modified).max().orElse(0);
      mark =
          position == null
              ? LogPosition.before(newest)
              : LogPosition.parse(log.toString(), position);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  @Override
  public boolean poll(FlowRecord flow) throws BadInputException {
    while (true) {
      try {
        if (tail != null && tail.poll(flow)) {
          if (flow.endMillis == 0 && caughtUp && !flow.isFlow()) {
            // A line without a time is new, unless it was there before the log was first read out.
            flow.startMillis = flow.endMillis = time.clock().millis();
          }
          contents.addAll(tail.contents());
          contents.add(
              flow.isAlert()
                  ? SourceContent.ALERTS
                  : flow.isQuery()
                      ? SourceContent.QUERIES
                      : flow.download == null ? SourceContent.FLOWS : SourceContent.REQUESTS);
          return true;
        }
        if (!advance()) {
          caughtUp = true;
          return false;
        }
      } catch (BadEntryException e) {
        badLines++;
      } catch (NoSuchFileException e) {
        return false; // a rotation is under way
      } catch (IOException e) {
        throw unreadable(e);
      }
    }
  }

  private BadInputException unreadable(IOException e) {
    String file = e instanceof FileSystemException failure ? failure.getFile() : null;
    return BadInputException.unreadable(file == null ? log.toString() : file, e);
  }

  /** At the end of a file, finds where to go on. Returns whether there may be more to read. */
  private boolean advance() throws IOException {
    if (tail != null && tail.isTruncated()) {
      leave();
      placed = false;
    }
    // The log is looked at before the rotated files, so that a rotation in between hides nothing.
    Optional<LogFile> current = LogFile.at(log).filter(file -> file.size() > 0);
    if (!placed) {
      tail = mark.offset() < 0 ? null : find(current).orElse(null);
      lostFiles += mark.offset() >= 0 && tail == null ? 1 : 0;
      resumedAfterGap |= resuming && lostFiles > 0;
      resuming = false;
      placed = true;
      return true;
    }
    if (tail != null && current.filter(tail::is).isPresent()) {
      tail.wasModified(current.orElseThrow().modified());
      return false;
    }
    if (current.isEmpty() && Math.abs(time.clock().millis() - searched) < PAUSE_MILLIS) {
      return false;
    }
    Optional<LogFile> next = successor(current).or(() -> current);
    if (next.isEmpty()) {
      searched = time.clock().millis();
      return false;
    }
    if (tail != null && !tail.isSealed()) {
      tail.seal();
      return true;
    }
    Tail opened = Tail.open(next.get(), time, keys);
    leave();
    tail = opened;
    return true;
  }

  private void leave() {
    if (tail != null) {
      mark = tail.mark().orElse(mark);
      damagedFiles += tail.isDamaged() ? 1 : 0;
      tail.close();
      tail = null;
    }
  }

  /** The file that has the marked line: the one that had it if it still does, else the newest. */
  private Optional<Tail> find(Optional<LogFile> current) throws IOException {
    List<LogFile> files = new ArrayList<>();
    current.ifPresent(files::add);
    for (LogFile file : Lists.reverse(rotation.files())) {
      if (files.size() <= RECENT || file.modified() >= mark.modified() - SLACK_MILLIS) {
        files.add(file);
      }
    }
    files.sort(Comparator.comparing(file -> file.identity() != mark.file()));
    for (LogFile file : files) {
      Optional<Tail> found = Tail.after(mark, file, time, keys);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** The oldest rotated file after the one being read. */
  private Optional<LogFile> successor(Optional<LogFile> current) throws IOException {
    List<LogFile> files = rotation.files();
    int own = indexOfTail(files);
    long since = tail == null ? mark.modified() : tail.modified();
    String currentHead = current.isEmpty() ? "" : current.get().head();
    for (LogFile file : files.subList(own + 1, files.size())) {
      if (own >= 0 || file.modified() > since) {
        String head = file.head();
        // It may be the open file compressed, or the log copied and not yet truncated.
        boolean copy =
            LogFile.isCopy(head, currentHead)
                || (tail != null && file.isCompressed() && tail.isCopiedIn(file));
        if (!head.isEmpty() && !copy) {
          return Optional.of(file);
        }
      }
    }
    return Optional.empty();
  }

  private int indexOfTail(List<LogFile> files) throws IOException {
    if (tail == null) {
      return -1;
    }
    int same = Iterables.indexOf(files, tail::is);
    for (int i = files.size() - 1; same < 0 && i >= 0; i--) {
      LogFile file = files.get(i);
      boolean recent =
          files.size() - i <= RECENT || file.modified() >= tail.modified() - SLACK_MILLIS;
      same = recent && tail.isCopiedIn(file) ? i : -1;
    }
    return same;
  }

  @Override
  public Optional<String> position() {
    return Optional.of((tail == null ? mark : tail.mark().orElse(mark)).toString());
  }

  /** Until its first record it may be any log. */
  @Override
  public Set<SourceContent> contents() {
    if (keys.picksKeys()) {
      return Set.of(SourceContent.KEYS);
    }
    return contents.isEmpty() ? LogFormat.SURICATA_EVE.contents() : Set.copyOf(contents);
  }

  @Override
  public Map<String, Long> counters() {
    return Map.of("bad_line", badLines, "lost_file", lostFiles, "damaged_file", damagedFiles);
  }

  @Override
  public long unreadable() {
    return badLines;
  }

  /** A log that is emptied while it is being followed had been read to its end. */
  @Override
  public long gaps() {
    return damagedFiles + (resumedAfterGap ? 1 : 0);
  }

  @Override
  public void close() {
    leave();
  }
}
