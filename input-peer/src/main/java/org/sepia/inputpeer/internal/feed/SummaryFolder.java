package org.sepia.inputpeer.internal.feed;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;

/** Summaries on disk, named {@code DATA.20260131T120500Z.PART.json}. */
record SummaryFolder(Path path) {
  private static final Pattern NAME = Pattern.compile("([^.]+)\\.(\\d{8}T\\d{6}Z)\\.[^.]+\\.json");
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  Path file(Batch batch, String part) {
    return path.resolve(batch.data() + "." + STAMP.format(batch.start()) + "." + part + ".json");
  }

  void write(Batch batch, String name, CollectorPart part) {
    PrivateFiles.write(file(batch, name), SummaryFile.write(batch, name, part));
  }

  CollectorPart read(Batch batch, List<JobTerms> jobs, String name, List<Prefix> neverShare)
      throws BadInputException {
    Path file = file(batch, name);
    try (InputStream in = Files.newInputStream(file)) {
      return SummaryFile.read(
          file.toString(), in.readNBytes(SummaryFile.LARGEST + 1), batch, jobs, name, neverShare);
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    }
  }

  /** Deletes the summaries of this data source whose shares had expired when this batch began. */
  void expire(Batch batch) {
    Timing timing = batch.edition().timing();
    String oldest = STAMP.format(batch.start().minus(timing.keepShares()).minus(timing.window()));
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
        if (name.matches()
            && name.group(1).equals(batch.data())
            && name.group(2).compareTo(oldest) < 0) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw new StorageException(path, e);
    }
  }
}
