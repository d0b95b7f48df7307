package org.sepia.capture.internal.kafka;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.files.internal.AtomicFiles;
import org.sepia.files.internal.Unicode;

/**
 * Where goflow2's records are.
 *
 * @param brokers as {@code host:port}
 * @param group the consumer group under which offsets are committed
 * @param partitions those to read, or none for all
 * @param properties a private file of further client properties, as for TLS and SASL
 */
public record Topic(
    List<String> brokers,
    String name,
    String group,
    Set<Integer> partitions,
    @Nullable Path properties) {
  /** The operator's properties, under those on which exact counting depends. */
  Properties clientProperties() throws BadInputException {
    Properties all = new Properties();
    all.setProperty("fetch.max.wait.ms", "50"); // other requests queue behind a fetch
    all.setProperty("isolation.level", "read_committed");
    all.setProperty("max.poll.records", "4096");
    all.setProperty("enable.metrics.push", "false");
    if (properties != null) {
      load(properties, all);
    }
    all.setProperty("bootstrap.servers", String.join(",", brokers));
    all.setProperty("group.id", group);
    all.setProperty("enable.auto.commit", "false");
    all.setProperty("auto.offset.reset", "none");
    all.setProperty("allow.auto.create.topics", "false");
    return all;
  }

  private static void load(Path file, Properties into) throws BadInputException {
    try {
      if (AtomicFiles.isPosix(file)
          && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
        throw new BadInputException(
            file.toString(),
            "everyone may read this file, which is for passwords",
            "run chmod o-r on it");
      }
      byte[] bytes = Files.readAllBytes(file);
      if (!Unicode.isWellFormed(bytes)) {
        throw new BadInputException(file.toString(), "this is not UTF-8 text", "save it as UTF-8");
      }
      into.load(new StringReader(Unicode.decode(bytes)));
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(
          file.toString(), "it has a malformed escape", "double each backslash");
    }
  }
}
