package org.sepia.capture.internal.plain;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.files.internal.Unicode;

/** Turns the bytes of a text file into the lines that say something. */
final class Lines {
  private static final int LARGEST_FILE = 64 << 20;
  private static final int MOST_LINES = 4 << 20;

  private static final CharMatcher FILLER = TextLine.PADDING.or(CharMatcher.anyOf(",;\""));
  private static final CharMatcher BINARY =
      CharMatcher.inRange('\0', '\u001f').and(CharMatcher.isNot('\t'));

  /** A comment, a Markdown fence, or the line with which a file tells Excel its separator. */
  private static final Pattern REMARK =
      Pattern.compile("#+(\\s.*)?|```\\w*|\"?sep=.\"?", Pattern.DOTALL);

  private Lines() {}

  static List<TextLine> read(String name, InputStream in) throws BadInputException {
    byte[] bytes;
    try {
      bytes = in.readNBytes(LARGEST_FILE + 1);
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
    if (bytes.length > LARGEST_FILE) {
      throw new BadInputException(
          name, "it is not flow data, and a vector or table is at most 64 MiB", "split it up");
    }
    List<TextLine> lines = new ArrayList<>();
    String content = Unicode.decode(bytes);
    // DOS tools end a file with Ctrl-Z.
    Iterator<String> texts = CharMatcher.is('\u001a').trimTrailingFrom(content).lines().iterator();
    for (int number = 1; texts.hasNext(); number++) {
      TextLine line = new TextLine(name, number, texts.next());
      int control = BINARY.indexIn(line.text());
      if (control >= 0) {
        throw new BadInputException(
            line.place() + ", character " + (control + 1),
            "the control character "
                + BadInputException.quote(line.text().substring(control, control + 1))
                + " shows that this is neither text nor a known flow format",
            "give an nfcapd file, or a vector or table saved as text");
      }
      if (number > MOST_LINES) {
        throw new BadInputException(
            line.place(), "a vector or table has at most " + MOST_LINES + " lines", "split it up");
      }
      if (!FILLER.matchesAllOf(line.text()) && !REMARK.matcher(line.text()).matches()) {
        lines.add(line);
      }
    }
    return lines;
  }
}
