package org.sepia.inputpeer.internal.summary;

import java.util.List;
import java.util.Optional;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.WeightUse;

/**
 * Enforces the unit of differential privacy: what one of the member's own hosts, or one IPv6 /64,
 * adds to a summary. A record is charged to its source if that is own, and otherwise to its
 * destination. Whether it counts depends only on the earlier records of that host, so taking a host
 * away changes the totals by no more than the cap.
 */
public final class HostCap implements Accumulator {
  /** Hosts, and pairs of a host and a key. Dropping any would let one host displace others. */
  static final int MAX_ROWS = 2_000_000;

  /**
   * The cap.
   *
   * @param ofKeys whether it is on the different values of the feature, and not on their amounts
   */
  public record Limit(long most, boolean ofKeys) {
    /** That of a job with noise, whose result adds up so many summaries. */
    public static Optional<Limit> of(Protocol<?> protocol, Job job, int summaries) {
      return Noise.of(job)
          .map(
              noise ->
                  new Limit(
                      noise.sensitivity() / summaries,
                      protocol.weightUse(job) == WeightUse.IGNORED));
    }
  }

  private final Accumulator totals;
  private final Feature feature;
  private final Limit limit;
  private final PrefixSet own;
  private final KeyRows hosts = new KeyRows();
  private final KeyRows pairs = new KeyRows();
  private final Value host = new Value();
  private final Value pair = new Value();
  private long foreign;
  private long withoutBin;
  private long cut;

  HostCap(Accumulator totals, Feature feature, Limit limit, List<Prefix> ownPrefixes) {
    this.totals = totals;
    this.feature = feature;
    this.limit = limit;
    own = new PrefixSet(ownPrefixes);
  }

  /** Refuses a feature that cannot have noise. */
  public static void check(Feature feature) throws BadInputException {
    if (feature.isVolume()) {
      throw new BadInputException(
          "Feature volume",
          "it mixes flows, packets and bytes, and no one sensitivity suits them",
          "for noise use the feature protocol, with one count");
    }
  }

  @Override
  public void add(FlowRecord flow, long amount) {
    boolean outgoing = own.containsSource(flow);
    if (!outgoing && !own.containsDestination(flow)) {
      foreign++;
    } else if (amount > 0 && !isFull() && feature.extract(flow, pair.next())) {
      if (totals instanceof Histogram && feature.bin(pair.next()) < 0) {
        withoutBin++; // never an error, which would show that there was one
      } else {
        identify(flow, outgoing, host);
        identify(flow, outgoing, pair);
        charge(flow, amount);
      }
    }
  }

  private static void identify(FlowRecord flow, boolean source, Value into) {
    long high = source ? flow.srcHigh : flow.dstHigh;
    long low = source ? flow.srcLow : flow.dstLow;
    boolean isIpv4 = flow.ipVersion == 4 || (high == 0 && low >>> 32 == 0xffff);
    into.ipVersion = isIpv4 ? 4 : 6;
    into.high = isIpv4 ? 0 : high;
    into.low = isIpv4 ? low & 0xffff_ffffL : 0;
  }

  private void charge(FlowRecord flow, long amount) {
    int row = hosts.row(host, 0);
    long left = limit.most() - hosts.weight(row);
    long wanted = limit.ofKeys() ? 1 : amount;
    if (limit.ofKeys() && left > 0) {
      int known = pairs.size();
      var unused = pairs.row(pair, 0);
      wanted = pairs.size() > known ? 1 : 0;
    }
    long taken = Math.min(wanted, left);
    cut += taken < wanted ? 1 : 0;
    if (taken > 0) {
      hosts.setWeight(row, hosts.weight(row) + taken);
      totals.add(flow, taken);
    }
  }

  /** Whether there were too many hosts, so that the summary is only a part. */
  boolean isFull() {
    return hosts.size() + pairs.size() > MAX_ROWS;
  }

  @Override
  public Input finish(String name, List<String> warnings) throws BadInputException {
    if (foreign > 0) {
      warnings.add(
          name + ": records with no address in the own prefixes (" + foreign + ") are left out.");
    }
    if (withoutBin > 0) {
      warnings.add(
          "%s: records with no bin in a vector of %s (%s) are left out."
              .formatted(name, feature, withoutBin));
    }
    if (cut > 0) {
      warnings.add(
          "%s: records that came at or after their host's cap of %s (%s) are cut down or left out."
              .formatted(name, limit.most(), cut));
    }
    if (isFull()) {
      warnings.add(name + ": there are over " + MAX_ROWS + " hosts and keys of hosts to cap.");
    }
    return totals.finish(name, warnings);
  }
}
