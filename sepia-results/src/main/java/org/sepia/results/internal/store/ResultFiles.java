package org.sepia.results.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;

/** Writes each conclusion as {@code JOB/20260131T120500Z.json} and {@code .csv}, atomically. */
public final class ResultFiles implements ResultSink {
  private static final DateTimeFormatter NAME =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final Path root;

  public ResultFiles(Path root) {
    this.root = root;
  }

  @Override
  public void accept(Conclusion conclusion) {
    ResultDocument document = ResultDocument.of(conclusion);
    Path folder = PrivateFiles.folder(root.resolve(conclusion.job().name()));
    String name = NAME.format(conclusion.batch().start());
    // The JSON comes last, so whoever sees it finds the CSV too.
    PrivateFiles.write(folder.resolve(name + ".csv"), ResultCsv.of(Json.tree(document)));
    PrivateFiles.write(folder.resolve(name + ".json"), document.json());
  }

  /**
   * Replaces those of a job's pairs of files for which the function gives another object; returns
   * how many.
   */
  public int rewrite(String job, Function<String, Optional<JsonNode>> change) {
    Path folder = root.resolve(job);
    if (!Files.isDirectory(folder)) {
      return 0;
    }
    int count = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "????????T??????Z.json")) {
      for (Path file : ImmutableList.copyOf(files)) {
        JsonNode document = change.apply(Files.readString(file)).orElse(null);
        if (document != null) {
          PrivateFiles.write(
              folder.resolve(MoreFiles.getNameWithoutExtension(file) + ".csv"),
              ResultCsv.of(document));
          PrivateFiles.write(file, Json.line(document).getBytes(UTF_8));
          count++;
        }
      }
    } catch (IOException e) {
      throw new StorageException(folder, e);
    }
    return count;
  }

  /** Deletes an entry's files, if they are there. */
  public void delete(ResultStore.Entry entry) {
    for (String extension : List.of(".json", ".csv")) {
      Path file = root.resolve(entry.job()).resolve(NAME.format(entry.window()) + extension);
      try {
        Files.deleteIfExists(file);
      } catch (IOException e) {
        throw new StorageException(file, e);
      }
    }
  }
}
