package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.files.internal.Unicode;

/** The lines of a text file. Each is cut from the text when it is asked for. */
final class Lines {
  private static final int LARGEST_FILE = 64 << 20;
  private static final int MOST_LINES = 4 << 20;

  private static final CharMatcher FILLER =
      TextLine.PADDING.or(CharMatcher.anyOf(",;\"")).precomputed();
  private static final CharMatcher LINE_END = CharMatcher.anyOf("\r\n");
  private static final CharMatcher LATIN_1 = CharMatcher.inRange('\0', '\u00ff');

  /** A comment, a Markdown fence, or the line with which a file tells Excel its separator. */
  private static final Pattern REMARK =
      Pattern.compile("#+(\\s.*)?|```\\w*|\"?sep=.\"?", Pattern.DOTALL);

  private final String name;
  private final String content;
  private final ImmutableIntArray starts;

  Lines(String name, InputStream in) throws BadInputException {
    this.name = name;
    // DOS tools end a file with Ctrl-Z.
    content = CharMatcher.is('\u001a').trimTrailingFrom(text(name, in));
    ImmutableIntArray.Builder found = ImmutableIntArray.builder();
    int number = 0;
    for (int start = 0; start < content.length(); ) {
      found.add(start);
      number++;
      int end = start;
      for (; end < content.length() && !LINE_END.matches(content.charAt(end)); end++) {
        if (content.charAt(end) < ' ' && content.charAt(end) != '\t') {
          throw new BadInputException(
              name + ", line " + number + ", character " + (end - start + 1),
              "the control character "
                  + BadInputException.quote(content.substring(end, end + 1))
                  + " shows that this is neither text nor a known flow format",
              "give an nfcapd file, or a vector or table saved as text");
        }
      }
      if (number > MOST_LINES) {
        throw new BadInputException(
            name + ", line " + number,
            "a vector or table has at most " + MOST_LINES + " lines",
            "split it up");
      }
      start = end + (content.startsWith("\r\n", end) ? 2 : 1);
    }
    starts = found.build();
  }

  private static String text(String name, InputStream in) throws BadInputException {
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
    String text = Unicode.decode(bytes);
    // One NUL is all that has spoken for UTF-16, and nearly any bytes decode as that. U+0A00, which
    // is no character, is a line feed read in the wrong order.
    if (!Unicode.charset(bytes).equals(UTF_8)
        && (bytes[0] == 0 || bytes[1] == 0)
        && (2 * LATIN_1.countIn(text) <= text.length() || text.indexOf(0x0a00) >= 0)) {
      throw new BadInputException(
          name + ", line 1",
          "it has a NUL byte, and is neither UTF-8 nor UTF-16 that is mostly Latin",
          "save it as UTF-8, or as UTF-16 with a byte order mark");
    }
    return text;
  }

  int size() {
    return starts.length();
  }

  TextLine get(int index) {
    int end = LINE_END.indexIn(content, starts.get(index));
    return new TextLine(
        name, index + 1, content.substring(starts.get(index), end < 0 ? content.length() : end));
  }

  /** Those that say something. */
  List<TextLine> significant() {
    ImmutableIntArray.Builder indexes = ImmutableIntArray.builder();
    for (int i = 0; i < size(); i++) {
      if (isSignificant(get(i).text())) {
        indexes.add(i);
      }
    }
    return Lists.transform(indexes.build().asList(), this::get);
  }

  static boolean isSignificant(String line) {
    return !FILLER.matchesAllOf(line) && !REMARK.matcher(line).matches();
  }
}
