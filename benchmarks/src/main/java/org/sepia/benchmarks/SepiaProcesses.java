package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs {@code sepia} commands and daemons in a folder, each in a JVM of its own. */
final class SepiaProcesses {
  private SepiaProcesses() {}

  /** Its output goes to NAME.out, and its log to NAME.log. */
  static Process start(Path folder, String name, String words, String... javaOptions)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(javaOptions));
    command.addAll(List.of("-XX:+UseParallelGC", "-cp", classPath(), "org.sepia.cli.Sepia"));
    command.addAll(List.of(words.split(" ", -1)));
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectOutput(folder.resolve(name + ".out").toFile())
        .redirectError(folder.resolve(name + ".log").toFile())
        .start();
  }

  /** The processes work in another folder. */
  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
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
