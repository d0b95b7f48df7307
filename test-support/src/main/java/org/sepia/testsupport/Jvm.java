package org.sepia.testsupport;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another process on the tests' own JDK and class path. */
public final class Jvm {
  private Jvm() {}

  public static ProcessBuilder command(Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx2g",
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command);
  }
}
