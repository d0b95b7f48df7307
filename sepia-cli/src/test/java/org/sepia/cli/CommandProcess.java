package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.sepia.testsupport.Jvm;

/**
 * Runs commands in a folder, so that relative paths and defaults mean what they do for a user. Java
 * cannot change its working folder, so one more JVM is started there, and runs them all.
 */
final class CommandProcess implements AutoCloseable {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /** {@code piped} names the file for standard input, or is empty. */
  record Request(List<String> arguments, String piped, List<String> plugins) {}

  private final Process process;

  CommandProcess(Path folder) throws IOException {
    process =
        Jvm.command(CommandProcess.class)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
  }

  Invocation run(Request request) throws Exception {
    process.outputWriter(UTF_8).append(MAPPER.writeValueAsString(request)).append('\n').flush();
    FutureTask<String> answer = new FutureTask<>(process.inputReader(UTF_8)::readLine);
    new Thread(answer).start();
    try {
      return MAPPER.readValue(answer.get(2, TimeUnit.MINUTES), Invocation.class);
    } catch (TimeoutException e) {
      close();
      throw new AssertionError(request.arguments() + " does not end by itself.", e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  /** Answers each line of standard input with a line of standard output. */
  public static void main(String[] args) throws IOException {
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream answers = new PrintStream(System.out, true, UTF_8);
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      answers.println(MAPPER.writeValueAsString(execute(MAPPER.readValue(line, Request.class))));
    }
    System.exit(0);
  }

  private static Invocation execute(Request request) throws IOException {
    List<URL> jars = new ArrayList<>();
    for (String plugin : request.plugins()) {
      jars.add(Path.of(plugin).toUri().toURL());
    }
    System.setIn(
        new ByteArrayInputStream(
            request.piped().isEmpty()
                ? new byte[0]
                : Files.readAllBytes(Path.of(request.piped()))));
    ClassLoader usual = CommandProcess.class.getClassLoader();
    try (URLClassLoader loader = new URLClassLoader(jars.toArray(URL[]::new), usual)) {
      Thread.currentThread().setContextClassLoader(loader);
      return Invocation.sepia("", request.arguments());
    } finally {
      Thread.currentThread().setContextClassLoader(usual);
    }
  }
}
