package org.sepia.capture.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;

/**
 * Something the user supplied cannot be used. The message is ready to print: it names the file, the
 * place, the cause and what to do.
 */
public final class BadInputException extends Exception {
  private static final int LONGEST_QUOTE = 40;

  /**
   * Builds the message {@code "where: cause; remedy."}.
   *
   * @param where the file or option, and the place in it if there is one
   * @param cause what is wrong, with any of the user's text passed through {@link #quote}
   * @param remedy what to do about it
   */
  public BadInputException(String where, String cause, String remedy) {
    super(escape(where + ": " + cause + "; " + remedy + "."));
  }

  /** Returns the start of untrusted text in quotes, safe to print on a terminal or in a log. */
  public static String quote(String text) {
    boolean whole = text.length() <= LONGEST_QUOTE;
    return '"' + escape(whole ? text : text.substring(0, LONGEST_QUOTE) + "...") + '"';
  }

  /** Spells out the characters that are invisible or that a terminal would act on. */
  public static String escape(String text) {
    StringBuilder safe = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              switch (Character.getType(c)) {
                case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR ->
                    safe.append(String.format("\\u%04x", c));
                default -> safe.appendCodePoint(c);
              }
            });
    return safe.toString();
  }

  /** Reports a failure of the file system or the stream, rather than of the content. */
  public static BadInputException unreadable(String name, IOException failure) {
    if (failure.getCause() instanceof BadInputException worded) {
      return worded;
    }
    BadInputException reported;
    if (failure instanceof NoSuchFileException) {
      reported = new BadInputException(name, "there is no such file or folder", "check the path");
    } else if (failure instanceof AccessDeniedException) {
      reported = new BadInputException(name, "permission to read is denied", "make it readable");
    } else {
      String cause = "it cannot be read (" + failure.getMessage() + ")";
      reported = new BadInputException(name, cause, "check the path and the disk");
    }
    reported.initCause(failure);
    return reported;
  }
}
