package org.sepia.capture.internal.filter;

import static org.sepia.capture.internal.BadInputException.quote;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/** A cursor over the words and signs of a filter, in lower case and with synonyms unified. */
final class Tokens {
  private static final int LONGEST_FILTER = 1_000_000;

  private static final Pattern TOKEN =
      Pattern.compile("#.*|[\\w:.-]+(?:/\\d+)?|&&|\\|\\||[<>=!]=|\\S");
  private static final Pattern NUMBER = Pattern.compile("0x([0-9a-f]{1,40})|(\\d{1,40})([kmgt]?)");
  private static final Map<String, String> SYNONYMS =
      Map.ofEntries(
          Map.entry("&&", "and"),
          Map.entry("||", "or"),
          Map.entry("!", "not"),
          Map.entry("==", "="),
          Map.entry("eq", "="),
          Map.entry("lt", "<"),
          Map.entry("gt", ">"),
          Map.entry("le", "<="),
          Map.entry("ge", ">="),
          Map.entry("host", "ip"),
          Map.entry("inet", "ipv4"),
          Map.entry("inet6", "ipv6"));

  private record Token(String meaning, String spelling, int offset) {}

  private final List<Token> tokens = new ArrayList<>();
  private int cursor;

  Tokens(String text) throws BadInputException {
    if (text.length() > LONGEST_FILTER) {
      throw new BadInputException(
          "Filter", "it is longer than " + LONGEST_FILTER + " characters", "shorten it");
    }
    Matcher matcher = TOKEN.matcher(text);
    while (matcher.find()) {
      String word = matcher.group().toLowerCase(Locale.ROOT);
      if (!word.startsWith("#")) {
        tokens.add(new Token(SYNONYMS.getOrDefault(word, word), matcher.group(), matcher.start()));
      }
    }
    tokens.add(new Token("", "", text.length()));
  }

  boolean atEnd() {
    return peek().isEmpty();
  }

  /** The current token, which is empty at the end. */
  String peek() {
    return peek(0);
  }

  String peek(int ahead) {
    return tokens.get(Math.min(cursor + ahead, tokens.size() - 1)).meaning();
  }

  void skip() {
    cursor++;
  }

  boolean accept(String token) {
    boolean found = peek().equals(token);
    if (found) {
      skip();
    }
    return found;
  }

  /** Takes a decimal number, with k, m, g or t for powers of 1000, or a hexadecimal one. */
  long number(long largest) throws BadInputException {
    Matcher parts = NUMBER.matcher(peek());
    if (!parts.matches()) {
      throw expected("a whole number");
    }
    BigInteger value;
    if (parts.group(1) != null) {
      value = new BigInteger(parts.group(1), 16);
    } else {
      int power = parts.group(3).isEmpty() ? 0 : 1 + "kmgt".indexOf(parts.group(3));
      value = new BigInteger(parts.group(2)).multiply(BigInteger.valueOf(1000).pow(power));
    }
    if (value.compareTo(BigInteger.valueOf(largest)) > 0) {
      throw error(spelling() + " is out of range", "write a number from 0 to " + largest);
    }
    skip();
    return value.longValueExact();
  }

  /** The current token as the user wrote it, in quotes. */
  String spelling() {
    return quote(tokens.get(cursor).spelling());
  }

  BadInputException expected(String wanted) {
    return error(
        atEnd() ? "the filter ends too soon" : spelling() + " does not belong here",
        "write " + wanted);
  }

  /** An error at the current token. */
  BadInputException error(String cause, String remedy) {
    int character = tokens.get(cursor).offset() + 1;
    return new BadInputException("Filter, character " + character, cause, remedy);
  }
}
