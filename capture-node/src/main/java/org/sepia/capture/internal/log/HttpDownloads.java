package org.sepia.capture.internal.log;

import com.google.common.primitives.Longs;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Download;

/** Which lines of a web server's or a proxy's log are downloads, and of what. */
final class HttpDownloads {
  /** The value of a Content-Range header, which an operator may add to the end of a line. */
  private static final Pattern RANGE =
      Pattern.compile("[ \"]bytes (\\d{1,15})-\\d{1,15}/(?:(\\d{1,15})|\\*)\"?$");

  private static final Pattern CREDENTIALS = Pattern.compile("^(\\w{1,10}://)[^/?]*@");

  private HttpDownloads() {}

  /** From the groups of {@link TextPreset}'s pattern. */
  static @Nullable Download ofAccessLog(EntryFields fields) throws BadEntryException {
    String request = fields.text("request");
    String rest = fields.get("rest");
    if (rest == null || !request.startsWith("GET ")) {
      return null;
    }
    int version = request.lastIndexOf(" HTTP/");
    String target = request.substring(4, version < 4 ? request.length() : version);
    String host = fields.get("host");
    if (host != null && target.startsWith("/")) {
      int port = host.lastIndexOf(':');
      target = (port > host.lastIndexOf(']') ? host.substring(0, port) : host) + target;
    }
    int space = rest.indexOf(' ');
    return ofGet(target, fields.text("detail"), space < 0 ? rest : rest.substring(0, space), rest);
  }

  /** Null unless the answer had content. The line may end in the answer's range. */
  static @Nullable Download ofGet(String url, String status, String sent, String line) {
    Long bytes = Longs.tryParse(sent);
    boolean partial = status.equals("206");
    if (!(partial || status.equals("200"))
        || url.isEmpty()
        || bytes == null
        || bytes <= 0
        || bytes > Download.LARGEST) {
      return null;
    }
    String object = url.indexOf('@') < 0 ? url : CREDENTIALS.matcher(url).replaceFirst("$1");
    if (!partial) {
      return new Download(object, 0, bytes, 0);
    }
    Matcher range = RANGE.matcher(line);
    return range.find()
        ? new Download(
            object,
            Long.parseLong(range.group(1)),
            bytes,
            range.group(2) == null ? 0 : Long.parseLong(range.group(2)))
        : new Download(object, Download.UNKNOWN_OFFSET, bytes, 0);
  }
}
