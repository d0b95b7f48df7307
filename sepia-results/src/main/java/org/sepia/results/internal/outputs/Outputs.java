package org.sepia.results.internal.outputs;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.TypedResult;

/** Reads the {@code [outputs.NAME]} of a peer's file. Every complaint names the line. */
public final class Outputs {

  private static final String[] TYPES = {
    "json-lines", "csv", "webhook", "syslog", "metrics", "address-list", "rpz", "stix", "misp"
  };

  private Outputs() {}

  public static List<Output> of(PeerFile file) {
    List<Output> outputs = new ArrayList<>();
    Set<Path> paths = new HashSet<>();
    List<Path> own =
        Stream.concat(
                file.keys().stream(),
                Stream.of(file.path(), file.federation(), file.state(), file.passwordFile()))
            .filter(Objects::nonNull)
            .map(path -> path.toAbsolutePath().normalize())
            .toList();
    for (ConfigTable table : file.outputs().values()) {
      outputs.add(read(file, table));
      if (table.path("path").filter(path -> own.stream().anyMatch(path::startsWith)).isPresent()) {
        throw table.error("path", "this is one of the peer's own files", "name another");
      }
      // A feed's folder is there to be served.
      if (table
          .path("path")
          .filter(path -> own.stream().anyMatch(one -> one.startsWith(path)))
          .isPresent()) {
        throw table.error("path", "this folder holds the peer's own files", "name another");
      }
      if (table.path("path").filter(path -> !paths.add(path)).isPresent()) {
        throw table.error("path", "another output writes this file", "give each its own");
      }
    }
    return List.copyOf(outputs);
  }

  /** An output for people. Of a URL, which may hold a secret, only the host is named. */
  public static String describe(ConfigTable table) {
    String place = table.path("path").map(path -> " in " + path).orElse("");
    if (table.has("url")) {
      place = " at " + host(table.text("url"));
    }
    return "the output %s (%s%s)".formatted(table.name(), table.text("type"), place);
  }

  private static String host(String url) {
    try {
      return Objects.requireNonNullElse(new URI(url).getHost(), "no host");
    } catch (URISyntaxException e) {
      return "no host";
    }
  }

  /**
   * Writes anew the lists of keys that are there, as a running peer would within the hour.
   *
   * @return a sentence for each that could not be written
   */
  public static List<String> rewriteKeyLists(
      PeerFile file, Editions editions, SightingStore sightings, Instant now) {
    Problems problems = new Problems();
    for (Output output : of(file)) {
      if (output instanceof Output.Keys keys
          && requireNonNull(file.outputs().get(keys.name()))
              .path("path")
              .filter(Files::exists)
              .isPresent()) {
        new KeyList(keys, sightings, problems).refresh(new Publisher(file.name(), editions), now);
      }
    }
    return List.copyOf(problems.all());
  }

  /** The outputs that may hold keys beyond the reach of this peer, as a clause for each. */
  public static List<String> beyondReach(PeerFile file) {
    return file.outputs().values().stream()
        .filter(table -> !table.text("type").equals("metrics"))
        .map(
            table ->
                (KeyListTable.TYPES.contains(table.text("type"))
                        ? "the copies that others have taken of "
                        : "what has been passed to ")
                    + describe(table))
        .toList();
  }

  /** Refuses a job that no edition has, which would silently yield nothing. */
  public static void check(PeerFile file, Editions editions) {
    Set<String> jobs = new TreeSet<>();
    Set<String> keyed = new TreeSet<>();
    Set<String> answering = new TreeSet<>();
    for (Edition edition : editions.all()) {
      for (JobTerms job : edition.jobs()) {
        jobs.add(job.name());
        if (givesAnswers(job)) {
          answering.add(job.name());
        } else if (mayRevealKeys(job)) {
          keyed.add(job.name());
        }
      }
    }
    for (ConfigTable table : file.outputs().values()) {
      for (String job : table.texts("jobs")) {
        if (!jobs.contains(job)) {
          throw table.error(
              "jobs",
              "there is no job " + BadInputException.quote(job),
              "name one of " + String.join(", ", jobs));
        }
        if (answering.contains(job) && !keyed.contains(job)) {
          throw table.error(
              "jobs", "the job " + job + " gives answers, which no output carries", "leave it out");
        }
        boolean keysAlone =
            KeyListTable.TYPES.contains(table.text("type"))
                || table.texts("carry").equals(List.of("sightings"));
        if (!keyed.contains(job) && keysAlone) {
          throw table.error(
              "jobs",
              "the job " + job + " reveals no addresses or other keys",
              "name one that reveals keys, such as a correlation");
        }
      }
    }
  }

