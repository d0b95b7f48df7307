package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.CharSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.files.internal.Unicode;

/** The records of a finished text. */
public final class LogReader implements FlowReader {
  /** An array, or an object that goes on below its brace, perhaps under a fence or a comment. */
  private static final Pattern LAID_OUT =
      Pattern.compile(
          "(?:(?:```|//|# ).*+\\s++){0,9}(?:\\[\\s*+(?:[{\\]]|No matching|$)|\\{[ \\t]*+[\\r\\n])");

  private final String name;
  private final String format;
  private final Entries entries;
  private final EntryParser parser;
  private boolean understood;
  private long skipped;
  private String firstFault = "";

  /** Reads {@code in}, which begins with the bytes {@code start}. */
  public LogReader(String name, InputStream in, byte[] start, LogFormat format, LogTime time)
      throws BadInputException {
    this(name, in, start, format.toString(), format.parser(time));
  }

  /** The same with any parser, whose format messages call {@code format}. */
  public LogReader(String name, InputStream in, byte[] start, String format, EntryParser parser)
      throws BadInputException {
    this.name = name;
    this.format = format;
    this.parser = parser;
    try {
      byte[] first = afterHole(start);
      var unused = in.readNBytes(start.length - first.length);
      InputStream text = asUtf8(in, Unicode.charset(first));
      boolean laidOut = LAID_OUT.matcher(PlainText.preview(first)).lookingAt();
      entries = laidOut ? Entries.objects(text) : Entries.lines(text);
    } catch (IOException e) {
      throw BadInputException.unreadable(name, e);
    }
  }

  /** The format of the log that begins with these bytes, if it is one. */
  public static Optional<LogFormat> recognise(byte[] start) {
    return LogDetection.of(PlainText.preview(afterHole(start)));
  }

  /** A log that was truncated under a writer who keeps its place begins with a run of zeros. */
  private static byte[] afterHole(byte[] start) {
    int zeros = Arrays.mismatch(start, new byte[start.length]);
    return zeros > 1 ? Arrays.copyOfRange(start, zeros, start.length) : start;
  }

  private static InputStream asUtf8(InputStream in, Charset charset) throws IOException {
    if (charset.equals(UTF_8)) {
      return in;
    }
    return new CharSource() {
      @Override
      public Reader openStream() {
        return new InputStreamReader(in, charset);
      }
    }.asByteSource(UTF_8).openStream();
  }

  @Override
  public boolean next(FlowRecord flow) throws BadInputException {
    while (true) {
      try {
        String entry = entries.next();
        entry = entry != null ? entry : entries.rest();
        if (entry == null) {
          checkUnderstood();
          return false;
        }
        if (!entry.isBlank()) {
          flow.clear();
          if (parser.parse(entry, flow)) {
            understood = true;
            return true;
          }
        }
      } catch (BadEntryException e) {
        if (skipped++ == 0) {
          firstFault = "line " + entries.line() + ": " + e.getMessage();
        }
      } catch (IOException e) {
        throw BadInputException.unreadable(name, e);
      }
    }
  }

  /** A file of nothing but bad lines must not pass for a quiet network. */
  private void checkUnderstood() throws BadInputException {
    if (skipped > 0 && !understood && !parser.recognisedAny()) {
      throw new BadInputException(
          name + ", " + firstFault,
          "no other line can be read as " + format + " either",
          "give the file as its program wrote it");
    }
    if (!understood) {
      parser.checkNothingIsRight(name);
    }
  }

  @Override
  public long skipped() {
    return skipped;
  }

  @Override
  public List<String> warnings() {
    List<String> clauses = new ArrayList<>(parser.cautions());
    if (skipped > 0) {
      clauses.add("of the lines that are skipped (" + skipped + "), the first is " + firstFault);
    }
    return clauses.stream()
        .map(clause -> BadInputException.escape(name + ": " + clause + "."))
        .toList();
  }

  @Override
  public String place() {
    return name + ", line " + entries.line();
  }
}
