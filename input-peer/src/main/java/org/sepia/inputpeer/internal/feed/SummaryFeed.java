package org.sepia.inputpeer.internal.feed;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;

/** Adds up the summaries that a member's collectors have written of each window. */
public final class SummaryFeed implements Feed {
  private final DataSetup setup;
  private final Clock clock;
  private final SummaryFolder folder;
  private long missingParts;
  private List<String> problems = List.of();

  /** For a table with the key {@code summaries}. */
  public SummaryFeed(DataSetup setup, Clock clock) {
    this.setup = setup;
    this.clock = clock;
    folder = new SummaryFolder(setup.table().path("summaries").orElseThrow());
  }

  @Override
  public Optional<Reading> read(Batch batch) throws BadInputException {
    DataSetup present = setup.afresh();
    List<String> absent = absent(batch);
    List<String> notes = new ArrayList<>();
    if (!absent.isEmpty()) {
      // Between the collectors' longest allowance and the moment at which the peer would abstain.
      Instant patience =
          batch.end().plus(batch.edition().timing().deadline().multipliedBy(7).dividedBy(10));
      if (!present.rules().submitsPartial()
          || absent.equals(setup.parts())
          || clock.instant().isBefore(patience)) {
        throw new BadInputException(
            folder.path().toString(),
            "there is no summary of this window from " + String.join(", ", absent),
            "check 'sepia summarise' there, and how its files get here");
      }
      notes.add("Added without the summaries of " + String.join(", ", absent) + ".");
    }
    List<JobTerms> jobs = present.jobs(batch);
    Set<String> capped =
        jobs.stream()
            .filter(job -> setup.parts().size() > 1 && JobSettings.cap(job).isPresent())
            .map(JobTerms::name)
            .collect(toImmutableSet());
    for (String job : capped) {
      notes.add(
          "The job %s has noise, and each part would give a host the whole cap; read its data at one collector."
              .formatted(job));
    }
    Map<String, String> readers = new HashMap<>();
    PartTotals totals = new PartTotals(setup.memory() / 2); // and a part as it is read
    boolean silent = true;
    for (String name : setup.parts()) {
      if (!absent.contains(name)) {
        CollectorPart part = folder.read(batch, jobs, name, present.neverShare());
        for (String shard : part.shards()) {
          String other = readers.put(shard, name);
          if (other != null) {
            throw new BadInputException(
                folder.path().toString(),
                "%s and %s have both read %s"
                    .formatted(other, name, BadInputException.quote(shard)),
                "give each partition to one of them");
          }
        }
        if (part.silent()) {
          notes.add(name + " had no record.");
        }
        silent &= part.silent();
        add(totals, part);
      }
    }
    CollectorPart sum =
        new CollectorPart(
            totals.finish().incomplete(capped).noting(notes),
            silent,
            Set.of(),
            present.neverShare());
    return Optional.of(sum.whole(setup.data(), present.rules()));
  }

  private List<String> absent(Batch batch) {
    return setup.parts().stream().filter(part -> !Files.exists(folder.file(batch, part))).toList();
  }

  private void add(PartTotals totals, CollectorPart part) throws BadInputException {
    try {
      totals.add(part.reading());
    } catch (ArithmeticException e) {
      throw new BadInputException(
          folder.path().toString(), "a total passes 2^62", "check the exporters' counters");
    }
  }

  @Override
  public void journalled(Batch batch) {
    List<String> absent = absent(batch);
    missingParts += absent.size();
    List<String> found = new ArrayList<>();
    if (!absent.isEmpty()) {
      found.add(
          "There was no summary from %s for the %s.".formatted(String.join(", ", absent), batch));
    }
    try {
      folder.expire(batch);
    } catch (UncheckedIOException e) {
      found.add(String.valueOf(e.getMessage()));
    }
    problems = found;
  }

  @Override
  public Map<String, Long> leftOut() {
    return Map.of("missing_parts", missingParts);
  }

  @Override
  public List<String> problems() {
    return problems;
  }
}
