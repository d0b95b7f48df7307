package org.sepia.testsupport;

import java.nio.file.Files;
import java.nio.file.Path;

/** Real traffic files, which are not in the repository. */
public final class Corpus {
  private Corpus() {}

  /** A file or folder of the corpus, for a test that needs {@link Need#CORPUS}. */
  public static Path file(String name) {
    Path file = Need.CORPUS.path().resolve(name);
    if (!Files.exists(file)) {
      throw new AssertionError("The corpus has no " + file + ".");
    }
    return file;
  }
}
