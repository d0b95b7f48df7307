package org.sepia.inputpeer.internal.daemon.results;

import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.sepia.daemon.internal.store.PrivateFiles;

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
    PrivateFiles.write(folder.resolve(name + ".csv"), ResultCsv.of(document));
    PrivateFiles.write(folder.resolve(name + ".json"), document.json());
  }
}
