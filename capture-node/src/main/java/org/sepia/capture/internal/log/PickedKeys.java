package org.sepia.capture.internal.log;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.base.Utf8;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.KeyPattern;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.files.internal.Unicode;

/**
 * The keys that an operator picks from any log: from text by a pattern, or from JSON lines and
 * Zeek's rows by a field's path. A record has a key, a weight and a time, and nothing else.
 */
public final class PickedKeys implements EntryParser {
  private static final int LONGEST_KEY = 1024;
  private static final CharMatcher NOT_TEXT =
      CharMatcher.javaIsoControl().or(CharMatcher.is(Unicode.REPLACEMENT));
  private static final List<String> TIMES = List.of("timestamp", "ts", "time", "@timestamp");

  private final @Nullable KeyPattern pattern;
  private final String keyField;
  private final @Nullable String weightField;
  private final LogTime time;
  private final StampReader stamps;
  private final ZeekLogs zeek;
  private boolean isZeek;
  private boolean anyLine;
  private boolean anyKey;

  /** The options must have a pattern or a key's column. */
  public PickedKeys(TableOptions options, LogTime time) {
    pattern = options.pattern();
    keyField = pattern != null ? "key" : Objects.requireNonNull(options.keyColumn());
    weightField = pattern != null ? "weight" : options.weightColumn();
    this.time = time;
    stamps = new StampReader(time);
    zeek = new ZeekLogs(time);
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    isZeek |= pattern == null && (entry.startsWith("#separator") || entry.startsWith("#fields"));
    EntryFields fields =
        pattern != null ? groups(pattern, entry) : isZeek ? zeek.fields(entry) : json(entry);
    anyLine |= pattern != null || fields != null;
    String key = fields == null ? "" : Strings.nullToEmpty(fields.get(keyField)).strip();
    if (fields == null || key.isEmpty()) {
      return false;
    }
    if (NOT_TEXT.matchesAnyOf(key) || bytesOf(key) > LONGEST_KEY) {
      throw new BadEntryException("its key is not UTF-8 text of at most 1,024 bytes");
    }
    record.key = key;
    if (weightField != null && (pattern == null || fields.has(weightField))) {
      // A web server writes no bytes as a dash.
      record.flows = fields.text(weightField).equals("-") ? 0 : fields.counter(weightField);
    }
    record.startMillis = record.endMillis = millis(entry, fields);
    anyKey = true;
    return true;
  }

  private static @Nullable EntryFields groups(KeyPattern pattern, String line) {
    Function<String, @Nullable String> groups = pattern.find(line);
    return groups == null ? null : new EntryFields(groups);
  }

  /** JSON can spell half of a surrogate pair. */
  private static int bytesOf(String key) throws BadEntryException {
    try {
      return Utf8.encodedLength(key);
    } catch (IllegalArgumentException e) {
      throw new BadEntryException("its key is not UTF-8 text");
    }
  }

  /** A path is followed in the line, and then in the record that a shipper has wrapped in it. */
  private EntryFields json(String entry) throws BadEntryException {
    JsonNode outer = EntryFields.json(entry);
    String wrapped =
        EntryFields.member(outer, keyField) == null ? ShippedEntries.unwrap(entry).line() : entry;
    JsonNode object =
        wrapped.equals(entry) || !wrapped.startsWith("{") ? outer : EntryFields.json(wrapped);
    Map<String, String> values = new HashMap<>();
    for (String path : weightField == null ? List.of(keyField) : List.of(keyField, weightField)) {
      JsonNode value = EntryFields.member(object, path);
      value = value != null && value.isArray() && value.size() < 2 ? value.get(0) : value;
      if (value != null && value.isContainerNode()) {
        throw new BadEntryException(
            "its " + path + " holds several values; a path names one, as in answers.0.rdata");
      }
      if (value != null && !value.isNull()) {
        values.put(path, value.asText());
      }
    }
    TIMES.stream()
        .filter(object::hasNonNull)
        .forEach(name -> values.putIfAbsent(name, object.get(name).asText()));
    return new EntryFields(values::get);
  }

  /** A time that was not asked for is 0 if it cannot be read. */
  private long millis(String entry, EntryFields fields) throws BadEntryException {
    if (pattern != null) {
      return fields.has("time")
          ? time.parseAny(fields.text("time"))
          : stamps.millis(SyslogLine.of(entry));
    }
    String stamp = TIMES.stream().filter(fields::has).findFirst().map(fields::get).orElse("");
    return new SyslogLine(stamp, "", "").millis(time);
  }

  @Override
  public void checkNothingIsRight(String file) throws BadInputException {
    if (anyLine && pattern == null) {
      throw new BadInputException(
          file,
          "no line has the field " + BadInputException.quote(keyField),
          "give --key-column the path of one, as in dns.rrname");
    }
  }

  @Override
  public List<String> cautions() {
    return anyLine && !anyKey ? List.of("no line matches the pattern") : List.of();
  }
}
