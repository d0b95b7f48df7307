package org.sepia.capture.internal.follow;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;

/**
 * A file that is appended to and may be truncated. Each read is followed by a look at the bytes
 * before it, so that nothing written after a truncation passes for the continuation.
 */
final class AppendedFile extends InputStream {
  private static final int WITNESS = 512;

  private final FileChannel file;
  private long offset;
  private byte[] witness;
  private boolean truncated;

  AppendedFile(FileChannel file, long offset) throws IOException {
    this.file = file;
    this.offset = offset;
    witness = before(offset);
  }

  boolean isTruncated() {
    return truncated;
  }

  @Override
  public int read(byte[] into, int from, int length) throws IOException {
    int count = truncated ? -1 : file.read(ByteBuffer.wrap(into, from, length), offset);
    truncated = truncated || !Arrays.equals(witness, before(offset));
    if (truncated || count <= 0) {
      return -1;
    }
    int fresh = Math.min(count, WITNESS);
    int kept = Math.min(witness.length, WITNESS - fresh);
    witness = Arrays.copyOfRange(witness, witness.length - kept, witness.length + fresh);
    System.arraycopy(into, from + count - fresh, witness, kept, fresh);
    offset += count;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  private byte[] before(long end) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(WITNESS, end));
    int count = file.read(bytes, end - bytes.capacity());
    return Arrays.copyOf(bytes.array(), Math.max(0, count));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
