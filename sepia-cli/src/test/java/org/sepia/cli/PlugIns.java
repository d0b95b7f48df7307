package org.sepia.cli;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.sepia.protocol.Protocol;

/** Installs a test's classes as plug-ins. */
final class PlugIns {
  private PlugIns() {}

  /** Runs a command with these classes, one a line, named in a jar within the folder. */
  static <T> T with(Path folder, String classes, Supplier<T> command) throws IOException {
    Path services = Files.createDirectories(folder.resolve("jar/META-INF/services"));
    Files.writeString(services.resolve(Protocol.class.getName()), classes);
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.resolve("jar").toUri().toURL()}, usual)) {
      thread.setContextClassLoader(loader);
      return command.get();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }
}
