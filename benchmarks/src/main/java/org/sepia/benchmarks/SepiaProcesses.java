package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs {@code sepia} commands and daemons in a folder, by the checkout's launcher. */
final class SepiaProcesses {
  private SepiaProcesses() {}

  /** Its output goes to NAME.out, and its log to NAME.log. */
  static Process start(Path folder, String name, String words, String... javaOptions)
      throws IOException {
    ProcessBuilder launcher =
        new ProcessBuilder(
            Lists.asList(Path.of("sepia").toAbsolutePath().toString(), words.split(" ", -1)));
    launcher.environment().put("SEPIA_JAVA_OPTS", String.join(" ", javaOptions));
    return launcher
        .directory(folder.toFile())
        .redirectOutput(folder.resolve(name + ".out").toFile())
        .redirectError(folder.resolve(name + ".log").toFile())
        .start();
  }

  static InetSocketAddress freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return (InetSocketAddress) socket.getLocalSocketAddress();
    }
  }

  static void await(Path file) throws InterruptedException {
    for (int tenths = 0; !Files.exists(file); tenths++) {
      checkState(tenths < 1200, "After two minutes there is no %s.", file);
      Thread.sleep(100);
    }
  }
}
