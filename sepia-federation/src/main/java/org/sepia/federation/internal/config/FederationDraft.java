package org.sepia.federation.internal.config;

import static com.google.common.base.Preconditions.checkArgument;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.HashKey;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.internal.check.CoreLimits;
import org.tomlj.TomlValue;

/** A federation file being written or changed. It may lack privacy peers until it is handed out. */
public final class FederationDraft {
  private static final String STARTER =
      """
      # A SEPIA federation. Every member holds a copy. Keep it among them: it has the hash key.
      # Once it is handed out, a change needs a new edition: see 'sepia federation next --help'.
      format = %s
      name = "%s"
      edition = 1
      effective = 1970-01-01T00:00:00Z
      threshold = 1 # how many privacy peers may collude
      window = "5m"
      """;
  private static final List<String> SETTINGS =
      List.of("format", "threshold", "window", "deadline", "keep-shares", "keep-results");

  /**
   * What a draft has come to.
   *
   * @param missingPrivacyPeers how many more the threshold needs
   */
  public record State(int edition, Instant effective, int missingPrivacyPeers) {}

  private final String where;

  private final TomlDocument document;
  private final ConfigTable originalTop;

  private FederationDraft(String where, String text) {
    this.where = where;

    this.document = new TomlDocument(where, text);
    this.originalTop = FederationFile.top(where, text);
  }

  /** The first edition, in the latest format, with default settings and no members. */
  public static FederationDraft start(Path file, String name) {
    Values.name("The federation's name", name);
    return new FederationDraft(file.toString(), STARTER.formatted(CoreLimits.LATEST_FORMAT, name));
  }

  public static FederationDraft open(Path file) {
    return new FederationDraft(file.toString(), FederationFile.text(file));
  }

  /** The text of a federation file, with these addresses for some of its privacy peers. */
  public static String withAddresses(String where, String text, Map<String, String> addresses) {
    TomlDocument document = new TomlDocument(where, text);
    addresses.forEach(
        (name, address) ->
            document.set(List.of(Role.PRIVACY_PEER.table(), name, "address"), address));
    return document.text();
  }

  /** Sets the format, the threshold or one of the durations. */
  public void set(String key, String value) {
    checkArgument(SETTINGS.contains(key), "%s is not a setting of a federation.", key);
    document.assign(List.of(), key + "=" + value, unused -> Term.Syntax.LITERAL);
  }

  /** Passive is the default, and is left unsaid since format 1 has no such key. */
  public void setActive(boolean active) {
    if (active) {
      document.set(List.of(Edition.SECURITY), "active");
    } else {
      document.remove(Edition.SECURITY);
    }
  }

  /** Takes effect with the window that holds this instant. */
  public void startWith(Instant time) {
    long window = FederationFile.window(reread()).toSeconds();
    setEffective(time.minusSeconds(Math.floorMod(time.getEpochSecond(), window)));
    fitHashKey();
  }

  /** Format 1 has no hash key, and later ones get a random one. */
  private void fitHashKey() {
    if (FederationFile.format(reread()) == 1) {
      document.remove(HashKey.NAME);
    } else if (!document.has(HashKey.NAME)) {
      document.set(List.of(HashKey.NAME), HashKey.random().value().toString());
    }
  }

  /** Becomes the next edition, from the first start of both an old and a new window from then. */
  public void advance(Instant earliest) {
    ConfigTable top = reread();
    document.set(List.of("edition"), top.number("edition", 1, Integer.MAX_VALUE - 1) + 1);
    setEffective(
        EditionChanges.commonStart(
            earliest, FederationFile.window(originalTop), FederationFile.window(top)));
    fitHashKey();
  }

  private void setEffective(Instant time) {
    if (time.atOffset(ZoneOffset.UTC).getYear() > 9999) {
      throw new ConfigException(
          where, "it would take effect after the year 9999", "give a nearer time");
    }
    document.set(
        List.of("effective"),
        Instant.ofEpochSecond(time.getEpochSecond()).atOffset(ZoneOffset.UTC));
  }

  /** Adds a member, or with {@code replace} gives one the card's certificate and address. */
  public void add(MemberCard card, boolean replace) {
    String table = card.role().table();
    checkVacant(table, card.name(), replace);
    document.set(List.of(table, card.name(), "organisation"), card.organisation());
    InetSocketAddress address = card.address();
    if (address != null) {
      document.set(List.of(table, card.name(), "address"), Values.spell(address));
    }
    document.set(
        List.of(table, card.name(), "certificate"),
        TomlValue.multilineLiteral(Pem.of(card.certificate())));
  }

  /** Adds a job from {@code KEY=VALUE} settings, or with {@code replace} rewrites one. */
  public void addJob(String name, List<String> settings, boolean replace) {
    checkVacant("jobs", Values.name("Option --job", name), replace);
    if (settings.isEmpty()) {
      throw new ConfigException(
          "Job " + name, "it has no settings", "give them, as in protocol=sum feature=volume");
    }
    if (replace) {
      document.remove("jobs", name);
    }
    settings.forEach(
        setting -> document.assign(List.of("jobs", name), setting, FederationDraft::syntax));
  }

  /** This new draft with the {@link RecommendedJobs} for its window and format. */
  public FederationDraft withRecommendedJobs() {
    ConfigTable top = reread();
    return new FederationDraft(
        where,
        text() + RecommendedJobs.tables(FederationFile.window(top), FederationFile.format(top)));
  }

  /** A key that is no term of every job may be a protocol's option. */
  private static Term.Syntax syntax(String key) {
    return Term.all().stream()
        .filter(term -> term.key().equals(key))
        .map(Term::syntax)
        .findAny()
        .orElse(Term.Syntax.OPTION);
  }

  private void checkVacant(String table, String name, boolean replace) {
    if (document.has(table, name) != replace) {
      throw new ConfigException(
          where,
          "[%s.%s] is %s".formatted(table, name, replace ? "not in it" : "in it already"),
          replace ? "leave out --replace" : "choose another name, or add --replace");
    }
  }

  /** The member knows the hash key, so that is replaced too. */
  public void removeMember(String name) {
    remove("member", name, Arrays.stream(Role.values()).map(Role::table).toList());
    if (document.has(HashKey.NAME)) {
      document.set(List.of(HashKey.NAME), HashKey.random().value().toString());
    }
  }

  public void removeJob(String name) {
    remove("job", name, List.of("jobs"));
  }

  private void remove(String noun, String name, List<String> tables) {
    Set<String> names = new TreeSet<>();
    for (String table : tables) {
      if (document.has(table, name)) {
        document.remove(table, name);
        return;
      }
      names.addAll(reread().named(table).keySet());
    }
    throw new ConfigException(
        where, "there is no " + noun + " " + Spelling.quote(name), Spelling.remedy(name, names));
  }

  /**
   * Checks all that a reader would, but for the number of privacy peers.
   *
   * @param jobCheck as in {@link FederationFile#read(Path, Consumer)}
   */
  public State check(Consumer<JobTerms> jobCheck) {
    try {
      return new FederationFile(reread(), jobCheck).state();
    } catch (ConfigException e) {
      // A fault that was there before the change has a line to point to.
      new FederationFile(originalTop, jobCheck).state();
      throw e;
    }
  }

  public boolean changesFormat() {
    return FederationFile.format(originalTop) != FederationFile.format(reread());
  }

  private ConfigTable reread() {
    return document.reread(CoreLimits.LATEST_FORMAT);
  }

  public String text() {
    return document.text();
  }
}
