package org.sepia.capture.internal.source;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.file.FileVisitResult.CONTINUE;
import static java.nio.file.FileVisitResult.SKIP_SUBTREE;

import com.google.common.io.Closeables;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.CapturedExports;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.exports.RunningTotals;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.log.LogFormat;
import org.sepia.capture.internal.log.LogReader;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.log.PickedKeys;
import org.sepia.capture.internal.meter.PacketFlows;
import org.sepia.capture.internal.nfcapd.NfcapdReader;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.plain.PlainText;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.SourceContent;
import org.sepia.capture.internal.survey.CapturedHandshakes;
import org.sepia.capture.internal.tls.TrustStore;

/** An open file or stream whose format is known. It is read once, front to back. */
public final class Source implements AutoCloseable {
  /** The path that stands for standard input. */
  public static final Path STANDARD_INPUT = Path.of("-");

  private final String name;
  private final InputStream in;
  private final Format format;
  private final byte[] start;
  private final TableOptions options;
  private final Optional<LogFormat> log;

  private Source(String name, InputStream in, Format format, byte[] start, TableOptions options) {
    this.name = name;
    this.in = in;
    this.format = format;
    this.start = start;
    this.options = options;
    log = format == Format.LOG ? LogReader.recognise(start) : Optional.empty();
  }

