package org.sepia.capture.internal.log;

import static org.sepia.capture.internal.stream.SourceContent.ALERTS;
import static org.sepia.capture.internal.stream.SourceContent.FLOWS;
import static org.sepia.capture.internal.stream.SourceContent.QUERIES;
import static org.sepia.capture.internal.stream.SourceContent.REQUESTS;

import com.google.common.collect.ImmutableSet;
import java.util.Locale;
import java.util.Set;
import org.sepia.capture.internal.stream.SourceContent;

/**
 * The kinds of text that hold flows, alerts, DNS queries or requests. {@link LogDetection} tells
 * them apart.
 */
public enum LogFormat {
  NFDUMP_CSV(FLOWS),
  NFDUMP_JSON(FLOWS),
  GOFLOW2_JSON(FLOWS),
  SURICATA_EVE(FLOWS, ALERTS, QUERIES),
  SNORT_FAST(ALERTS),
  ZEEK_CONN(FLOWS),
  ZEEK_NOTICE(ALERTS),
  ZEEK_DNS(QUERIES),
  /** Any other log of Zeek's, which is refused or passed over. */
  ZEEK_OTHER,
  SNORT_SYSLOG(ALERTS),
  SNORT_CSV(ALERTS),
  SNORT_JSON(ALERTS),
  SSHD(ALERTS),
  FAIL2BAN(ALERTS),
  NETFILTER(ALERTS),
  ACCESS_LOG(ALERTS, REQUESTS),
  /** It begins with other programs' lines. */
  SYSLOG(ALERTS),
  COWRIE(ALERTS),
  AWS_VPC(FLOWS),
  SQUID(REQUESTS),
  REQUEST_TABLE(REQUESTS);

  private final ImmutableSet<SourceContent> contents;

  LogFormat(SourceContent... contents) {
    this.contents = ImmutableSet.copyOf(contents);
  }

  public EntryParser parser(LogTime time) {
    EntryParser parser =
        switch (this) {
          case NFDUMP_CSV -> new NfdumpCsv(time);
          case NFDUMP_JSON -> new NfdumpFlows(time);
          case GOFLOW2_JSON -> new GoflowRecords();
          case SURICATA_EVE -> new EveEvents(time);
          case SNORT_FAST -> new FastAlerts(time);
          case ZEEK_CONN, ZEEK_NOTICE, ZEEK_DNS, ZEEK_OTHER -> new ZeekLogs(time);
          case SNORT_SYSLOG, SSHD, FAIL2BAN, NETFILTER, ACCESS_LOG, SYSLOG ->
              new TextAlerts(this, time);
          case SNORT_CSV -> new PresetRows(FieldPreset.SNORT, time);
          case SNORT_JSON -> FieldPreset.SNORT.json(time);
          case SQUID -> new SquidLines(time);
          case REQUEST_TABLE -> new DownloadRows(time);
          case COWRIE -> FieldPreset.COWRIE.json(time);
          case AWS_VPC -> new PresetRows(FieldPreset.AWS_VPC, time);
        };
    return this == REQUEST_TABLE ? parser : new ShippedEntries(parser, time);
  }

  public Set<SourceContent> contents() {
    return contents;
  }

  public boolean isTable() {
    return this == NFDUMP_CSV || this == SNORT_CSV || this == AWS_VPC || this == REQUEST_TABLE;
  }

  public boolean isZeek() {
    return name().startsWith("ZEEK");
  }

  /** The name that {@code sepia inspect} prints. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
