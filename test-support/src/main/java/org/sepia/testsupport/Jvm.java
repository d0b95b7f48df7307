package org.sepia.testsupport;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Another process on the tests' own JDK and class path. */
public final class Jvm {
  private Jvm() {}

  /** A program that every JDK has, such as {@code keytool}. */
  public static ProcessBuilder tool(String name, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, Path.of(System.getProperty("java.home"), "bin", name).toString());
    return new ProcessBuilder(command);
  }

  public static ProcessBuilder command(Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx2g",
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return tool("java", command);
  }
}
