package org.sepia.capture.internal.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Download;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;

/**
 * The downloads of some logs, merged by time. They are replayed only once all have been read, since
 * a later request may show that an earlier one was aborted.
 */
public final class RequestTrace implements AutoCloseable {
  /** All are open at once. */
  private static final int MOST_FILES = 1000;

  /** Downloads on their way from the thread that reads to the one that counts. */
  private static final class DownloadBatch {
    final Download[] downloads = new Download[4096];
    final long[] millis = new long[downloads.length];
    int size;
  }

  private final ObjectIndex index = new ObjectIndex();
  private final List<CachedObject> objects = index.objects;
  private final RequestSpool spool = new RequestSpool();
  private final List<String> warnings = new ArrayList<>();
  private final ExecutorService counter =
      Executors.newSingleThreadExecutor(new ThreadFactoryBuilder().setDaemon(true).build());
  private DownloadBatch filling = new DownloadBatch();
  private CompletableFuture<?> counting = CompletableFuture.completedFuture(true);
  private long requests;
  private long requestedBytes;

  private RequestTrace() {}

  /** Reads files, and the files in folders. */
  public static RequestTrace read(List<Path> inputs) throws BadInputException {
    List<Path> files = new ArrayList<>();
    for (Path input : inputs) {
      files.addAll(Source.filesOf(input));
    }
    if (files.size() > MOST_FILES) {
      throw new BadInputException("Logs", "there are more than 1,000", "join some of them");
    }
    RequestTrace trace = new RequestTrace();
    List<Source> sources = new ArrayList<>();
    try {
      for (Path file : files) {
        sources.add(Source.open(file));
      }
      trace.merge(sources);
      return trace;
    } catch (BadInputException | RuntimeException e) {
      trace.close();
      throw e;
    } finally {
      trace.counter.shutdown();
      sources.forEach(Source::close);
    }
  }

  private void merge(List<Source> sources) throws BadInputException {
    List<DownloadLog> logs = new ArrayList<>();
    Queue<DownloadLog> waiting =
        new PriorityQueue<>(
            Comparator.<DownloadLog>comparingLong(log -> log.record.endMillis)
                .thenComparingInt(log -> log.position));
    for (Source source : sources) {
      if (!source.isEmpty()) { // a log that has just been rotated
        DownloadLog log = new DownloadLog(source, logs.size());
        logs.add(log);
        if (log.advance()) {
          waiting.add(log);
        }
      }
    }
    for (DownloadLog log; (log = waiting.poll()) != null; ) {
      if (addUntil(log, waiting.peek())) {
        waiting.add(log);
      }
    }
    handOver();
    awaitCounting();
    logs.forEach(log -> warnings.addAll(log.warnings()));
    if (requests == 0) {
      throw new BadInputException(
          sources.size() == 1 ? sources.get(0).name() : "Logs",
          "no line is a GET that was answered with content and status 200 or 206",
          "give the log of a cache or a proxy that sees URLs");
    }

    if (objects.stream()
            .mapToDouble(object -> (double) object.size * (double) object.requests)
            .sum()
        > 0x1p62) {
      throw new BadInputException(
          "Logs", "the totals could pass 2^62 bytes", "check the sizes, or study less at once");
    }
  }

  /** Takes a log's downloads while they are before another's, and says whether it has more. */
  private boolean addUntil(DownloadLog log, @Nullable DownloadLog other) throws BadInputException {
    do {
      add(log.record);
      if (!log.advance()) {
        return false;
      }
    } while (other == null || log.record.endMillis < other.record.endMillis);
    return true;
  }

  private void add(FlowRecord record) {
    // Syslog may say that a line was repeated.
    for (long i = 0; i < record.flows; i++) {
      filling.downloads[filling.size] = requireNonNull(record.download);
      filling.millis[filling.size] = record.endMillis;
      requests++;
      requestedBytes += filling.downloads[filling.size].bytes();
      if (++filling.size == filling.millis.length) {
        handOver();
      }
    }
  }

  private void handOver() {
    awaitCounting();
    DownloadBatch full = filling;
    counting = CompletableFuture.runAsync(() -> count(full), counter);
    filling = new DownloadBatch();
  }

  private void awaitCounting() {
    try {
      counting.join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
  }

  private void count(DownloadBatch batch) {
    @Nullable CachedObject[] found = new CachedObject[ObjectIndex.BATCH];
    for (int from = 0; from < batch.size; from += found.length) {
      int count = Math.min(found.length, batch.size - from);
      index.find(batch.downloads, from, count, found);
      for (int i = 0; i < count; i++) {
        count(requireNonNull(found[i]), batch.downloads[from + i], batch.millis[from + i]);
      }
    }
  }

  private void count(CachedObject object, Download download, long millis) {
    long offset = Math.max(0, download.offset());
    object.add(millis, offset, download);
    spool.add(object.number, offset, download.bytes());
  }

  public long requests() {
    return requests;
  }

  /** What goes upstream without a cache. */
  public long requestedBytes() {
    return requestedBytes;
  }

  public int objectCount() {
    return objects.size();
  }

  /** The size of a cache that holds every object. */
  public long objectBytes() {
    return objects.stream().mapToLong(object -> object.size).sum();
  }

  public List<String> warnings() {
    return warnings;
  }

  List<CachedObject> objects() {
    return objects;
  }

  void replay(RequestSpool.RequestSink sink) {
    spool.replay(sink);
  }

  @Override
  public void close() {
    spool.close();
  }
}
