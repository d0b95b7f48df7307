package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.exports.Element.BOOT_MILLIS;
import static org.sepia.capture.internal.exports.Element.DURATION_MICROS;
import static org.sepia.capture.internal.exports.Element.DURATION_MILLIS;
import static org.sepia.capture.internal.exports.Element.END_MICROS_AGO;
import static org.sepia.capture.internal.exports.Element.END_MILLIS;
import static org.sepia.capture.internal.exports.Element.END_NTP;
import static org.sepia.capture.internal.exports.Element.END_SECONDS;
import static org.sepia.capture.internal.exports.Element.END_UPTIME;
import static org.sepia.capture.internal.exports.Element.OBSERVED_MILLIS;
import static org.sepia.capture.internal.exports.Element.OBSERVED_NTP;
import static org.sepia.capture.internal.exports.Element.OBSERVED_SECONDS;
import static org.sepia.capture.internal.exports.Element.START_MICROS_AGO;
import static org.sepia.capture.internal.exports.Element.START_MILLIS;
import static org.sepia.capture.internal.exports.Element.START_NTP;
import static org.sepia.capture.internal.exports.Element.START_SECONDS;
import static org.sepia.capture.internal.exports.Element.START_UPTIME;
import static org.sepia.capture.internal.exports.FlowTimes.UNKNOWN;

import org.sepia.capture.internal.flow.FlowRecord;

/** Finds a flow's start and end among the elements of its record. */
final class RecordTimes {
  private static final int MOST_EXPORTERS = 16_384;

  /** IPFIX has no uptime in its header, but may tell the boot time in an options record. */
  private final LruMap<ExportStream, Long> bootTimes;

  private final ExportProblemCounts problems;

  RecordTimes(ExportProblemCounts problems) {
    this.problems = problems;
    bootTimes = new LruMap<>(MOST_EXPORTERS, problems);
  }

  void learn(ExportStream stream, RecordValues options) {
    if (options.get(BOOT_MILLIS) > 0) {
      bootTimes.put(stream, options.get(BOOT_MILLIS));
    }
  }

  void set(FlowRecord flow, RecordValues fields, ExportHeader message) {
    long exported = message.exportMillis();
    long start = absolute(fields, START_MILLIS, START_NTP, START_SECONDS);
    long end = absolute(fields, END_MILLIS, END_NTP, END_SECONDS);
    if (start == UNKNOWN) {
      start = relative(fields, START_MICROS_AGO, START_UPTIME, message);
    }
    if (end == UNKNOWN) {
      end = relative(fields, END_MICROS_AGO, END_UPTIME, message);
    }
    long duration = Math.max(fields.get(DURATION_MILLIS), fields.get(DURATION_MICROS) / 1000);
    if (end == UNKNOWN
        && start != UNKNOWN
        && (fields.has(DURATION_MILLIS) || fields.has(DURATION_MICROS))) {
      end = start + duration;
    } else if (end == UNKNOWN) {
      end = absolute(fields, OBSERVED_MILLIS, OBSERVED_NTP, OBSERVED_SECONDS);
    }
    if (start == UNKNOWN && end != UNKNOWN) {
      start = end - duration;
    }
    FlowTimes.set(flow, start, end, exported, problems);
  }

  private static long absolute(RecordValues fields, Element millis, Element ntp, Element seconds) {
    if (fields.get(millis) != 0) {
      return fields.get(millis);
    }
    return fields.get(ntp) != 0 ? FlowTimes.ofNtp(fields.get(ntp)) : fields.get(seconds) * 1000;
  }

  private long relative(
      RecordValues fields, Element microsAgo, Element uptime, ExportHeader message) {
    if (fields.has(microsAgo)) {
      return message.exportMillis() - fields.get(microsAgo) / 1000;
    }
    return fields.has(uptime)
        ? FlowTimes.ofUptime(
            fields.get(uptime), uptimeAtExport(fields, message), message.exportMillis())
        : UNKNOWN;
  }

  /** Without a boot time only the duration is known, and the flow is taken to have just ended. */
  private long uptimeAtExport(RecordValues fields, ExportHeader message) {
    if (message.uptime() != ExportHeader.NO_UPTIME) {
      return message.uptime();
    }
    if (fields.get(BOOT_MILLIS) > 0) {
      return message.exportMillis() - fields.get(BOOT_MILLIS);
    }
    Long boot = bootTimes.get(message.stream());
    return boot != null
        ? message.exportMillis() - boot
        : fields.get(fields.has(END_UPTIME) ? END_UPTIME : START_UPTIME);
  }
}