  /**
   * The files of an input: the file itself, or those in and below a folder, sorted by path. Hidden
   * files and folders, and the {@code nfcapd.current.*} that a collector is still writing, are left
   * out. A folder with nothing else in it is an error: a dead feed must not pass for a quiet one.
   */
  public static List<Path> filesOf(Path input) throws BadInputException {
    if (input.equals(STANDARD_INPUT) || !Files.isDirectory(input)) {
      return List.of(input);
    }
    List<Path> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          input,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(input) && isLeftOut(folder) ? SKIP_SUBTREE : CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              // A pipe or a socket would block for ever. A broken link is kept, to be reported.
              if (!isLeftOut(file) && !attributes.isOther()) {
                files.add(file);
              }
              return CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
              if (file.equals(input) || !isLeftOut(file)) {
                throw e;
              }
              return CONTINUE;
            }
          });
    } catch (FileSystemLoopException e) {
      throw new BadInputException(
          String.valueOf(e.getFile()), "this link leads back to a folder above it", "remove it");
    } catch (IOException e) {
      String culprit = e instanceof FileSystemException failure ? failure.getFile() : null;
      throw BadInputException.unreadable(culprit == null ? input.toString() : culprit, e);
    }
    if (files.isEmpty()) {
      throw new BadInputException(
          input.toString(),
          "the folder holds no files, hidden ones and nfcapd.current.* aside",
          "check the path, or wait until the collector has finished a file");
    }
    return files.stream().sorted().toList();
  }

  /**
   * As {@link #filesOf(Path)}, less those of Zeek's logs in a folder that hold none of this. If
   * that leaves none, all are listed, and reading them says what is wrong.
   */
  public static List<Path> filesOf(Path input, Set<SourceContent> wanted) throws BadInputException {
    List<Path> files = filesOf(input);
    List<Path> kept = files.equals(List.of(input)) ? files : ZeekFolders.select(files, wanted);
    return kept.isEmpty() ? files : kept;
  }

  /** What the logs of Zeek's in a folder hold between them. */
  public static Set<SourceContent> zeekContents(Path input) throws BadInputException {
    return Files.isDirectory(input) ? ZeekFolders.contents(filesOf(input)) : Set.of();
  }

  private static boolean isLeftOut(Path path) {
    String name = String.valueOf(path.getFileName());
    return name.startsWith(".") || name.startsWith("nfcapd.current");
  }

  /** Opens a file, or standard input for {@code -}, and undoes any compression. */
  public static Source open(Path file) throws BadInputException {
    return open(file, TableOptions.DEFAULT);
  }

  /** The same, with options that may pick keys from a log. */
  public static Source open(Path file, TableOptions options) throws BadInputException {
    if (file.equals(STANDARD_INPUT)) {
      return standardInput(options);
    }
    try {
      return of(file.toString(), Files.newInputStream(file), options);
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    }
  }

  private static Source standardInput(TableOptions options) throws BadInputException {
    try {
      System.in.read(new byte[0]); // fails once an earlier source has closed it
    } catch (IOException e) {
      throw new BadInputException(
          "Standard input", "it can be read only once", "save it in a file and give that");
    }
    return of("Standard input", System.in, options);
  }

  /** Takes over a stream, and closes it even on failure. Messages call it {@code name}. */
  public static Source of(String name, InputStream stream, TableOptions options)
      throws BadInputException {
    try {
      PushbackInputStream in =
          new PushbackInputStream(DecompressingStream.of(name, stream), Format.SIGNATURE_LENGTH);
      byte[] start = in.readNBytes(Format.SIGNATURE_LENGTH);
      in.unread(start);
      return new Source(name, in, Format.detect(name, start, options), start, options);
    } catch (IOException e) {
      Closeables.closeQuietly(stream);
      throw BadInputException.unreadable(name, e);
    } catch (BadInputException e) {
      Closeables.closeQuietly(stream);
      throw e;
    }
  }

  public String name() {
    return name;
  }

  public Format format() {
    return format;
  }

  /** Which kind of log this is, if it is one. */
  public Optional<LogFormat> log() {
    return log;
  }

  /** What a log can hold. Other records are picked keys or flows. */
  public Set<SourceContent> contents() {
    return log()
        .map(LogFormat::contents)
        .orElse(Set.of(hasPickedKeys() ? SourceContent.KEYS : SourceContent.FLOWS));
  }

  /** Whether its records are the keys that the options pick. */
  public boolean hasPickedKeys() {
    return format == Format.TEXT_LOG || format == Format.FIELD_LOG;
  }

  /** The name of the format, or of the kind of log. */
  public String formatName() {
    return log().map(LogFormat::toString).orElse(format.toString());
  }

  /** Whether there is not a single byte, in which case the format is {@link Format#PLAIN}. */
  public boolean isEmpty() {
    return start.length == 0;
  }

  /** The flows of a source in any format but {@link Format#PLAIN}. */
  public FlowReader flows() throws BadInputException {
    return flows(LogTime.local());
  }

  /** As {@link #flows()}, with what a log leaves out of its times. */
  public FlowReader flows(LogTime time) throws BadInputException {
    return switch (format) {
      case NFCAPD -> new NfcapdReader(name, in);
      case PCAP, PCAPNG -> new PacketFlows(name, in);
      case LOG -> new LogReader(name, in, start, log().orElseThrow(), time);
      case TEXT_LOG, FIELD_LOG ->
          new LogReader(name, in, start, formatName(), new PickedKeys(options, time));
      case PLAIN -> throw new IllegalStateException(name + " holds no flows");
    };
  }

  /**
   * As {@link #flows(LogTime)}, but given options a capture is read as the exports in it. The files
   * of one input share their running totals.
   */
  public FlowReader flows(LogTime time, @Nullable ExportOptions exports, RunningTotals totals)
      throws BadInputException {
    boolean capture = format == Format.PCAP || format == Format.PCAPNG;
    return capture && exports != null
        ? new CapturedExports(name, in, exports, totals)
        : flows(time);
  }

  /** The frames of a capture. Anything else is refused. */
  public CaptureReader packets() throws BadInputException {
    checkCapture();
    return new CaptureReader(name, in);
  }

  /** The flows of a capture. Anything else is refused. */
  public PacketFlows metered() throws BadInputException {
    checkCapture();
    return new PacketFlows(name, in);
  }

  /** Refuses anything but pcap and pcapng. */
  public void checkCapture() throws BadInputException {
    if (format != Format.PCAP && format != Format.PCAPNG) {
      throw new BadInputException(
          name,
          "packets are needed, and this is " + (isEmpty() ? "empty" : "not a capture"),
          "give a pcap or pcapng file");
    }
  }

  /** The TLS handshakes of a capture, with their chains judged against these roots. */
  public FlowReader handshakes(TrustStore trust) throws BadInputException {
    checkCapture();
    return new CapturedHandshakes(name, in, trust);
  }

  /** Whether it is a vector or a table. Flows in CSV are one if their key column is named. */
  public boolean isPlain(TableOptions options) {
    return format == Format.PLAIN
        || (options.keyColumn() != null && log().filter(LogFormat::isTable).isPresent());
  }

  /** The content of a source that {@link #isPlain}. */
  public PlainText plain() throws BadInputException {
    checkState(format == Format.PLAIN || format == Format.LOG, "%s is not plain text", name);
    return new PlainText(name, in);
  }

  @Override
  public void close() {
    Closeables.closeQuietly(in);
  }
}
