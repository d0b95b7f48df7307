package org.sepia.results.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sepia.results.internal.store.Json;

/**
 * Puts the page's parts into one file. No one's text is ever written as markup: it travels in JSON
 * without a {@code <}, and the scripts set it as text. Beyond that, the policy runs no other
 * script, forbids the calls that parse markup, and allows no request but a live page's to its own
 * peer.
 */
final class Html {
  private static final String OWN = "org/sepia/results/internal/report/";
  private static final String UPLOT = uplotFolder();
  private static final String STYLE = read(UPLOT + "dist/uPlot.min.css") + read(OWN + "page.css");
  private static final String SCRIPT =
      "/* uPlot\n%s*/\n".formatted(read(UPLOT + "LICENSE"))
          + read(UPLOT + "dist/uPlot.iife.min.js")
          + Stream.of(
                  "text",
                  "charts",
                  "rosters",
                  "traffic",
                  "search",
                  "keys",
                  "attention",
                  "live",
                  "page")
              .map(name -> read(OWN + name + ".js"))
              .collect(joining("\n", "{\n", "}"));
  static final String SCRIPT_HASH = hash(SCRIPT);
  private static final String POLICY =
      "default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
          .formatted(SCRIPT_HASH, hash(STYLE));
  private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");

  private Html() {}

  /** Each column is an element of its own, so that the page decodes only those that it shows. */
  static String of(PageContent content) {
    StringBuilder page = new StringBuilder();
    Matcher slots = SLOT.matcher(read(OWN + "page.html"));
    while (slots.find()) {
      slots.appendReplacement(page, "");
      switch (slots.group(1)) {
        case "policy" ->
            page.append(POLICY + (content.report().live() ? "; connect-src 'self'" : ""));
        case "style" -> page.append(STYLE);
        case "script" -> page.append(SCRIPT);
        default -> appendData(page, content.report(), content.columns());
      }
    }
    return slots.appendTail(page).toString();
  }

  private static void appendData(StringBuilder page, PageData content, List<byte[]> columns) {
    page.append(
            "<script type=\"application/json\" id=\"report\" data-script=\"" + SCRIPT_HASH + "\">")
        .append(Json.line(content).replace("<", "\\u003c"))
        .append("</script>");
    for (int i = 0; i < columns.size(); i++) {
      page.append("\n<script type=\"text/plain\" id=\"column-" + i + "\">")
          .append(Base64.getEncoder().encodeToString(columns.get(i)))
          .append("</script>");
    }
  }

  private static String hash(String text) {
    byte[] digest = Hashing.sha256().hashString(text, UTF_8).asBytes();
    return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
  }

  /** The WebJar names its own version, so the build file alone chooses it. */
  private static String uplotFolder() {
    Properties webJar = new Properties();
    try {
      webJar.load(new StringReader(read("META-INF/maven/org.webjars.npm/uplot/pom.properties")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return "META-INF/resources/webjars/uplot/" + webJar.getProperty("version") + "/";
  }

  /** With the line ends that a browser hashes. */
  private static String read(String resource) {
    try {
      return Resources.toString(Resources.getResource(Html.class, "/" + resource), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
