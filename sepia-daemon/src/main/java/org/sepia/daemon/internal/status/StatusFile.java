package org.sepia.daemon.internal.status;

/** {@code status.json} in a state folder. It is not synced: the next second brings another. */
public final class StatusFile {
  private static final String NAME = "status.json";
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .addModule(new Jdk8Module())
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addSerializer(Duration.class, ToStringSerializer.instance))
          .build();

  private StatusFile() {}

  /** A deep copy of a node's facts, made of strings, numbers, lists and maps only. */
  public static Map<String, Object> plain(Map<String, Object> facts) {
    return MAPPER.convertValue(facts, new com.fasterxml.jackson.core.type.TypeReference<>() {});
  }

  /**
   * Replaces the file, so that a reader sees all of the old or all of the new.
   *
   * @throws StorageException if it cannot be written; the old one stays
   */
  public static void write(Path state, Status status) {
    Path file = state.resolve(NAME);
    Path partial = state.resolve("." + NAME + ".partial");
    PrivateFiles.touch(partial);
    try {
      Files.write(partial, MAPPER.writeValueAsBytes(status));
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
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
      if (tree.path("version").asInt() == Status.VERSION) {
        return Optional.of(MAPPER.treeToValue(tree, Status.class));
      }
      throw unusable(file);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (JsonProcessingException e) {
      throw unusable(file);
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static ConfigException unusable(Path file) {
    return new ConfigException(
        file.toString(),
        "it is damaged, or from another version of SEPIA",
        "start the peer, which writes it afresh");
  }
}
