package org.sepia.inputpeer.internal.feed;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.config.ConfigException;

/**
 * What a feed remembers across a crash. No record is in it: they are read again.
 *
 * @param sources by name, those that can be resumed
 * @param settled the starts of the journalled windows that have not expired, in Unix milliseconds
 */
record Bookmarks(int version, Map<String, Mark> sources, List<Long> settled) {
  static final int VERSION = 1;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES).build();

  /**
   * One source's.
   *
   * @param position no record of an unsettled window lies before it
   * @param since from when the source has missed nothing, in Unix milliseconds
   */
  record Mark(String position, long since) {}

  static Bookmarks read(Path file) {
    if (Files.notExists(file)) {
      return new Bookmarks(VERSION, Map.of(), List.of());
    }
    try {
      byte[] bytes = Files.readAllBytes(file);
      int version = JSON.readTree(bytes).path("version").intValue();
      if (version > VERSION) {
        throw StorageException.ofLaterRelease(file, version);
      }
      Bookmarks read = JSON.readValue(bytes, Bookmarks.class);
      if (read == null || read.version() != VERSION) {
        throw unusable(file);
      }
      return read;
    } catch (JacksonException e) {
      throw unusable(file);
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }

  private static ConfigException unusable(Path file) {
    return new ConfigException(
        file.toString(),
        "this is damaged",
        "remove it, and the sources start as for the first time");
  }

  void write(Path file) {
    try {
      PrivateFiles.write(file, JSON.writeValueAsBytes(this));
    } catch (IOException e) {
      throw new StorageException(file, e);
    }
  }
}
