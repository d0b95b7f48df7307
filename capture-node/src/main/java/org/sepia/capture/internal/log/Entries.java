package org.sepia.capture.internal.log;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sepia.files.internal.Unicode;

/**
 * Cuts UTF-8 into lines, or into JSON objects however they are laid out, in bounded memory. The
 * stream may go on after it has reported its end, as a file does that is being written.
 */
public final class Entries {
  /** In bytes. An alert that carries its packet and an HTTP body takes some hundred KiB. */
  public static final int LONGEST = 4 << 20;

  private static final CharMatcher PADDING = CharMatcher.anyOf(" \u001a");

  private final InputStream in;
  private final boolean objects;
  private final byte[] block = new byte[64 << 10];
  private int at;
  private int end;
  private long blockOffset;

  private byte[] entry = new byte[1024];
  private int length;
  private boolean overlong;
  private boolean afterReturn;
  private long line = 1;
  private long entryLine = 1;

  private int depth;
  private boolean quoted;
  private boolean escaped;
  private long column;
  private long openingColumn;

  private Entries(InputStream in, boolean objects) {
    this.in = in;
    this.objects = objects;
  }

  /** Lines with any ending. */
  public static Entries lines(InputStream in) {
    return new Entries(in, false);
  }

  /** The outermost objects, in an array or not, and each line of other text between them. */
  static Entries objects(InputStream in) {
    return new Entries(in, true);
  }

  /** The next whole entry, or null if the bytes so far hold none. */
  public @Nullable String next() throws IOException, BadEntryException {
    while (at < end || fill()) {
      if (!objects && length > 0 && keepRestOfLine()) {
        continue;
      }
      byte next = block[at];
      if (objects && next == '{' && depth > 0 && !quoted && column <= openingColumn) {
        return rest(); // an object that was cut off must not swallow those that follow
      }
      at++;
      boolean lineEnd = next == '\n' || next == '\r';
      line += lineEnd && !(afterReturn && next == '\n') ? 1 : 0;
      afterReturn = next == '\r';
      if (objects ? endsObject(next, lineEnd) : endsLine(next, lineEnd)) {
        return rest();
      }
    }
    return null;
  }

  /** Takes what there is of the current entry, for when no more will come; null if nothing. */
  public @Nullable String rest() throws BadEntryException {
    int taken = length;
    length = depth = 0;
    quoted = escaped = false;
    if (overlong) {
      overlong = false;
      throw new BadEntryException("it is longer than 4 MiB");
    }
    return taken == 0 ? null : PADDING.trimFrom(Unicode.decodeUtf8(entry, taken));
  }

  /** How many bytes have been taken, which right after an entry is where the next may begin. */
  public long offset() {
    return blockOffset + at;
  }

  /** The line on which the latest entry began. */
  long line() {
    return entryLine;
  }

  private boolean fill() throws IOException {
    blockOffset += end;
    at = end = 0;
    end = Math.max(0, in.read(block));
    return end > 0;
  }

  /** Takes the bytes before the line's end in one copy, and says whether there were any. */
  private boolean keepRestOfLine() {
    int stop = at;
    int room = Math.min(end, at + entry.length - length);
    while (stop < room && block[stop] != '\n' && block[stop] != '\r') {
      stop++;
    }
    int count = stop - at;
    System.arraycopy(block, at, entry, length, count);
    length += count;
    at = stop;
    return count > 0;
  }

  private boolean endsLine(byte next, boolean lineEnd) {
    // A file that is truncated under a writer who keeps its place begins with zeros.
    if (!lineEnd && (next != 0 || length > 0)) {
      keep(next);
    }
    return lineEnd && length > 0;
  }

  private boolean endsObject(byte next, boolean lineEnd) {
    long indent = column;
    column = lineEnd ? 0 : column + 1;
    if (depth == 0 && next != '{') {
      boolean between = length == 0 && (next <= ' ' || next == '[' || next == ']' || next == ',');
      return !between && endsLine(next, lineEnd);
    }
    keep(next);
    if (quoted) {
      quoted = !lineEnd && (escaped || next != '"');
      escaped = quoted && !escaped && next == '\\';
    } else if (next == '"') {
      quoted = true;
    } else if (next == '{' && depth++ == 0) {
      // Where nothing is indented, or all is on one line, the column says nothing about depth.
      openingColumn = at < end && block[at] > ' ' ? -1 : indent;
    } else if (next == '}') {
      return --depth == 0;
    }
    return false;
  }

  private void keep(byte next) {
    if (length == 0) {
      entryLine = line;
    }
    if (length == LONGEST) {
      overlong = true;
      return;
    }
    if (length == entry.length) {
      entry = Arrays.copyOf(entry, 2 * length);
    }
    entry[length++] = next;
  }
}
