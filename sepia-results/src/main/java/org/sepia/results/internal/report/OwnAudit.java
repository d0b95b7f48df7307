package org.sepia.results.internal.report;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.sepia.results.internal.analysis.StoredTerms;

/** What the peer's own audit log says of a window, which alone knows why we were not in it. */
@FunctionalInterface
public interface OwnAudit {
  OwnAudit NONE = (job, window) -> Optional.empty();

  /**
   * The entries about one job's window.
   *
   * @param text whole sentences
   */
  record Account(boolean submitted, String text) {}

  Optional<Account> of(StoredTerms job, Instant window);

  /**
   * The starts of the windows since some time in which a check between the privacy peers failed,
   * the latest first.
   */
  default List<Instant> alarms(Instant since) {
    return List.of();
  }
}