  /**
   * A protocol of keys alone is let through even if this job only counts them, as it was in 1.0.0.
   */
  private static boolean mayRevealKeys(JobTerms job) {
    Protocol<?> protocol = job.layout().protocol();
    return !protocol.accepts().contains(Input.Kind.VECTOR)
        || TypedResult.shape(protocol, job.layout().job())
            .map(shape -> shape.kind() == ResultType.Kind.ROWS)
            .orElse(true);
  }

  private static Output read(PeerFile file, ConfigTable table) {
    OutputTable common = new OutputTable(table);
    common.require("type", "add one of " + String.join(", ", TYPES));
    String type = table.choice("type", TYPES);
    String name = table.name();
    List<String> jobs = table.texts("jobs");
    return switch (type) {
      case "json-lines" -> {
        common.allow("path", "carry", "expiry", "min-peers");
        Output.Announcements announced = common.announced("results");
        LineFile lines =
            new LineFile(
                common.path(),
                announced == null ? LineFormat.JSON_LINES : LineFormat.ANNOUNCEMENTS);
        yield new Output.Queued(name, jobs, announced, clock -> lines);
      }
      case "csv" -> {
        common.allow("path");
        LineFile lines = new LineFile(common.path(), LineFormat.CSV);
        yield new Output.Queued(name, jobs, null, clock -> lines);
      }
      case "webhook" -> webhook(table);
      case "syslog" -> syslog(file, table);
      case "metrics" -> {
        common.allow();
        if (file.monitor() == null) {
          throw table.error(
              "type", "metrics need the monitor, which is off", "give monitor an address");
        }
        yield new Output.Metrics(name, jobs);
      }
      default -> new KeyListTable(file, table).read(type);
    };
  }

  private static Output webhook(ConfigTable table) {
    OutputTable common = new OutputTable(table);
    common.allow("url", "token-file", "headers-file", "ca-file", "carry", "expiry", "min-peers");
    URI url = common.url("https://host.example.org/sepia", "https", "http");
    SSLContext tls = common.tls();
    WebhookHeaders headers =
        new WebhookHeaders(
            table.path("token-file").orElse(null), table.path("headers-file").orElse(null));
    return new Output.Queued(
        table.name(),
        table.texts("jobs"),
        common.announced("results"),
        clock -> new WebhookClient(url, tls, headers, clock));
  }

  private static Output syslog(PeerFile file, ConfigTable table) {
    OutputTable common = new OutputTable(table);
    common.allow("url", "ca-file", "carry", "expiry", "min-peers");
    URI url = common.url("tls://siem.example.org:6514", "tls", "tcp", "udp");
    if (url.getPort() <= 0) {
      throw table.error(
          "url", "this URL has no port", "add it: usually 6514 for TLS, and otherwise 514");
    }
    SSLContext tls = common.tls();
    return new Output.Queued(
        table.name(),
        table.texts("jobs"),
        common.announced("sightings", "anomalies"),
        clock -> new SyslogClient(url, tls, file.name(), clock));
  }

  /**
   * Whether a job opens keys to one member alone, as the answer to a question. No output gets that.
   */
  static boolean givesAnswers(JobTerms job) {
    return job.layout().hasPrivateOutputs() && job.job().bounds().kind() == Input.Kind.EVENTS;
  }
}
