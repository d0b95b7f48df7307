package org.sepia.results.internal.outputs;

import com.google.common.collect.Lists;
import com.google.common.net.InetAddresses;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.store.TypedResult;

/** Reads the {@code [outputs.NAME]} of a peer's file. Every complaint names the line. */
public final class Outputs {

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
      String name = table.name();
      outputs.add(read(file, name, table));
      if (table.path("path").filter(path -> own.stream().anyMatch(path::startsWith)).isPresent()) {
        throw table.error("path", "this is one of the peer's own files", "name another");
      }
      if (table.path("path").filter(path -> !paths.add(path)).isPresent()) {
        throw table.error("path", "another output writes this file", "give each its own");
      }
    }
    return List.copyOf(outputs);
  }

  /** Refuses a job that no edition has, which would silently yield nothing. */
  public static void check(PeerFile file, Editions editions) {
    Set<String> jobs = new TreeSet<>();
    Set<String> keyed = new TreeSet<>();
    for (Edition edition : editions.all()) {
      for (JobTerms job : edition.jobs()) {
        jobs.add(job.name());
        if (mayRevealKeys(job)) {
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
        if (!keyed.contains(job) && table.texts("type").contains("address-list")) {
          throw table.error(
              "jobs",
              "the job " + job + " reveals no addresses",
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

  private static Output read(PeerFile file, String name, ConfigTable table) {
    require(
        table,
        "type",
        "add type = \"json-lines\", \"csv\", \"webhook\", \"metrics\" or \"address-list\"");
    String type = table.choice("type", "json-lines", "csv", "webhook", "metrics", "address-list");
    List<String> jobs = table.texts("jobs");
    return switch (type) {
      case "webhook" -> {
        allow(table, "url", "token-file");
        yield new Output.Webhook(name, jobs, url(table), table.path("token-file").orElse(null));
      }
      case "metrics" -> {
        allow(table);
        if (file.monitor() == null) {
          throw table.error(
              "type", "metrics need the monitor, which is off", "give monitor an address");
        }
        yield new Output.Metrics(name, jobs);
      }
      case "address-list" -> addresses(file, name, table);
      default -> {
        allow(table, "path");
        yield new Output.Lines(
            name, jobs, path(table), type.equals("csv") ? LineFormat.CSV : LineFormat.JSON_LINES);
      }
    };
  }

  private static Output addresses(PeerFile file, String name, ConfigTable table) {
    allow(table, "path", "expiry", "allow", "min-peers", "max-entries");
    require(table, "jobs", "name the jobs whose keys are to be listed, as some reveal victims");
    if (file.ownPrefixes().isEmpty()) {
      throw table.error(
          "type",
          "an address list could hold your own addresses",
          "set own-prefixes at the top of this file");
    }
    Duration expiry = table.duration("expiry").orElse(Duration.ofHours(1));
    if (expiry.compareTo(Duration.ofDays(30)) > 0) {
      throw table.error("expiry", "addresses change hands sooner", "give at most \"30d\"");
    }
    List<Prefix> spared = new ArrayList<>(table.list("allow", Prefix::parse));
    spared.addAll(file.table().list("own-prefixes", Prefix::parse));
    file.table().list("never-share", AddressRange::prefixesOf).forEach(spared::addAll);
    return new Output.Addresses(
        name,
        table.texts("jobs"),
        path(table),
        expiry,
        (int) table.number("min-peers", 1, 4096, 1),
        (int) table.number("max-entries", 1, 1_000_000, 65_536),
        List.copyOf(spared));
  }

  private static void allow(ConfigTable table, String... own) {
    table.allow(Lists.asList("type", "jobs", own));
  }

  private static void require(ConfigTable table, String key, String remedy) {
    if (table.texts(key).isEmpty()) {
      throw table.error(key, "this output has no " + key, remedy);
    }
  }

  private static Path path(ConfigTable table) {
    require(table, "path", "name the file to write");
    return table.path("path").orElseThrow();
  }

  private static URI url(ConfigTable table) {
    require(table, "url", "add the URL to post to");
    try {
      URI url = new URI(table.text("url"));
      String host = url.getHost();
      if (host != null
          && url.getUserInfo() == null
          && url.getPort() <= 65_535
          && ("https".equals(url.getScheme())
              || ("http".equals(url.getScheme()) && isLoopback(host)))) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw table.error(
          "url", "this is no URL", "write it like \"https://host.example.org/sepia\"");
    }
    throw table.error(
        "url",
        "results cannot be posted to this URL",
        "use https://, or http:// to a loopback address, and put any secret in token-file");
  }

  private static boolean isLoopback(String host) {
    return host.equals("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }
}
