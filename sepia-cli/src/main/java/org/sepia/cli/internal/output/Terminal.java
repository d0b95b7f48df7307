package org.sepia.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Function;
import org.sepia.capture.internal.BadInputException;

/** Standard output, for results, and standard error, for everything else. Both are UTF-8. */
public final class Terminal {
  private static final String CLEAR_LINE = "\r\u001b[K";

  /** Turns wrapping off for the status alone: a line that wrapped could not be erased. */
  private static final String UNWRAPPED = "\u001b[?7l%s\u001b[?7h";

  private final OutputStream out;
  private final PrintWriter err;
  private final boolean interactive;
  private final Function<String, Optional<String>> operator;
  private boolean statusShown;

  /** With {@code interactive}, somebody watches standard error and is shown a status line. */
  public Terminal(OutputStream out, OutputStream err, boolean interactive) {
    this(
        out, err, interactive, question -> interactive ? askAtConsole(question) : Optional.empty());
  }

  /** With an {@code operator}, who returns the answer to a question if there is anybody to ask. */
  public Terminal(
      OutputStream out,
      OutputStream err,
      boolean interactive,
      Function<String, Optional<String>> operator) {
    this.operator = operator;
    this.out = out;
    this.err = new PrintWriter(err, true, UTF_8);
    this.interactive = interactive;
  }

  /**
   * Prints a result. A reader that has left, as {@code head} does, is no failure; a full disk is.
   */
  public synchronized void print(String text) {
    clearStatus();
    try {
      out.write(text.getBytes(UTF_8));
      out.flush();
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains("pipe")) {
        throw new UncheckedIOException("The result cannot be written: " + e.getMessage() + ".", e);
      }
    }
  }

  /** Standard output, for a result that is not text. */
  public OutputStream binary() {
    return out;
  }

  /** Prints a result on standard error, because standard output is taken by a binary one. */
  public synchronized void printAside(String text) {
    clearStatus();
    err.print(text);
    err.flush();
  }

  /** Prints a warning, which may hold text from the user's files. */
  public void warn(String sentence) {
    error("warning: " + sentence);
  }

  /** Prints an error, which may hold text from the user's files. */
  public synchronized void error(String sentence) {
    clearStatus();
    err.println("sepia: " + BadInputException.escape(sentence));
  }

  /**
   * Whether the operator types "yes" or "y". Where nobody can be asked, as in a script, that is no.
   */
  public boolean confirms(String question) {
    return operator
        .apply(question + " [y/N] ")
        .filter(answer -> answer.strip().matches("(?i)y(es)?"))
        .isPresent();
  }

  private static Optional<String> askAtConsole(String question) {
    return Optional.ofNullable(System.console())
        .filter(Terminal::isTerminal)
        .map(console -> console.readLine("%s", question));
  }

  /** Java 22 to 24 have a console even where a pipe would give the answer. */
  private static boolean isTerminal(Console console) {
    try {
      return Runtime.version().feature() < 22
          || (boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** Prints a failure's stack trace. */
  public synchronized void trace(Throwable failure) {
    failure.printStackTrace(err);
  }

  boolean isInteractive() {
    return interactive;
  }

  synchronized void showStatus(String line) {
    err.print(CLEAR_LINE + UNWRAPPED.formatted(BadInputException.escape(line)));
    err.flush();
    statusShown = true;
  }

  synchronized void clearStatus() {
    if (statusShown) {
      err.print(CLEAR_LINE);
      err.flush();
      statusShown = false;
    }
  }
}
