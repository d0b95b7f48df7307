package org.sepia.capture.internal.live;

import com.sun.jna.LastErrorException;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/** The system calls, with the numbers of Linux's 64-bit little-endian ports. */
interface Libc extends Library {
  int EPERM = 1;
  int ENOMEM = 12;
  int EACCES = 13;
  int ENETDOWN = 100;
  int SOCK_CLOEXEC = 0x80000;

  static Libc load(String where) throws BadInputException {
    String pipe = "pipe packets in with 'tcpdump -w - | sepia capture --read -'";
    try {
      if (!Platform.isLinux()
          || !Set.of("x86-64", "aarch64", "ppc64le", "riscv64").contains(Platform.ARCH)) {
        throw new BadInputException(where, "live capture needs 64-bit Linux", pipe);
      }
      return Native.load("c", Libc.class);
    } catch (LinkageError e) {
      throw new BadInputException(
          where,
          "JNA cannot be loaded (" + e.getMessage() + ")",
          "set -Djna.tmpdir to a folder that allows executing, or " + pipe);
    }
  }

  int socket(int domain, int type, int protocol) throws LastErrorException;

  void bind(int socket, byte[] address, int length) throws LastErrorException;

  void setsockopt(int socket, int level, int name, int[] value, int length)
      throws LastErrorException;

  void setsockopt(int socket, int level, int name, long[] value, int length)
      throws LastErrorException;

  void getsockopt(int socket, int level, int name, int[] value, int[] length)
      throws LastErrorException;

  /** Returns -1 on failure. */
  int ioctl(int socket, long request, byte[] argument);

  Pointer mmap(
      @Nullable Pointer address, long length, int protection, int flags, int file, long offset)
      throws LastErrorException;

  void munmap(Pointer address, long length);

  /** Returns -1 if a signal came first. */
  int poll(int[] descriptors, long count, int millis);

  void close(int descriptor);

  String strerror(int number);

  /** Returns 0 if there is none. */
  @SuppressWarnings("IdentifierName")
  int if_nametoindex(String name);

  @SuppressWarnings("IdentifierName")
  void sched_setaffinity(int thread, long length, long[] mask) throws LastErrorException;
}
