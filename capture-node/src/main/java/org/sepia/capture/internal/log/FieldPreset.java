package org.sepia.capture.internal.log;

import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * A log whose fields have names, be it in JSON or in rows.
 *
 * @param synonyms what it calls each of the {@link RecordFields}
 * @param signature of its alerts, or empty if it holds flows
 * @param layouts the orders of columns in which its rows are read without a header
 */
record FieldPreset(Map<String, List<String>> synonyms, String signature, List<Layout> layouts) {
  /** The names of the first columns of a row that begins like this. */
  record Layout(Pattern start, List<String> columns) {
    Layout(String start, String columns) {
      this(Pattern.compile(start), Splitter.on(' ').splitToList(columns));
    }
  }

  private static final String SNORT_2 =
      LogTime.SNORT
          + " ?,\\d++,\\d++,\\d++,\".*\",[\\w-]*+,[\\p{XDigit}:.]*+,\\d*+,[\\p{XDigit}:.]*+,\\d*+";
  private static final String SNORT_2_COLUMNS =
      "timestamp sig_generator sig_id sig_rev msg proto src srcport dst dstport";
  private static final String SNORT_3 = LogTime.SNORT + ", \\d++, \\w++, \\w++, \\d++, \\w++, ";
  private static final String SNORT_3_COLUMNS = "timestamp pkt_num proto pkt_gen pkt_len dir ";

  /** alert_json and alert_csv of Snort 3, and alert_csv of Snort 2 and of pfSense. */
  static final FieldPreset SNORT =
      new FieldPreset(
          EntryFields.synonyms(
              """
              time seconds timestamp
              src src_addr src
              dst dst_addr dst
              sport src_port srcport
              dport dst_port dstport
              srcEnd src_ap
              dstEnd dst_ap
              proto proto
              type icmp_type icmptype
              code icmp_code icmpcode
              rule rule
              gid gid sig_generator
              sid sid sig_id
              priority priority
              """),
          "snort",
          List.of(
              new Layout(
                  SNORT_2 + ",\\d*+,[^,]*+,\\d++(?:,\\w*+,\\w*+)?$",
                  SNORT_2_COLUMNS + " id classification priority"),
              new Layout(
                  SNORT_2 + "(?:,[^,]*+){17}$",
                  SNORT_2_COLUMNS + " -".repeat(13) + " icmptype icmpcode"),
              new Layout(SNORT_2 + "(?:,|$)", SNORT_2_COLUMNS),
              new Layout(
                  SNORT_3 + "(?:[\\p{XDigit}:.]*:\\d++, ){2}\\d++:\\d++:",
                  SNORT_3_COLUMNS + "src_ap dst_ap rule"),
              // A common choice of fields. Other numbers, such as gid and sid, come in runs.
              new Layout(
                  SNORT_3
                      + "(?:[\\p{XDigit}:.]*+, \\d*+, ){2}[^,]*+, \\d++:\\d++:\\d++, \\d++, (?!\\d)",
                  SNORT_3_COLUMNS + "src_addr src_port dst_addr dst_port service rule priority")));

  private static final String AWS_2 =
      "\\d{1,2} (?:\\d{12}|unknown|-) (?:eni-\\S++|-)(?: \\S++){9} (?:ACCEPT|REJECT|-) (?:OK|NODATA|SKIPDATA)";
  private static final String AWS_2_COLUMNS =
      "version account_id interface_id srcaddr dstaddr srcport dstport protocol packets bytes start end action log_status";

  /** VPC flow logs. An export from CloudWatch has a time before each row. */
  static final FieldPreset AWS_VPC =
      new FieldPreset(
          EntryFields.synonyms(
              """
              time start end
              end end
              src srcaddr pkt_srcaddr
              dst dstaddr pkt_dstaddr
              sport srcport
              dport dstport
              proto protocol
              flags tcp_flags
              packets packets
              bytes bytes
              status log_status
              """),
          "",
          List.of(
              new Layout(AWS_2, AWS_2_COLUMNS),
              new Layout("\\d{4}-\\S++ " + AWS_2, "- " + AWS_2_COLUMNS)));

  static final FieldPreset COWRIE =
      new FieldPreset(
          EntryFields.synonyms(
              """
              time timestamp
              src src_ip
              dst dst_ip
              sport src_port
              dport dst_port
              """),
          "cowrie",
          List.of());

  /** In Cowrie's other events, such as a request to forward a port, the client chooses src_ip. */
  private static final Map<String, String> COWRIE_EVENTS =
      Map.of(
          "cowrie.session.connect", "cowrie:connect",
          "cowrie.login.failed", "cowrie:failed_login",
          "cowrie.login.success", "cowrie:login");

  /** As {@link EntryParser#parse}, for an entry with these fields under the log's own names. */
  boolean read(EntryFields own, LogTime time, FlowRecord record) throws BadEntryException {
    EntryFields fields = own.renamed(synonyms);
    String status = fields.get("status");
    if ("SKIPDATA".equals(status)) {
      throw new BadEntryException("it says that AWS left flows out");
    }
    String raised = signature;
    if (equals(COWRIE)) {
      raised = COWRIE_EVENTS.get(own.text("eventid"));
      record.protocol = FlowRecord.TCP;
    }
    if (raised == null || "NODATA".equals(status)) {
      return false;
    }
    RecordFields.read(fields, raised, time, record);
    if (record.ipVersion == 0
        && record.signature.equals(signature)
        && record.packets + record.bytes == 0) {
      if (signature.isEmpty()) {
        return false; // NODATA, without the column that says so
      }
      throw new BadEntryException("it has neither a rule nor an address");
    }
    return true;
  }

  EntryParser json(LogTime time) {
    return (entry, record) -> read(EntryFields.ofJson(entry), time, record);
  }

  /** How many of its fields these columns hold. */
  long knows(List<String> columns) {
    return synonyms.values().stream()
        .filter(names -> !Collections.disjoint(names, columns))
        .count();
  }
}
