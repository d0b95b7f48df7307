package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;

/** Appends to a private file. It is opened each time, so it may be rotated by moving it away. */
record LineFile(Path path, LineFormat format) implements Destination {
  @Override
  public CompletableFuture<Answer> send(String json) {
    try {
      append(format.lines(json));
      return CompletableFuture.completedFuture(Answer.TAKEN);
    } catch (UncheckedIOException e) {
      return CompletableFuture.completedFuture(new Answer(String.valueOf(e.getMessage()), false));
    }
  }

  private void append(String lines) {
    PrivateFiles.folder(requireNonNull(path.getParent()));
    PrivateFiles.touch(path);
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.APPEND)) {
      long size = file.size();
      ByteBuffer bytes = UTF_8.encode(size == 0 ? format.heading() + lines : lines);
      try {
        while (bytes.hasRemaining()) {
          file.write(bytes);
        }
        file.force(false);
      } catch (IOException e) {
        file.truncate(size); // a full disk leaves no half line
        throw e;
      }
    } catch (IOException e) {
      throw new StorageException(path, e);
    }
  }
}
