package org.sepia.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.tls.TrustStore;
import picocli.CommandLine.Option;

/** The roots against which the TLS survey judges certificates. */
final class TrustOption {
  @Option(
      names = "--trust-store",
      paramLabel = "FILE",
      description = "For TLS handshakes, the trusted roots in PEM (default: the JDK's).")
  @Nullable Path file;

  TrustStore read(boolean applies, String otherwise) throws BadInputException {
    if (file == null) {
      return TrustStore.JDK;
    }
    if (!applies) {
      throw new BadInputException(
          "Option --trust-store", "it applies to TLS handshakes", otherwise);
    }
    return TrustStore.read(file);
  }
}
