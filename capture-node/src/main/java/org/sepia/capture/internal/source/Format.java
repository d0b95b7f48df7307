package org.sepia.capture.internal.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.nfcapd.NfcapdReader;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.capture.internal.plain.TableOptions;

/** The formats that can be read. A file's name plays no part in telling them apart. */
public enum Format {
  NFCAPD,
  PCAP,
  PCAPNG,
  /** Flows or alerts as text, in one of the {@link LogFormat}s. */
  LOG,
  /** The lines of any text, with keys that a pattern picks. */
  TEXT_LOG,
  /** Any JSON objects or rows of Zeek's, with keys that a field's path picks. */
  FIELD_LOG,
  /** A vector or a table. */
  PLAIN;

  /** How much of a file is looked at. */
  static final int SIGNATURE_LENGTH = 16_384;

  private static final String USE_TABLE = "make a key,weight table from it";

  /** An object at the start, on the second line if the first is cut, or after syslog's header. */
  private static final Pattern FIELDS =
      Pattern.compile(
          "\\A(?:[\\[\\s\\x00]*+\\{\\s*+\"|#separator |#fields|.*+\\R\\{\"|[^,;\\t\"\\r\\n]{15,200}: \\{\")");

  private record Foreign(Pattern start, String what, String remedy) {
    Foreign(String start, String what, String remedy) {
      this(Pattern.compile(start), what, remedy);
    }
  }

  private static final List<Foreign> FOREIGN_BINARY =
      List.of(
          new Foreign(
              "\\xfd7zXZ|\\x04\"M\\x18",
              "a file compressed with xz or lz4",
              "decompress it first, or use gzip, zstd or bzip2"),
          new Foreign(
              "PK\\x03\\x04|\\xd0\\xcf\\x11\\xe0",
              "a workbook or an archive",
              "save the sheet as CSV, or unpack the archive"));

  /** Nearly any line is a valid key, so logs must be turned away before they pass for tables. */
  private static final List<Foreign> FOREIGN_TEXT =
      List.of(
          new Foreign(
              "\\{\\s*[\"}]|\\[\\s*([\\[{\\]\"]|\\d+\\s*[,\\]]|\\R|$)",
              "JSON of an unknown kind",
              "name the field that holds the keys with --key-column, or " + USE_TABLE),
          new Foreign("(?i)<(\\?xml|!doctype|html)", "XML or HTML", USE_TABLE),
          new Foreign(
              ".*\\[\\*\\*\\]",
              "an alert log in another form than fast",
              "log with alert_fast, or to EVE"),
          new Foreign(
              "ts,te,td,|firstSeen,|Date (first seen|flow start)",
              "nfdump's output for reading, or of its statistics",
              "give the nfcapd file itself, or its flows with -o csv or -o json"));

  static Format detect(String name, byte[] start, TableOptions options) throws BadInputException {
    if (NfcapdReader.recognises(start)) {
      return NFCAPD;
    }
    if (CaptureReader.recognises(start)) {
      return start[0] == '\n' ? PCAPNG : PCAP;
    }
    refuse(name, new String(start, ISO_8859_1), FOREIGN_BINARY);
    if (options.pattern() != null) {
      return TEXT_LOG;
    }
    if (options.keyColumn() != null && FIELDS.matcher(PlainText.preview(start)).find()) {
      return FIELD_LOG;
    }
    Optional<LogFormat> log = ZeekFolders.recognise(name, start);
    if (log.filter(LogFormat.ZEEK_OTHER::equals).isPresent()) {
      throw new BadInputException(
          name,
          "this is a Zeek log other than conn, notice and dns, or one such as open_conn that repeats those",
          "give one of those or their folder, or pick a field with --key-column");
    }
    if (log.isPresent()) {
      return LOG;
    }
    refuse(name, PlainText.preview(start), FOREIGN_TEXT);
    return PLAIN;
  }

  private static void refuse(String name, String start, List<Foreign> formats)
      throws BadInputException {
    for (Foreign format : formats) {
      if (format.start().matcher(start).lookingAt()) {
        throw new BadInputException(
            name, "this is " + format.what() + ", which is not supported", format.remedy());
      }
    }
  }

  /** The name that {@code sepia inspect} prints. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
