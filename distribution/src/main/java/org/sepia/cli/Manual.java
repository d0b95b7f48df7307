package org.sepia.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.sepia.capture.internal.BadInputException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/**
 * A step of the build: writes the shell completion and the man pages' sources from the commands.
 */
public final class Manual {
  private Manual() {}

  /** Takes the folder to write to, and the version. */
  public static void main(String[] args) throws BadInputException, IOException {
    Path folder = Files.createDirectories(Path.of(args[0]));
    CommandLine sepia = Sepia.model();
    // The shell sources it, so it names no interpreter.
    String completion = AutoComplete.bash("sepia", sepia).replaceFirst("^#!.*\n", "");
    Files.writeString(folder.resolve("completion.bash"), completion);
    sepia.getCommandSpec().version("SEPIA " + args[1]);
    int status =
        ManPageGenerator.generateManPage(
            folder.toFile(), null, new boolean[0], true, sepia.getCommandSpec());
    if (status != 0) {
      throw new IOException("The man pages could not be written to " + folder + ".");
    }
  }
}
