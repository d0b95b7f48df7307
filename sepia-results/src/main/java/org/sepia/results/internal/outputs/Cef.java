package org.sepia.results.internal.outputs;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.sepia.files.internal.Unicode;
import org.sepia.results.internal.sightings.TypedKey;

/** An announcement in the Common Event Format. Nothing from outside gets into its header. */
final class Cef {
  /** What the format has no escape for, and a terminal would act on. */
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final JsonNode fields;
  private final StringJoiner extension = new StringJoiner(" ");

  private Cef(JsonNode fields) {
    this.fields = fields;
  }

  static String of(JsonNode announcement) {
    Cef cef = new Cef(announcement);
    // rsyslog's parser, liblognorm 2.0.6, loses the first letter of the first name, so this one is
    // spare.
    cef.put("cat", cef.text("type"));
    cef.put("externalId", cef.text("id"));
    cef.labelled("cs1", "federation");
    cef.labelled("cs2", "job");
    cef.labelled("cs3", "tlp");
    String kind = cef.text("type").equals("sighting") ? cef.sighting() : cef.anomaly();
    return "CEF:0|SEPIA|input-peer|1|" + kind + "|" + cef.extension;
  }

  /** Adds the fields, and returns the header's class, name and severity. */
  private String sighting() {
    put("start", time("first_seen"));
    put("end", time("last_seen"));
    put("cnt", text("windows"));
    put("deviceCustomDate1Label", "expires");
    put("deviceCustomDate1", time("expires"));
    labelled("cn1", "peers");
    labelled("cs5", "ours");
    TypedKey key = TypedKey.of(text("key"));
    switch (key.kind()) {
      case ADDRESS -> address(key.value());
      case DOMAIN -> put("dhost", key.value());
      case HASH -> put("fileHash", key.value());
      case URL, TEXT -> {}
    }
    labelled("cs4", "key");
    return "sighting|New sighting|5";
  }

  /** Only a job over traffic says on which end it was, and these fields take no prefix. */
  private void address(String address) {
    boolean source = text("feature").startsWith("src");
    if ((source || text("feature").startsWith("dst")) && !address.contains("/")) {
      put(address.contains(":") ? (source ? "c6a2" : "c6a3") : (source ? "src" : "dst"), address);
    }
  }

  private String anomaly() {
    put("start", time("start"));
    put("end", time("end"));
    labelled("cs4", "series");
    labelled("cs5", "view");
    labelled("cs6", "direction");
    labelled("cfp1", "value");
    labelled("cfp2", "threshold");
    labelled("cfp3", "size");
    return text("state").equals("began")
        ? "anomaly-began|Anomaly began|6"
        : "anomaly-ended|Anomaly ended|2";
  }

  private String text(String field) {
    JsonNode value = fields.path(field);
    return value.isDouble() ? value.decimalValue().toPlainString() : value.asText();
  }

  private String time(String field) {
    return Long.toString(Instant.parse(text(field)).toEpochMilli());
  }

  private void labelled(String name, String field) {
    if (fields.has(field)) {
      put(name + "Label", field);
      put(name, text(field));
    }
  }

  private void put(String name, String value) {
    String escaped =
        value.replace("\\", "\\\\").replace("=", "\\=").replace("\n", "\\n").replace("\r", "\\r");
    extension.add(
        name + "=" + CONTROL.matcher(escaped).replaceAll(String.valueOf(Unicode.REPLACEMENT)));
  }
}
