package org.sepia.local.internal;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.plain.NumberSyntax;
import org.sepia.inputpeer.internal.summary.HostCap;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Input;

/** One input peer of a local run: its name, its file or folder, and how to summarise that. */
public record InputFile(
    String name, Path path, Settings settings, @Nullable ExportOptions exports) {
  /** With captures read as packets. */
  public InputFile(String name, Path path, Settings settings) {
    this(name, path, settings, null);
  }

  /** The same, but given options captures are read as the exports in them. */
  public InputFile reading(@Nullable ExportOptions options) {
    return new InputFile(name, path, settings, options);
  }

  /** The same, with these numbers allowed in a vector. */
  public InputFile allowing(NumberSyntax numbers) {
    return new InputFile(name, path, settings.allowing(numbers), exports);
  }

  /** The same, with this cap on each own host. */
  public InputFile capping(HostCap.@Nullable Limit cap) {
    return new InputFile(name, path, settings.capping(cap), exports);
  }

  Summary read(Input.Kind kind, long memory) throws BadInputException {
    return Summary.read(path, kind, settings, exports, memory);
  }
}
