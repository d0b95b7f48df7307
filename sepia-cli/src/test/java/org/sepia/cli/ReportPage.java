package org.sepia.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown page of the manual. */
record ReportPage(Path file, Node document) {
  static final Path ROOT = Path.of(System.getProperty("sepia.root", "..")).normalize();

  private static final Parser PARSER =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();

  static List<ReportPage> all() throws IOException {
    try (Stream<Path> top = Files.list(ROOT);
        Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(top, docs)
          .filter(file -> file.toString().endsWith(".md"))
          .sorted()
          .map(ReportPage::read)
          .toList();
    }
  }

  static ReportPage read(Path file) {
    try {
      return new ReportPage(file, PARSER.parse(Files.readString(file)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Stream<String> codeBlocks() {
    return Stream.concat(
        find(document, IndentedCodeBlock.class).map(IndentedCodeBlock::getLiteral),
        find(document, FencedCodeBlock.class).map(FencedCodeBlock::getLiteral));
  }

  Stream<String> codeSpans() {
    return find(document, Code.class).map(Code::getLiteral);
  }

  Stream<String> links() {
    return Stream.concat(
        find(document, Link.class).map(Link::getDestination),
        find(document, Image.class).map(Image::getDestination));
  }

  /** As GitHub makes them from the headings. */
  List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    return find(document, Heading.class).map(heading -> ids.generateId(words(heading))).toList();
  }

  private static String words(Heading heading) {
    StringBuilder words = new StringBuilder();
    for (Node node : find(heading, Node.class).toList()) {
      if (node instanceof Text text) {
        words.append(text.getLiteral());
      } else if (node instanceof Code code) {
        words.append(code.getLiteral());
      }
    }
    return words.toString();
  }

  private static <T extends Node> Stream<T> find(Node parent, Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      if (type.isInstance(node)) {
        found.add(type.cast(node));
      }
      found.addAll(find(node, type).toList());
    }
    return found.stream();
  }

  @Override
  public String toString() {
    return ROOT.relativize(file).toString();
  }
}
