package org.sepia.results.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CHROMEDRIVER;
import static org.sepia.testsupport.Need.CHROMIUM;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.Snapshot.Event;
import org.sepia.testsupport.Needs;

/** The page in Chromium. Every test also ends with a silent console and no request. */
@Needs({CHROMEDRIVER, CHROMIUM})
class PageTest {
  private static final String EVENTFUL =
      new Scene()
          .others(198, 208, 3)
          .ours(200, 208, 3)
          .ours(150, 154, 4)
          .without("c", 60, 84)
          .failing(100, "too few inputs")
          .stopped(110, 115)
          .revealing(
              230,
              new Event("192.0.2.1", 4, 70L, null, 5L),
              new Event("2001:db8:1111:2222:3333:4444:5555:6666", 3, 900L, null, null))
          .revealing(231, new Event("192.0.2.1", 3, 30L, null, null))
          .report()
          .html();

  /** How many pixels of a plot have one of the style's colours. */
  private static final String PAINTED =
      """
      const canvas = document.querySelector(`#${arguments[0]}-plot canvas`);
      const hex = getComputedStyle(canvas).getPropertyValue("--" + arguments[1]);
      const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let i = 0; i < data.length; i += 4) {
        if (data[i + 3] > 180 && wanted.every((value, c) => Math.abs(data[i + c] - value) < 12)) count++;
      }
      return count;""";

  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    if (browser != null) {
      browser.close();
    }
  }

  @BeforeEach
  void onALaptop() {
    browser.emulate(1280, "light");
  }

  @AfterEach
  void nothingWasLoggedOrRequested() {
    assertThat(browser.console()).isEmpty();
    assertThat(browser.requests()).isNotEmpty().allMatch(url -> url.matches("file:.*/\\d+\\.html"));
  }

  private static long painted(String plot, String colour) {
    return (Long) browser.driver.executeScript(PAINTED, plot, colour);
  }

  private static String readout() {
    return browser.find("#readout").getText();
  }

  @ParameterizedTest
  @CsvSource({"1280, light, 'rgb(245, 246, 248)'", "360, dark, 'rgb(17, 21, 27)'"})
  void bothChartsAreDrawnAndNothingScrollsSideways(int width, String scheme, String background)
      throws IOException {
    browser.emulate(width, scheme);
    browser.open(EVENTFUL);
    assertThat(painted("local", "us")).isGreaterThan(100);
    assertThat(painted("aggregate", "all")).isGreaterThan(100);
    assertThat(painted("local", "both")).isPositive();
    assertThat(painted("aggregate", "both")).isPositive();
    assertThat(painted("local", "local")).isPositive();
    assertThat(painted("aggregate", "local")).isZero();
    assertThat(
            browser.driver.executeScript("return getComputedStyle(document.body).backgroundColor"))
        .isEqualTo(background);
    assertThat((Long) browser.driver.executeScript("return document.documentElement.scrollWidth"))
        .isLessThanOrEqualTo(width);
  }

  @Test
  void aFindingLeadsToItsChartWhichOutlastsAReload() throws IOException {
    browser.open(EVENTFUL);
    assertThat(browser.texts(".finding").get(0))
        .contains(
            "Everyone, including us: flows for port 53 up",
            "Tue 10 Mar 06:00 UTC",
            "2 h of warning");
    browser.click(".finding.local button");
    String zoomed = readout();
    assertThat(zoomed).startsWith("Showing Fri 6 Mar 18:00 UTC to Mon 9 Mar 22:00 UTC");
    assertThat(painted("local", "local")).isPositive();
    browser.driver.navigate().refresh();
    assertThat(readout()).isEqualTo(zoomed);
    browser.find("#charts").sendKeys(Keys.ARROW_RIGHT);
    assertThat(readout()).contains("Sun 8 Mar 08:00 UTC", "Unusual: just us", "All 4 took part");
    browser.click("#all");
    assertThat(readout()).startsWith("Showing Mon 2 Mar 00:00 UTC to Thu 12 Mar 00:00 UTC");
  }

  @Test
  void draggingZoomsAndTheOtherSectionsFollow() throws IOException {
    browser.open(EVENTFUL);
    assertThat(browser.texts(".members tbody tr"))
        .anyMatch(row -> row.matches("(?s)c\\s+89\\.7%.*"));
    assertThat(browser.find("#members").getText())
        .contains("without c", "No result: too few inputs.", "no record of this time");
    browser.click("#links a[href='#series']");
    new Actions(browser.driver)
        .moveToElement(browser.find("#local-plot .u-over"), 420, 0)
        .clickAndHold()
        .moveByOffset(40, 0)
        .moveByOffset(40, 0)
        .release()
        .perform();
    assertThat(browser.find("#roster-span").getText()).startsWith("From Wed 11 Mar");
    assertThat(browser.find("#members").getText()).doesNotContain("without c");
    assertThat(browser.texts(".shares tbody tr").get(0))
        .matches("(?s)port 443\\s+7[45]\\.\\d%\\s+50\\.\\d%.*");
  }

  @Test
  void keysAreAddedUpSearchedAndMarkedAsOurs() throws IOException {
    browser.open(EVENTFUL);
    List<String> rows = browser.texts(".keys tbody tr");
    assertThat(rows).hasSize(2);
    assertThat(rows.get(0))
        .matches("(?s)192\\.0\\.2\\.1\\s*we reported it\\s+4\\s+100\\s+5\\s+2\\s.*");
    assertThat(rows.get(1)).startsWith("2001:db8").doesNotContain("we reported it");
    browser.find("#search").sendKeys("DB8");
    assertThat(browser.texts(".keys tbody tr")).containsExactly(rows.get(1));
    browser.click("#only-ours");
    assertThat(browser.texts(".keys tbody tr")).isEmpty();
    browser.click(".finding.seen button");
    assertThat(browser.texts(".keys tbody tr")).containsExactly(rows.get(0));
  }

  @Test
  void markupIsShownAsText() throws IOException {
    String markup = "</script><!--<img src=x onerror=alert(1)><em>&amp;\"' {{script}} %s $1";
    browser.open(
        new Scene("f" + markup, List.of("s" + markup, "m" + markup, "c"))
            .without("m" + markup, 10, 20)
            .failing(Scene.HOURS - 1, "r" + markup)
            .revealing(230, new Event("k" + markup, 3, 1L, List.of("m" + markup), null))
            .report()
            .withNotice("n" + markup)
            .html());
    assertThat(browser.driver.getTitle()).contains("s" + markup, "f" + markup);
    assertThat(browser.find("#notice").getText()).isEqualTo("n" + markup);
    assertThat(browser.find("#attention").getText()).contains("k" + markup, "r" + markup);
    assertThat(browser.find("#keys").getText()).contains("k" + markup, "m" + markup);
    assertThat(browser.find("#members").getText()).contains("s" + markup, "without m" + markup);
    assertThat(browser.texts("img, em")).isEmpty();
  }

  @Test
  void thePolicyStopsRequestsMarkupAndOtherScripts() throws IOException {
    List<String> received = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          received.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    String url = "http://localhost:" + server.getAddress().getPort();
    String fetch =
        "fetch(arguments[0], { mode: 'no-cors' }).catch(() => {}).then(() => arguments[1]())";
    try {
      browser.open("<!doctype html><title>No policy</title>");
      browser.driver.executeAsyncScript(fetch, url + "/control");
      assertThat(browser.requests()).contains(url + "/control");
      browser.open(EVENTFUL.replace("</body>", "<script>document.title = 'ran'</script></body>"));
      browser.driver.executeAsyncScript(fetch, url + "/report");
    } finally {
      server.stop(0);
    }
    assertThat(received).containsExactly("/control");
    assertThat(browser.driver.getTitle()).startsWith("SEPIA report");
    assertThatThrownBy(() -> browser.driver.executeScript("document.body.innerHTML = '<p>'"))
        .hasMessageContaining("TrustedHTML");
    assertThat(browser.console()).anyMatch(line -> line.contains("Content Security Policy"));
  }

  @Test
  void aPeerWithoutResultsIsToldSo() throws IOException {
    browser.open(new Report(new History("", "us", List.of()), Detector.daily()).html());
    assertThat(browser.find("main").getText())
        .contains("No window has ended")
        .doesNotContain("1970");
  }
}
