package org.sepia.capture.internal.scan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.sepia.capture.internal.tls.Leaf;

/**
 * What only several handshakes together show, as in sections 10.4.2.1 and 10.4.2.3 of Braun's
 * thesis.
 *
 * @param sharedKeys also those under one certificate
 * @param differByName the hosts that sent another chain without SNI than with it
 */
public record HostComparison(
    List<Reuse> sharedCertificates, List<Reuse> sharedKeys, List<String> differByName) {
  /**
   * A certificate or a key that several hosts have.
   *
   * @param addresses how many distinct ones those hosts are at
   * @param certificates how many distinct ones have it
   */
  public record Reuse(String sha256, List<String> hosts, long addresses, long certificates) {}

  public static HostComparison of(List<ScanAttempt> attempts) {
    List<ScanAttempt> shown =
        attempts.stream()
            .filter(
                attempt ->
                    attempt.outcome().isFinished()
                        && attempt.handshake() != null
                        && attempt.handshake().chain() != null)
            .toList();
    // Without SNI a named host shows its server's default certificate, which is not its own.
    List<ScanAttempt> own =
        shown.stream()
            .filter(attempt -> attempt.serverName() != null || !attempt.target().isNamed())
            .toList();
    List<String> differing =
        Multimaps.index(shown, ScanAttempt::target).asMap().entrySet().stream()
            .filter(host -> distinct(host.getValue(), ScanAttempt::chainHash) > 1)
            .map(host -> host.getKey().toString())
            .toList();
    return new HostComparison(
        reuse(own, Leaf::fingerprint), reuse(own, Leaf::keyFingerprint), differing);
  }

  /** The most widely shared first. */
  private static List<Reuse> reuse(List<ScanAttempt> attempts, Function<Leaf, String> hash) {
    return Multimaps.index(attempts, attempt -> hash.apply(leaf(attempt)))
        .asMap()
        .entrySet()
        .stream()
        .filter(group -> group.getValue().size() > 1)
        .map(
            group ->
                new Reuse(
                    group.getKey(),
                    group.getValue().stream().map(attempt -> attempt.target().toString()).toList(),
                    distinct(
                        group.getValue(), attempt -> requireNonNull(attempt.server()).getAddress()),
                    distinct(group.getValue(), attempt -> leaf(attempt).fingerprint())))
        .sorted(Comparator.comparingInt(reuse -> -reuse.hosts().size()))
        .toList();
  }

  private static long distinct(
      Collection<ScanAttempt> attempts, Function<ScanAttempt, Object> property) {
    return attempts.stream().map(property).distinct().count();
  }

  private static Leaf leaf(ScanAttempt attempt) {
    return requireNonNull(requireNonNull(attempt.handshake()).chain()).leaf();
  }
}
