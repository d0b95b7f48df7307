package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.zip.Deflater;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/**
 * A step of the build: writes what Debian's policy wants compressed, the man pages and a changelog.
 */
public final class DebianFiles {
  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM uuuu HH:mm:ss Z", Locale.US);

  private DebianFiles() {}

  /**
   * Takes the folder of the man pages, the folder that stands for /usr/share, the version and the
   * maintainer.
   */
  public static void main(String[] args) throws IOException {
    Path share = Path.of(args[1]);
    try (DirectoryStream<Path> pages = Files.newDirectoryStream(Path.of(args[0]), "*.1")) {
      for (Path page : pages) {
        gzip(Files.readAllBytes(page), share.resolve("man/man1/" + page.getFileName() + ".gz"));
      }
    }
    String changelog =
        """
        sepia (%s) stable; urgency=medium

          * CHANGELOG.md in this folder says what is new, and how to upgrade.

         -- %s  %s
        """
            .formatted(args[2], args[3], DATE.format(ZonedDateTime.now(ZoneOffset.UTC)));
    gzip(changelog.getBytes(UTF_8), share.resolve("doc/sepia/changelog.gz"));
  }

  private static void gzip(byte[] content, Path file) throws IOException {
    Files.createDirectories(file.getParent());
    GzipParameters best = new GzipParameters();
    best.setCompressionLevel(Deflater.BEST_COMPRESSION);
    try (OutputStream out = new GzipCompressorOutputStream(Files.newOutputStream(file), best)) {
      out.write(content);
    }
  }
}
