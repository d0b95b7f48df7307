package org.sepia.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Pattern;

/**
 * Turns UTF-8 or UTF-16 into text. Bytes that are neither become {@link #REPLACEMENT}. No code page
 * is guessed, because members that guessed differently would never match each other's keys.
 */
public final class Unicode {
  public static final char REPLACEMENT = '\uFFFD';

  /** Files that were joined have a byte order mark at the start of each. */
  private static final Pattern MARKS = Pattern.compile("(?<![^\r\n])\uFEFF+");

  private Unicode() {}

  /** The encoding of a text that begins with these bytes, by the rule of RFC 4627. */
  public static Charset charset(byte[] start) {
    // Jackson wants four bytes even of a shorter file. Two tell UTF-8 and UTF-16 apart.
    byte[] four = {' ', ' ', ' ', ' '};
    System.arraycopy(start, 0, four, 0, Math.min(2, start.length));
    try (IOContext context =
        new IOContext(
            StreamReadConstraints.defaults(),
            StreamWriteConstraints.defaults(),
            ErrorReportConfiguration.defaults(),
            new BufferRecycler(),
            ContentReference.unknown(),
            false)) {
      return Charset.forName(
          new ByteSourceJsonBootstrapper(context, four, 0, 4).detectEncoding().getJavaName());
    } catch (IOException e) {
      throw new AssertionError("Only a stream or UTF-32 can fail.", e);
    }
  }

  /** The text of a file, or of its first bytes, without byte order marks. */
  public static String decode(byte[] bytes) {
    return withoutMarks(new String(bytes, charset(bytes)));
  }

  /** One entry of a log that is known to be UTF-8, without byte order marks. */
  public static String decodeUtf8(byte[] bytes, int length) {
    return withoutMarks(new String(bytes, 0, length, UTF_8));
  }

  /** Whether {@link #decode} loses nothing, so that any {@link #REPLACEMENT} is the author's. */
  public static boolean isWellFormed(byte[] bytes) {
    Charset charset = charset(bytes);
    return Arrays.equals(bytes, new String(bytes, charset).getBytes(charset));
  }

  private static String withoutMarks(String text) {
    return text.indexOf('\uFEFF') < 0 ? text : MARKS.matcher(text).replaceAll("");
  }
}
