package org.sepia.cli;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.EditionWarnings;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.internal.window.Layout;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation check}. */
@Command(
    name = "check",
    description = "Check a federation file, and show its terms with their defaults.",
    footerHeading = "%nExample:%n",
    footer = "  sepia federation check federation.toml")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationCheckCommand implements Runnable {
  private record Listed(
      String name,
      String role,
      String organisation,
      @Nullable String address,
      String fingerprint) {}

  private record Planned(
      String name,
      String protocol,
      String data,
      int minInputs,
      int shareBytes,
      @JsonIgnore String when) {}

  private record Facts(
      String name,
      int format,
      int edition,
      String digest,
      String effective,
      int threshold,
      int outagesSurvived,
      String security,
      int outagesIfPassive,
      @Nullable Integer outagesIfActive,
      long windowSeconds,
      long deadlineSeconds,
      long keepSharesSeconds,
      long keepResultsSeconds,
      List<Listed> members,
      List<Planned> jobs,
      List<String> warnings) {}

  @ParentCommand FederationCommand parent;

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: federation.toml.")
  @Nullable Path given;

  @Option(
      names = {"-f", "--federation"},
      paramLabel = "FILE",
      description = "The same.")
  Path file = Path.of(FederationCommand.FILE);

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    Edition edition =
        FederationFile.read(Objects.requireNonNullElse(given, file), JobSettings::check);
    Timing timing = edition.timing();
    Facts facts =
        new Facts(
            edition.name(),
            edition.format(),
            edition.number(),
            edition.digest().toString(),
            edition.effective().toString(),
            edition.members().threshold(),
            edition.outagesSurvived(),
            edition.isActive() ? "active" : "passive",
            edition.privacyPeers().size() - edition.quorum(false),
            edition.obstacleToActive().isPresent()
                ? null
                : edition.privacyPeers().size() - edition.quorum(true),
            timing.window().toSeconds(),
            timing.deadline().toSeconds(),
            timing.keepShares().toSeconds(),
            timing.keepResults().toSeconds(),
            Membership.members(edition).stream().map(member -> listed(edition, member)).toList(),
            edition.jobs().stream().map(job -> planned(job, timing.window())).toList(),
            EditionWarnings.of(edition, Instant.now()));
    parent.sepia.terminal.print(json ? Json.line(facts) : text(facts, edition));
    facts.warnings().forEach(parent.sepia.terminal::warn);
  }

  private static Listed listed(Edition edition, Member member) {
    String address =
        member instanceof Member.PrivacyPeer peer ? Values.spell(peer.address()) : null;
    return new Listed(
        member.name(),
        Role.of(member).toString(),
        edition.organisation(member.name()),
        address,
        Fingerprint.of(member.certificate()));
  }

  private static Planned planned(JobTerms job, Duration window) {
    String when =
        (job.isQuestion() ? "when asked" : "every " + Timing.spell(job.every(window)))
            + (job.scope().over() == null ? "" : ", over " + Timing.spell(job.over(window)));
    Layout layout = job.layout();
    return new Planned(
        job.name(),
        layout.protocol().name(),
        job.data(),
        layout.job().minInputs(),
        layout.size(),
        when);
  }

  private static String text(Facts facts, Edition edition) {
    Timing timing = edition.timing();
    Integer ifActive = facts.outagesIfActive();
    String otherMode =
        edition.isActive()
            ? "; passive would survive " + Text.count(facts.outagesIfPassive(), "outage")
            : ifActive == null
                ? "; active is not possible, as " + edition.obstacleToActive().orElseThrow()
                : "; active is possible, and would survive " + Text.count(ifActive, "outage");
    List<List<String>> settings =
        List.of(
            List.of("federation", facts.name()),
            List.of("format", Integer.toString(facts.format())),
            List.of("edition", facts.edition() + ", effective " + facts.effective()),
            List.of("digest", facts.digest()),
            List.of("threshold", Integer.toString(facts.threshold())),
            List.of("security", facts.security() + otherMode),
            List.of("outages survived", Integer.toString(facts.outagesSurvived())),
            List.of("window", Timing.spell(timing.window())),
            List.of("deadline", Timing.spell(timing.deadline())),
            List.of("keep-shares", Timing.spell(timing.keepShares())),
            List.of("keep-results", Timing.spell(timing.keepResults())));
    List<List<String>> members = new ArrayList<>();
    for (Listed m : facts.members()) {
      String address = Objects.requireNonNullElse(m.address(), "-");
      members.add(List.of(m.name(), m.role(), m.organisation(), address, m.fingerprint()));
    }
    List<List<String>> jobs = new ArrayList<>();
    for (Planned j : facts.jobs()) {
      jobs.add(
          List.of(
              j.name(),
              j.protocol(),
              j.data(),
              Text.number(j.minInputs()),
              Text.bytes(j.shareBytes()),
              j.when()));
    }
    return String.join(
        "\n",
        new TextTable(List.of(), settings).text(""),
        new TextTable(List.of("member", "role", "organisation", "address", "fingerprint"), members)
            .text(""),
        new TextTable(
                List.of("job", "protocol", "data", "min-inputs", "most to a privacy peer", "when"),
                jobs)
            .text(""));
  }
}
