package org.sepia.cli.output;

import com.google.common.html.HtmlEscapers;
import java.util.List;

/** What the demo tells, for a terminal or as a page that loads nothing else. */
public record DemoReport(String title, List<String> introduction, List<Section> sections) {
  private static final String ALONE = "What each network knew alone";
  private static final String LEARNED = "What they learned together";
  private static final String HIDDEN = "What stayed hidden";
  private static final String COST = "What it cost";

  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>%1$s</title>
      <style>
      :root { color-scheme: light dark; }
      body { font: 16px/1.5 system-ui, sans-serif; max-width: 46rem; margin: 2rem auto; padding: 0 1rem; }
      h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #8886; }
      h3 { font-size: 1rem; margin: 1.2rem 0 .2rem; }
      h3 + p { margin-top: 0; }
      div { overflow-x: auto; }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th, td { text-align: left; padding: .15rem 1.5rem .15rem 0; white-space: nowrap; }
      th { font-weight: normal; opacity: .75; border-bottom: 1px solid #8886; }
      .number { text-align: right; }
      </style>
      <h1>%1$s</h1>
      %2$s</html>
      """;

  /** One protocol's part of the story. */
  public record Section(String title, Table alone, Table learned, String hidden, String cost) {}

  /** For a terminal. */
  public String text() {
    StringBuilder text = new StringBuilder(title + "\n\n" + String.join("\n", introduction) + "\n");
    for (Section section : sections) {
      text.append("\n" + section.title() + "\n" + "-".repeat(section.title().length()) + "\n")
          .append(ALONE + "\n" + section.alone().text("  "))
          .append(LEARNED + "\n" + section.learned().text("  "))
          .append(HIDDEN + "\n  " + section.hidden() + "\n")
          .append(COST + "\n  " + section.cost() + "\n");
    }
    return text.toString();
  }

  /** For a browser. */
  public String html() {
    StringBuilder body = new StringBuilder(element("p", String.join(" ", introduction)));
    for (Section section : sections) {
      body.append(element("h2", section.title()))
          .append(element("h3", ALONE) + table(section.alone()))
          .append(element("h3", LEARNED) + table(section.learned()))
          .append(element("h3", HIDDEN) + element("p", section.hidden()))
          .append(element("h3", COST) + element("p", section.cost()));
    }
    return PAGE.formatted(escape(title), body);
  }

  private static String table(Table table) {
    StringBuilder html = new StringBuilder("<div><table>\n" + row("th", table.headings(), table));
    table.rows().forEach(cells -> html.append(row("td", cells, table)));
    return html + "</table></div>\n";
  }

  private static String row(String tag, List<String> cells, Table table) {
    StringBuilder html = new StringBuilder("<tr>");
    for (int c = 0; c < cells.size(); c++) {
      String alignment = table.isNumeric(c) ? " class=\"number\"" : "";
      html.append("<" + tag + alignment + ">" + escape(cells.get(c)) + "</" + tag + ">");
    }
    return html + "</tr>\n";
  }

  private static String element(String tag, String text) {
    return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
  }

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
