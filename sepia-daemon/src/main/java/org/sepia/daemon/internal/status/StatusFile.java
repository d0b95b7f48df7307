package org.sepia.daemon.internal.status;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.files.internal.AtomicFiles;

/** {@code status.json} in a state folder. It is not synced: the next second brings another. */
public final class StatusFile {
  private static final String NAME = "status.json";
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .addModule(new Jdk8Module())
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addSerializer(Duration.class, ToStringSerializer.instance))
          .build();

  private StatusFile() {}

  /** A deep copy of a node's facts, made of strings, numbers, lists and maps only. */
  public static Map<String, Object> plain(Map<String, Object> facts) {
    return MAPPER.convertValue(facts, new TypeReference<>() {});
  }

  /**
   * Replaces the file, so that a reader sees all of the old or all of the new.
   *
   * @throws StorageException if it cannot be written; the old one stays
   */
  public static void write(Path state, Status status) {
    Path file = state.resolve(NAME);
    try {
      AtomicFiles.replacePrivate(file, MAPPER.writeValueAsBytes(status), false);
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  /**
   * What the daemon last wrote, if it ever ran.
   *
   * @throws ConfigException if the file is damaged or of another version
   */
  public static Optional<Status> read(Path state) {
    Path file = state.resolve(NAME);
    try {
      JsonNode tree = MAPPER.readTree(Files.readAllBytes(file));
      int version = tree.path("version").asInt();
      if (version > Status.VERSION) {
        throw StorageException.ofLaterRelease(file, version);
      } else if (version == Status.VERSION) {
        for (JsonNode link : tree.path("links")) {
          if (link instanceof ObjectNode fields && !fields.has("latest_format")) {
            fields.putNull("latest_format"); // release 1.0.0 wrote none
          }
        }
        if (tree instanceof ObjectNode fields && !fields.has("proposals")) {
          fields.putNull("behind").putArray("proposals"); // nor these
        }
        Status status = MAPPER.treeToValue(tree, Status.class);
        var unused = Instant.parse(status.updated());
        return Optional.of(status);
      }
      throw unusable(file);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (JsonProcessingException | DateTimeParseException e) {
      throw unusable(file);
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static ConfigException unusable(Path file) {
    return new ConfigException(
        file.toString(), "it is damaged", "start the peer, which writes it afresh");
  }
}
