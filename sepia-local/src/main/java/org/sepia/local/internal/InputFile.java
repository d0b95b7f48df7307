package org.sepia.local.internal;

import java.nio.file.Path;
import org.sepia.capture.BadInputException;
import org.sepia.inputpeer.summary.Settings;
import org.sepia.inputpeer.summary.Summary;
import org.sepia.protocol.Input;

/** One input peer of a local run: its name, its file or folder, and how to summarise that. */
public record InputFile(String name, Path path, Settings settings) {
  Summary read(Input.Kind kind) throws BadInputException {
    return Summary.read(path, kind, settings);
  }
}
