package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The links between the manual's pages, and from them to the sources. */
class LinksTest {
  private static List<String> broken(ReportPage page) {
    return page.links().filter(link -> !resolves(page, URI.create(link))).toList();
  }

  private static boolean resolves(ReportPage page, URI link) {
    if (link.isAbsolute()) {
      return true;
    }
    Path target = target(page, link);
    return Files.exists(target)
        && (link.getFragment() == null
            || ReportPage.read(target).anchors().contains(link.getFragment()));
  }

  private static Path target(ReportPage page, URI link) {
    return link.getPath().isEmpty()
        ? page.file()
        : page.file().resolveSibling(link.getPath()).normalize();
  }

  @Test
  void everyRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
    assertThat(ReportPage.all())
        .isNotEmpty()
        .allSatisfy(page -> assertThat(broken(page)).isEmpty());
  }

  @Test
  void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("b.md"), "## `sepia submit [INPUT]`\n\n    # Code\n");
    String text =
        """
        # A daemon's quotas

        [1](#a-daemons-quotas) [2](b.md#sepia-submit-input) [3](https://example.org/c.md)

        | Broken |
        |---|
        | [4](c.md) [5](#quotas) [6](b.md#code) |
        """;
    assertThat(broken(ReportPage.read(Files.writeString(folder.resolve("a.md"), text))))
        .containsExactly("c.md", "#quotas", "b.md#code");
  }
}
