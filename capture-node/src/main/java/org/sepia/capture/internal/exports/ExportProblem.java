package org.sepia.capture.internal.exports;

import java.util.Locale;

/** What keeps the flows from being the whole truth. Each is counted. */
public enum ExportProblem {
  NO_TEMPLATE(true, "sets of records that came before their template"),
  MALFORMED(true, "datagrams, templates or records that are damaged or cut short"),
  NOT_ALLOWED(true, "datagrams from addresses that are not among the exporters"),
  UNKNOWN_FORMAT(true, "datagrams that are not NetFlow v5 or v9, IPFIX or sFlow v5"),
  QUEUE_FULL(true, "datagrams dropped because they were not decoded in time"),
  KERNEL_DROPS(true, "datagrams dropped by the kernel (raise net.core.rmem_max)"),
  MISSING_DATAGRAMS(false, "datagrams missing from the exporters' sequence numbers"),
  MISSING_RECORDS(false, "records missing from the exporters' sequence numbers"),
  AGENT_DROPS(false, "samples that sFlow agents say they dropped"),
  NOT_IP(false, "sampled frames that show no IP header, left out"),
  OTHER_DIRECTION(false, "flows metered in the other direction, left out"),
  REVERSE_COUNTERS(false, "flows whose reverse or outgoing counters are left out"),
  NO_COUNTERS(false, "flows with no known counter of packets or bytes, which count as 0"),
  ONE_COUNTER(false, "flows with a counter of packets or of bytes alone; the other counts as 0"),
  EARLIER_TOTALS(false, "running totals of flows that began before the exports, counted whole"),
  UNKNOWN_RATE(false, "flows from a sampler whose rate is not known (set a sampling rate)"),
  IMPLAUSIBLE_TIME(false, "flows with an implausible end, given the time of their export"),
  FORGOTTEN(false, "templates, rates, flows or exporters forgotten for lack of room");

  final boolean skipped;
  final String description;

  ExportProblem(boolean skipped, String description) {
    this.skipped = skipped;
    this.description = description;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its place in an array of counts. */
  @SuppressWarnings("EnumOrdinal") // never stored or sent
  int slot() {
    return ordinal();
  }
}
