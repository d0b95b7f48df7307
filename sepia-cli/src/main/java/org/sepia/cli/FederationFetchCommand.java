package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.cli.internal.output.ReviewReport;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.proposal.EditionCandidate;
import org.sepia.daemon.internal.proposal.EditionReview;
import org.sepia.daemon.internal.proposal.FetchedProposals;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Spelling;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation fetch}. */
@Command(
    name = "fetch",
    description =
        "Show a proposed edition, and install it if you accept it. The peer may be running.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia federation fetch --config input --config privacy --approve",
      "  sepia federation fetch received.toml --config input"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationFetchCommand implements Runnable {
  /** Each edition that is shown, and what was done at each peer if one was accepted. */
  private record Facts(
      List<ReviewReport> editions, List<Acceptance> accepted, List<String> warnings) {}

  @ParentCommand FederationCommand parent;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "A federation file that came by other means, as the first edition does.")
  @Nullable Path file;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The peer's own file, or its folder (default: peer.toml). Repeatable.")
  List<Path> configs = new ArrayList<>();

  @Option(
      names = "--accept",
      paramLabel = "DIGEST",
      description = "Install the edition with this digest, without asking.")
  @Nullable String digest;

  @Option(names = "--approve", description = "On accepting, also approve the new and changed jobs.")
  boolean approve;

  @Option(
      names = "--by",
      paramLabel = "MEMBER",
      description = "Look only at this member's proposal.")
  @Nullable String author;

  @Option(
      names = "--addresses",
      description =
          "Take the edition's addresses of the privacy peers, in place of those known here.")
  boolean newAddresses;

  @Option(names = "--json", description = "Print one JSON object, and ask nothing.")
  boolean json;

  private final Set<String> warnings = new LinkedHashSet<>();
  private List<PeerFile> peers = List.of();

  @Override
  public void run() {
    checkArgument(file == null || author == null, "Give either a file or --by.");
    Terminal terminal = parent.sepia.terminal;
    peers =
        (configs.isEmpty() ? List.of(Path.of(PeerFile.NAME)) : configs)
            .stream().map(PeerFile::read).toList();
    List<EditionCandidate> shown;
    try {
      shown = narrow(file == null ? fetch() : List.of(fromFile(file)));
    } finally {
      warnings.forEach(terminal::warn);
    }
    List<ReviewReport> reports =
        shown.stream().map(each -> ReviewReport.of(each, Instant.now())).toList();
    if (!json) {
      terminal.print(
          reports.stream()
              .map(report -> report.text(newAddresses) + "\n")
              .collect(Collectors.joining()));
    }
    List<EditionCandidate> choices = shown.stream().filter(this::wouldChange).toList();
    List<Acceptance> accepted = List.of();
    if (digest != null) {
      accepted = Acceptance.of(shown.get(0), approve);
    } else if (!json && choices.size() == 1 && terminal.confirms(question(choices.get(0)))) {
      accepted = Acceptance.of(choices.get(0), approve);
    }
    if (json) {
      terminal.print(Json.line(new Facts(reports, accepted, List.copyOf(warnings))));
    } else {
      terminal.print(
          accepted.isEmpty()
              ? advice(choices)
              : accepted.stream().map(Acceptance::text).collect(Collectors.joining()));
    }
  }

  private List<EditionReview> review(String where, String text) {
    return peers.stream()
        .map(peer -> EditionReview.of(peer, where, text, newAddresses, JobSettings::check))
        .toList();
  }

  private EditionCandidate fromFile(Path received) {
    EditionCandidate candidate = EditionCandidate.ofFile(received, this::review);
    if (candidate.effective().isBefore(Instant.now())
        && candidate.reviews().stream()
            .anyMatch(review -> review.isNew() && review.before().isPresent())) {
      warnings.add(
          "Edition %d was to take effect at %s; install it only if the other members have."
              .formatted(candidate.edition(), candidate.effective()));
    }
    return candidate;
  }

  /** The proposals, or in their place the edition in use, whose jobs may be left to approve. */
  private List<EditionCandidate> fetch() {
    Map<String, EditionCandidate> found = new LinkedHashMap<>();
    boolean unanswered = true;
    for (PeerFile peer : peers) {
      FetchedProposals fetched =
          FetchedProposals.fetch(peer, EditionArchive.forLinks(peer), Clock.systemUTC());
      unanswered &= fetched.isUnanswered();
      warnings.addAll(fetched.warnings());
      for (FetchedProposals.Entry entry : fetched.entries()) {
        Proposal proposal = entry.proposal();
        if (author == null || author.equals(proposal.author())) {
          found.computeIfAbsent(
              proposal.author() + proposal.digest(),
              unused -> EditionCandidate.of(entry, this::review));
        }
      }
    }
    if (unanswered) {
      throw new ComputationException(
          "No privacy peer answered; 'sepia doctor' says more, and 'sepia federation fetch FILE' needs none.");
    }
    checkArgument(
        author == null || !found.isEmpty(),
        "No privacy peer holds a proposal by %s; leave out --by to see what there is.",
        author);
    List<EditionCandidate> candidates = new ArrayList<>(found.values());
    if (candidates.stream().allMatch(each -> each.refusal().isPresent())) {
      PeerFile ahead =
          Collections.max(
              peers, Comparator.comparing(peer -> EditionArchive.forLinks(peer).latest().number()));
      candidates.add(EditionCandidate.ofFile(ahead.federation(), this::review));
    }
    return candidates;
  }

  /** What is to be shown. With a digest, that is exactly the one to install. */
  private List<EditionCandidate> narrow(List<EditionCandidate> all) {
    String wanted = digest;
    if (wanted == null) {
      boolean anyWaits = all.stream().anyMatch(EditionCandidate::isWaiting);
      return distinct(
          all.stream().filter(each -> !anyWaits || each.isWaiting() || each.refusal().isPresent()));
    }
    List<EditionCandidate> named =
        all.stream()
            .filter(each -> Ascii.equalsIgnoreCase(each.digest().toString(), wanted))
            .toList();
    List<EditionCandidate> fit = distinct(named.stream().filter(each -> each.refusal().isEmpty()));
    if (named.isEmpty()) {
      throw new ConfigException(
          "Option --accept",
          file == null
              ? "no proposal has the digest " + Spelling.quote(wanted)
              : file + " has another digest",
          "leave it out to see what there is, and give all 64 digits");
    } else if (fit.isEmpty()) {
      throw new IllegalArgumentException(named.get(0).refusal().orElseThrow());
    } else if (fit.size() > 1) {
      throw new ConfigException(
          "Option --accept",
          "members propose these terms with different addresses",
          "choose one with --by");
    }
    all.stream()
        .filter(other -> other.isWaiting() && !named.contains(other))
        .forEach(
            other ->
                warnings.add(
                    "%s proposes other terms, as edition %d."
                        .formatted(other.author().orElse("A file"), other.edition())));
    return fit;
  }

  /** Two members may propose the very same. */
  private static List<EditionCandidate> distinct(Stream<EditionCandidate> candidates) {
    Set<List<Edition>> seen = new HashSet<>();
    return candidates
        .filter(each -> each.refusal().isPresent() || seen.add(each.outcome()))
        .toList();
  }

  private Set<String> toApprove(EditionCandidate candidate) {
    return candidate.reviews().stream()
        .filter(review -> approve)
        .flatMap(Acceptance::approvable)
        .map(JobTerms::name)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private boolean wouldChange(EditionCandidate candidate) {
    return candidate.isWaiting() || !toApprove(candidate).isEmpty();
  }

  private String question(EditionCandidate candidate) {
    String jobs = String.join(", ", toApprove(candidate));
    return candidate.isWaiting()
        ? "Install edition %d%s?"
            .formatted(candidate.edition(), jobs.isEmpty() ? "" : ", and approve " + jobs)
        : "Approve " + jobs + "?";
  }

  private static String advice(List<EditionCandidate> choices) {
    return switch (choices.size()) {
      case 0 -> "There is nothing to install.\n";
      case 1 ->
          "Nothing was changed. To accept it, repeat the command with\n  --accept "
              + choices.get(0).digest()
              + "\n";
      default ->
          "Nothing was changed. These proposals compete: agree on one with the other members, and name it with --by MEMBER or --accept DIGEST.\n";
    };
  }
}
