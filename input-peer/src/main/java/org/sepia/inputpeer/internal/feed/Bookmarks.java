package org.sepia.inputpeer.internal.feed;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
 * @param placement the settings under which records were placed in those, or empty if not known
 */
record Bookmarks(int version, Map<String, Mark> sources, List<Long> settled, String placement) {
  static final int VERSION = 2;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES).build();

  /**
   * One source's.
   *
   * @param position no record of an unsettled window lies before it
   * @param number how many records lie before the position
   * @param checksum of those records
   * @param since from when the source has been read, in Unix milliseconds
   * @param gap when it was last found to have missed records, or 0
   * @param arrivals of the records after the position
   */
  record Mark(
      String position,
      long number,
      long checksum,
      long since,
      long gap,
      List<Arrivals.Step> arrivals) {
    Mark {
      arrivals = List.copyOf(arrivals);
    }
  }

  Bookmarks {
    sources = Map.copyOf(sources);
    settled = List.copyOf(settled);
  }

  static Bookmarks read(Path file) {
    if (Files.notExists(file)) {
      return new Bookmarks(VERSION, Map.of(), List.of(), "");
    }
    try {
      JsonNode tree = JSON.readTree(Files.readAllBytes(file));
      int version = tree.path("version").intValue();
      if (version > VERSION) {
        throw StorageException.ofLaterRelease(file, version);
      }
      if (version == 1) {
        ((ObjectNode) tree).put("version", VERSION).put("placement", "");
        for (JsonNode source : tree.path("sources")) {
          if (source instanceof ObjectNode mark) {
            mark.put("number", 0).put("checksum", 0).put("gap", 0).putArray("arrivals");
          }
        }
      }
      Bookmarks read = JSON.treeToValue(tree, Bookmarks.class);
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
