package org.sepia.capture.internal.follow;

import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.BadEntryException;
import org.sepia.capture.internal.log.Entries;
import org.sepia.capture.internal.log.EntryParser;
import org.sepia.capture.internal.log.LogDetection;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.log.PickedKeys;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.source.DecompressingStream;
import org.sepia.capture.internal.stream.SourceContent;

/** One open file of a log, and how far it has been read. */
final class Tail implements AutoCloseable {
  private final LogFile file;
  private final String head;
  private final LogTime time;
  private final InputStream in;
  private final Entries entries;
  private final long base;
  private @Nullable EntryParser parser;
  private Set<SourceContent> contents = Set.of();
  private long modified;
  private long nextOffset;
  private long lastOffset;
  private @Nullable String last;
  private boolean sealed;
  private boolean damaged;

  private Tail(LogFile file, long offset, LogTime time, TableOptions keys) throws IOException {
    this.file = file;
    this.time = time;
    parser = keys.picksKeys() ? new PickedKeys(keys, time) : null;
    head = file.head();
    modified = file.modified();
    // Rows need the header above them, so such files are read from the top.
    base = file.isCompressed() || LogDetection.isHeader(head) ? 0 : offset;
    nextOffset = base;
    in =
        file.isCompressed()
            ? DecompressingStream.of(file.path().toString(), Files.newInputStream(file.path()))
            : new AppendedFile(FileChannel.open(file.path()), base);
    entries = Entries.lines(in);
  }

  /** Opens a file at its start. Throws {@link NoSuchFileException} if it has been moved. */
  static Tail open(LogFile file, LogTime time, TableOptions keys) throws IOException {
    return open(file, 0, time, keys);
  }

  private static Tail open(LogFile file, long offset, LogTime time, TableOptions keys)
      throws IOException {
    Tail tail = new Tail(file, offset, time, keys);
    if (LogFile.at(file.path()).filter(now -> now.identity() == file.identity()).isEmpty()) {
      tail.close();
      throw new NoSuchFileException(file.path().toString());
    }
    return tail;
  }

  /** Opens a file just after the marked line, if it has that line in that place. */
  static Optional<Tail> after(LogPosition mark, LogFile file, LogTime time, TableOptions keys)
      throws IOException {
    Tail tail = open(file, mark.offset(), time, keys);
    boolean found = false;
    try {
      found = tail.passes(mark);
      return found ? Optional.of(tail) : Optional.empty();
    } finally {
      if (!found) {
        tail.close();
      }
    }
  }

  private boolean passes(LogPosition mark) throws IOException {
    sealed = true; // the marked line may be the file's last, and have no end
    FlowRecord unused = new FlowRecord();
    while (nextOffset <= mark.offset()) {
      try {
        String line = line();
        if (line == null) {
          return false;
        }
        if (LogDetection.isHeader(line)) {
          parse(line, unused);
        }
      } catch (BadEntryException e) {
        last = null; // it was counted when it was first read
      }
    }
    sealed = false;
    return last != null && lastOffset == mark.offset() && LogPosition.hash(last) == mark.hash();
  }

  /** Delivers the next record, or returns false at the end of what has been written. */
  boolean poll(FlowRecord record) throws IOException, BadEntryException {
    for (String line = line(); line != null; line = line()) {
      record.clear();
      if (!line.isBlank() && parse(line, record)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable String line() throws IOException, BadEntryException {
    long offset = nextOffset;
    String line;
    try {
      line = damaged ? null : entries.next();
      line = line == null && sealed && !isTruncated() ? entries.rest() : line;
    } catch (BadEntryException e) {
      nextOffset = base + entries.offset();
      throw e;
    } catch (IOException e) {
      if (!(e.getCause() instanceof BadInputException)) {
        throw e;
      }
      damaged = true;
      return null;
    }
    if (line != null) {
      nextOffset = base + entries.offset();
      // Headers are alike from file to file, and would mark no place.
      if (!line.isBlank() && !LogDetection.isHeader(line)) {
        last = line;
        lastOffset = offset;
      }
    }
    return line;
  }

  private boolean parse(String line, FlowRecord record) throws BadEntryException {
    if (parser == null) {
      LogFormat format = LogDetection.ofLine(line);
      contents = format.isZeek() ? Set.of() : format.contents();
      parser = format.parser(time);
    }
    return parser.parse(line, record);
  }

  /** The last line taken from this file, if any. */
  Optional<LogPosition> mark() {
    return last == null
        ? Optional.empty()
        : Optional.of(
            new LogPosition(lastOffset, LogPosition.hash(last), file.identity(), modified));
  }

  boolean is(LogFile other) {
    return other.identity() == file.identity();
  }

  /** Whether the file says what this one does, from the start. */
  boolean isCopiedIn(LogFile other) throws IOException {
    return LogFile.isCopy(head, other.head());
  }

  void wasModified(long millis) {
    modified = millis;
  }

  long modified() {
    return modified;
  }

  /** The writer has moved on, so a last line without an end will not get one. */
  void seal() {
    sealed = true;
  }

  /** What its format may hold besides the records that have come. */
  Set<SourceContent> contents() {
    return contents;
  }

  boolean isSealed() {
    return sealed;
  }

  boolean isTruncated() {
    return in instanceof AppendedFile growing && growing.isTruncated();
  }

  boolean isDamaged() {
    return damaged;
  }

  @Override
  public void close() {
    Closeables.closeQuietly(in);
  }
}
