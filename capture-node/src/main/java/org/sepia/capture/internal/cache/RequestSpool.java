package org.sepia.capture.internal.cache;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * Requests in a temporary file, so that they can be replayed and take no memory. It holds numbers
 * only, and on Unix has no name.
 */
final class RequestSpool implements AutoCloseable {
  /** Takes each request in turn. */
  @FunctionalInterface
  interface RequestSink {
    void request(int object, long offset, long bytes);
  }

  private static final int RECORD = Integer.BYTES + 2 * Long.BYTES;

  private final ByteBuffer buffer =
      ByteBuffer.allocateDirect(8192 * RECORD).order(ByteOrder.nativeOrder());
  private final FileChannel file;

  RequestSpool() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("sepia-requests", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void add(int object, long offset, long bytes) {
    if (!buffer.putInt(object).putLong(offset).putLong(bytes).hasRemaining()) {
      flush();
    }
  }

  private void flush() {
    try {
      for (buffer.flip(); buffer.hasRemaining(); ) {
        file.write(buffer);
      }
      buffer.clear();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void replay(RequestSink sink) {
    flush();
    try {
      for (long at = 0, count; (count = file.read(buffer, at)) > 0; at += count) {
        deliver(sink);
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void deliver(RequestSink sink) {
    for (buffer.flip(); buffer.remaining() >= RECORD; ) {
      sink.request(buffer.getInt(), buffer.getLong(), buffer.getLong());
    }
    buffer.compact();
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "The requests cannot be kept in %s (%s); make room for %s bytes each, or set SEPIA_JAVA_OPTS=-Djava.io.tmpdir=FOLDER."
            .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage(), RECORD),
        cause);
  }
}
