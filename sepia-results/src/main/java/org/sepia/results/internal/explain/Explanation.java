package org.sepia.results.internal.explain;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/**
 * One job, as paragraphs under the questions that a member's lawyer asks.
 *
 * @param approval the code of exactly these terms
 * @param approved whether the input peer has approved them; null if there is no input peer
 */
public record Explanation(
    String job,
    String federation,
    int edition,
    String approval,
    @Nullable Boolean approved,
    List<Part> parts,
    SortedMap<String, String> terms) {
  private static final int WIDTH = 80;
  private static final String BUILT_IN = "org.sepia.protocols";

  /** A question and its answer. */
  public record Part(String heading, List<String> paragraphs) {
    public void appendTo(StringBuilder text) {
      text.append('\n').append(heading).append('\n');
      paragraphs.forEach(paragraph -> wrap(paragraph, text));
    }
  }

  /** Explains a job, with what the peer's own file adds if it is an input peer's. */
  public static Explanation of(Edition edition, JobTerms job, @Nullable PeerFile peer) {
    return of(edition, job, peer, NoiseUse.UNKNOWN);
  }

  /** The same, with what its journal adds. */
  public static Explanation of(
      Edition edition, JobTerms job, @Nullable PeerFile peer, NoiseUse use) {
    PeerFile own = peer != null && peer.role() == Role.INPUT_PEER ? peer : null;
    Disclosure disclosure = disclosure(job.layout().protocol(), job.layout().job());
    List<Part> parts = new ArrayList<>();
    parts.add(new Part("What is used", used(edition, job, own)));
    parts.add(new Part("What leaves your network", sent(edition, job)));
    parts.add(new Part("Who learns what", learnt(edition, job, disclosure)));
    parts.addAll(NoiseParagraphs.of(edition, job, own, use));
    parts.add(new Part("What this assumes", assumed(edition, job)));
    parts.add(new Part("How long it is kept", kept(edition, job)));
    parts.add(new Part("What the result can give away", caveats(edition, job, disclosure)));
    return of(edition, job, own, parts);
  }

  static Explanation of(Edition edition, JobTerms job, @Nullable PeerFile own, List<Part> parts) {
    return new Explanation(
        job.name(),
        edition.name(),
        edition.number(),
        job.approval(),
        own == null ? null : own.approves(job),
        List.copyOf(parts),
        job.terms());
  }

  /** What a job uses and discloses, in a few sentences. */
  public static List<String> summary(Edition edition, JobTerms job) {
    Disclosure disclosure = disclosure(job.layout().protocol(), job.layout().job());
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(used(edition, job, null).get(0));
    paragraphs.add(
        "The result is %s. It needs at least %s input peers."
            .formatted(disclosure.result(), job.job().minInputs()));
    paragraphs.addAll(disclosure.caveats());
    return paragraphs;
  }

  static List<String> kept(Edition edition, JobTerms job) {
    return Stream.concat(
            kept(edition.timing(), job).stream(), ScopeParagraphs.kept(edition, job).stream())
        .toList();
  }

  /** Nothing checks what a plug-in says of itself, so that never replaces the warning. */
  static Disclosure disclosure(Protocol<?> protocol, Job job) {
    Optional<Disclosure> own = protocol.disclosure(job);
    if (protocol.getClass().getPackageName().equals(BUILT_IN)) {
      return own.orElseThrow();
    }
    List<String> caveats = new ArrayList<>(own.map(Disclosure::caveats).orElse(List.of()));
    caveats.add(
        "The protocol is a plug-in. SEPIA does not limit what a plug-in opens: it could open every input, and it runs as a program on each peer. Have its source reviewed.");
    caveats.add("An approval covers the plug-in's name and options, not its code.");
    return new Disclosure(
        "whatever the plug-in %s opens, which its author describes as: \"%s\""
            .formatted(
                protocol.getClass().getName(),
                own.map(Disclosure::result).orElse(protocol.description())),
        caveats);
  }

  static List<String> used(Edition edition, JobTerms job, @Nullable PeerFile own) {
    Bounds bounds = job.layout().job().bounds();
    String shape =
        bounds.kind() == Input.Kind.VECTOR
            ? Text.count(bounds.length(), "number") + ", each " + range(bounds)
            : "up to %s, each with a weight of at most %s"
                .formatted(Text.count(bounds.length(), "key"), Text.number(bounds.max()));
    String settings =
        job.summary().isEmpty()
            ? ""
            : " (" + Joiner.on("; ").withKeyValueSeparator(": ").join(job.summary()) + ")";
    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(
        "%s, your input peer reduces %syour data source \"%s\" to %s%s. This happens on your own host."
            .formatted(
                job.isQuestion()
                    ? "Whenever a member asks"
                    : "Every " + Timing.spell(job.every(edition.timing().window())),
                job.scope().over() == null
                    ? ""
                    : "the last " + Timing.spell(job.over(edition.timing().window())) + " of ",
                job.data(),
                shape,
                settings));
    paragraphs.addAll(ScopeParagraphs.used(job));
    paragraphs.addAll(Contents.of(job));
    if (own != null) {
      paragraphs.add(
          job.summary().isEmpty() && bounds.kind() == Input.Kind.VECTOR
              ? "The never-share list does not apply to plain numbers."
              : own.neverShare().isEmpty()
                  ? "Your never-share list is empty."
                  : "Records with an address in your never-share list are left out first: "
                      + String.join(", ", own.neverShare())
                      + ".");
    }
    return paragraphs;
  }

  private static String range(Bounds bounds) {
    if (bounds.isUniform() && bounds.min() == 0 && bounds.decimals() == 0) {
      return "at most " + Text.number(bounds.max());
    }
    return (bounds.isUniform()
            ? "from " + Term.spell(bounds, bounds::min) + " to " + Term.spell(bounds, bounds::max)
            : "within its own range, as the terms below give it")
        + (bounds.decimals() == 0
            ? ""
            : ", rounded to " + Text.count(bounds.decimals(), "decimal place"));
  }

  static List<String> sent(Edition edition, JobTerms job) {
    return List.of(
        "No record leaves, and neither does that summary. It is split into %s secret shares of %s%s each, a size that does not depend on your data. One share goes, encrypted, to each privacy peer: %s."
            .formatted(
                edition.privacyPeers().size(),
                job.layout().size(1) < job.layout().size() ? "at most " : "",
                Text.bytes(job.layout().size()),
                members(edition, edition.privacyPeers())),
        "With it go your peer's name, the window, and a random number that identifies the submission.");
  }

  static List<String> learnt(Edition edition, JobTerms terms, Disclosure disclosure) {
    Job job = terms.layout().job();
    return List.of(
        "The result is " + disclosure.result() + ".",
        "%s The input peers are: %s."
            .formatted(
                terms.layout().hasPrivateOutputs()
                    ? "What is meant for one input peer is opened under a one-time pad that only that peer has. The privacy peers and the other input peers learn that it was given something, and any part of the result that is meant for all."
                    : "The privacy peers learn the result, and every input peer can, whether or not it took part.",
                edition.inputPeers().isEmpty()
                    ? "none yet"
                    : members(edition, edition.inputPeers())),
        "They also learn who took part%s%s. There is no result unless at least %s input peers take part."
            .formatted(
                !job.isVerified()
                    ? ""
                    : (terms.layout().showsClipping() ? "," : " and")
                        + " who was left out for an invalid input",
                terms.layout().showsClipping()
                    ? ", and whether some input was cut down to the bounds, but not whose"
                    : "",
                job.minInputs()),
        "Someone who watches the network sees who talks to whom, when and how much.");
  }

  static List<String> assumed(Edition edition, JobTerms job) {
    int threshold = edition.members().threshold();
    return List.of(
        (edition.isActive()
                ? "Security is active. Up to "
                    + threshold
                    + " of the privacy peers may run any software, with any input peers: they can make a job fail, but cannot change its result, learn more than it, or leave you out once every honest privacy peer has your shares. The checks have no proof as a whole. The others run the software unaltered, and no "
                : "Security is passive: one privacy peer that alters the software could change a result or learn inputs. The privacy peers run the software unaltered, and no ")
            + "%s of them pool their shares, whether by agreement, by break-in or under a court order. %s can learn nothing from them; any %s together can recover your whole summary, and you would not notice."
                .formatted(
                    threshold + 1,
                    threshold == 1 ? "One alone" : "Up to " + threshold,
                    threshold + 1),
        job.layout().job().isVerified()
            ? "Each input is checked against the job's bounds, without being opened. Within them an input peer can submit anything, true or not."
            : "Inputs are not verified. An input peer that lies can spoil the result, and in a job over keys can cause more to be revealed than the result.",
        "AES and TLS 1.3 are secure, and the fingerprints in the federation file are the members' own. The software has had no outside audit.",
        "An approval covers the job's terms. The members, the threshold and the times belong to the edition, which you accept by installing its file.");
  }

  private static List<String> kept(Timing timing, JobTerms job) {
    return List.of(
        "Running peers delete a window's shares at most %s after its end, whatever the outcome; a peer that is stopped deletes them when it starts. Until then your own input peer may hold all the shares, which are as good as the summary."
            .formatted(Timing.spell(timing.keepShares())),
        "Privacy peers hand out a result for %s%s. Input peers may keep their copies for good. SEPIA has no control over a member's backups."
            .formatted(
                Timing.spell(timing.keepResults()),
                job.layout().hasPrivateOutputs()
                    ? ", and your input peer keeps its pad as long"
                    : ""));
  }

  static List<String> caveats(Edition edition, JobTerms terms, Disclosure disclosure) {
    List<String> caveats = new ArrayList<>(disclosure.caveats());
    int minInputs = terms.layout().job().minInputs();
    caveats.add(
        "Input peers that pool their data can subtract it. In a window with only %s inputs, the other %s can learn what the result says about yours alone."
            .formatted(minInputs, minInputs == 2 ? "one" : minInputs - 1));
    caveats.add(
        "If neighbouring windows have different participants, the difference between their results roughly shows the data of those who joined or left.");
    caveats.addAll(ScopeParagraphs.caveats(edition, terms));
    return caveats;
  }

  private static String members(Edition edition, List<String> names) {
    return names.stream()
        .map(name -> name + " (" + edition.organisation(name) + ")")
        .collect(Collectors.joining(", "));
  }

  /** For a terminal or a printer. */
  public String text() {
    return body()
        + (Boolean.TRUE.equals(approved)
            ? "\nThis input peer has approved these terms (%s).\n".formatted(approval)
            : "\nTo take part on these terms:\n  sepia approve %s --terms %s\nTo stay out:\n  sepia decline %1$s\n"
                .formatted(job, approval));
  }

  /** Without how to decide on it. */
  String body() {
    StringBuilder text =
        new StringBuilder(
            "Job %s, in edition %s of the federation %s\n".formatted(job, edition, federation));
    parts.forEach(part -> part.appendTo(text));
    List<List<String>> rows = new ArrayList<>();
    terms.forEach((key, value) -> rows.add(List.of(key, value)));
    text.append("\nThe exact terms\n").append(new TextTable(List.of(), rows).text("  "));
    return text.toString();
  }

  private static void wrap(String paragraph, StringBuilder text) {
    StringBuilder line = new StringBuilder("  -");
    for (String word : Splitter.on(' ').split(BadInputException.escape(paragraph))) {
      if (line.length() + 1 + word.length() > WIDTH) {
        text.append(line).append('\n');
        line = new StringBuilder("   ");
      }
      line.append(' ').append(word);
    }
    text.append(line).append('\n');
  }
}
