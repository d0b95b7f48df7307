package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.primitives.Longs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;

/**
 * What the operator knows and the datagrams may not tell.
 *
 * @param defaultRate the sampling rate where none is announced, or 0
 * @param fixedRates by exporter; they hold whatever is announced
 * @param direction flows that say they were metered the other way are left out
 */
public record ExportOptions(long defaultRate, Map<Prefix, Long> fixedRates, Direction direction) {
  public static final ExportOptions DEFAULT = new ExportOptions(0, Map.of(), Direction.BOTH);

  static final long HIGHEST_RATE = 0xffff_ffffL;

  /** Where traffic is metered: as it enters the exporter, or as it leaves. */
  public enum Direction {
    BOTH,
    INGRESS,
    EGRESS;

    /** Reads its name; a complaint names the place {@code where}. */
    public static Direction parse(String where, String name) throws BadInputException {
      try {
        return valueOf(name.toUpperCase(Locale.ROOT));
      } catch (IllegalArgumentException e) {
        throw new BadInputException(
            where, quote(name) + " is no direction", "use ingress, egress or both");
      }
    }
  }

  public ExportOptions {
    fixedRates = Map.copyOf(fixedRates);
  }

  /**
   * Reads rates written {@code 1000} or {@code 192.0.2.1=1000}, found at the place {@code where}.
   */
  public static ExportOptions parse(String where, List<String> rates, Direction direction)
      throws BadInputException {
    long defaultRate = 0;
    Map<Prefix, Long> fixed = new HashMap<>();
    for (String text : rates) {
      int equals = text.indexOf('=');
      Long rate = Longs.tryParse(text.substring(equals + 1).strip());
      Optional<Prefix> exporters = Prefix.tryParse(text.substring(0, Math.max(equals, 0)).strip());
      if (rate == null || rate < 1 || rate > HIGHEST_RATE || (equals >= 0 && exporters.isEmpty())) {
        throw new BadInputException(
            where,
            quote(text) + " is no sampling rate",
            "write 1000 for one packet in a thousand, or 192.0.2.1=1000 for one exporter");
      }
      if (exporters.isPresent() ? fixed.put(exporters.get(), rate) != null : defaultRate != 0) {
        throw new BadInputException(
            where, quote(text) + " is a second rate for the same exporters", "keep one");
      }
      defaultRate = exporters.isPresent() ? defaultRate : rate;
    }
    return new ExportOptions(defaultRate, fixed, direction);
  }

  /** The rate of an exporter's flow, given the one announced. 0 stands for none. */
  public double rate(@Nullable Prefix exporter, double announced) {
    long fixed = exporter == null || fixedRates.isEmpty() ? 0 : fixedRate(exporter);
    return fixed > 0 ? fixed : announced > 0 ? announced : defaultRate;
  }

  /** The rate of the longest prefix that holds the exporter, or 0. */
  long fixedRate(Prefix exporter) {
    return fixedRates.entrySet().stream()
        .filter(entry -> entry.getKey().contains(exporter))
        .max(Comparator.comparingInt(entry -> entry.getKey().length()))
        .map(Map.Entry::getValue)
        .orElse(0L);
  }
}
