package org.sepia.capture.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Takes each entry out of the JSON in which Filebeat, Logstash, {@code journalctl -o json} or
 * Docker has wrapped it, and hands it to its own parser.
 */
final class ShippedEntries implements EntryParser {
  /** A log's own line, and the time at which it was wrapped. */
  record Unwrapped(String line, @Nullable String time) {}

  /** A shipper that has decoded a record puts its fields beside its own. */
  private static final List<String> DECODED =
      List.of("event_type", "eventid", "ts", "src_ap", "src_addr");

  private final EntryParser parser;
  private final LogTime time;

  ShippedEntries(EntryParser parser, LogTime time) {
    this.parser = parser;
    this.time = time;
  }

  /** The entry itself, if it is not wrapped. */
  static Unwrapped unwrap(String entry) throws BadEntryException {
    if (!entry.startsWith("{")
        || !(entry.contains("\"@timestamp\"")
            || entry.contains("\"__REALTIME_TIMESTAMP\"")
            || entry.startsWith("{\"log\":\""))) {
      return new Unwrapped(entry, null);
    }
    JsonNode wrapper = EntryFields.json(entry);
    if (DECODED.stream().anyMatch(wrapper::has)) {
      return new Unwrapped(entry, null);
    }
    String line = text(wrapper, "event.original", "message", "MESSAGE", "log");
    JsonNode decoded =
        wrapper.path("json").isObject() ? wrapper.get("json") : wrapper.get("message");
    if (decoded != null && decoded.isObject()) {
      line = decoded.toString();
    }
    if (line == null) {
      return new Unwrapped(entry, null);
    }
    line = CharMatcher.anyOf("\r\n").replaceFrom(line, ' ').strip();
    // The journal and a shipper's syslog input keep the header in fields of their own.
    String program = text(wrapper, "SYSLOG_IDENTIFIER", "process.name", "program");
    if (program != null && SyslogLine.of(line).program().isEmpty()) {
      line = "0000000000.000000 " + program.replace(' ', '_') + ": " + line;
    }
    return new Unwrapped(line, text(wrapper, "@timestamp", "__REALTIME_TIMESTAMP", "time"));
  }

  private static @Nullable String text(JsonNode wrapper, String... paths) {
    for (String path : paths) {
      JsonNode value = EntryFields.member(wrapper, path);
      if (value != null && value.isTextual()) {
        return value.asText();
      }
    }
    return null;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    Unwrapped inner = unwrap(entry);
    if (inner.line().isEmpty() || !parser.parse(inner.line(), record)) {
      return false;
    }
    if (record.endMillis == 0 && inner.time() != null) {
      record.startMillis = record.endMillis = time.parseAny(inner.time());
    }
    return true;
  }

  @Override
  public boolean recognisedAny() {
    return parser.recognisedAny();
  }

  @Override
  public void checkNothingIsRight(String file) throws BadInputException {
    parser.checkNothingIsRight(file);
  }

  @Override
  public List<String> cautions() {
    return parser.cautions();
  }
}
