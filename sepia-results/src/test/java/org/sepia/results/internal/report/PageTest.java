package org.sepia.results.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Need.CHROMEDRIVER;
import static org.sepia.testsupport.Need.CHROMIUM;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Point;
import org.openqa.selenium.interactions.Actions;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.Snapshot.Event;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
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
    assertThat(browser.requests())
        .isNotEmpty()
        .allMatch(url -> url.matches("file:.*/\\d+\\.html|http://localhost:\\d+/(report.json)?"));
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
    assertThat(browser.texts(".finding:not(.seen)").get(0))
        .contains(
            "Everyone, including us: flows for port 53 up",
            "Tue 10 Mar 06:00 UTC",
            "2 h of warning");
    browser.click(".finding.local .actions button");
    String zoomed = readout();
    assertThat(zoomed).startsWith("Showing Fri 6 Mar 18:00 UTC to Mon 9 Mar 22:00 UTC");
    assertThat(painted("local", "local")).isPositive();
    browser.driver.navigate().refresh();
    assertThat(readout()).isEqualTo(zoomed);
    browser.find("#charts").sendKeys(Keys.ARROW_RIGHT);
    assertThat(readout())
        .contains("Sun 8 Mar 08:00 UTC", "All 4 took part")
        .containsPattern("Us: [\\d,]+ flows, unusually high")
        .containsPattern("Everyone together: [\\d.,M]+ flows, normal");
    browser.click("#all");
    assertThat(readout()).startsWith("Showing Mon 2 Mar 00:00 UTC to Thu 12 Mar 00:00 UTC");
  }

  @Test
  void draggingZoomsAndTheOtherSectionsFollow() throws IOException {
    browser.open(EVENTFUL);
    assertThat(browser.texts(".members tbody tr"))
        .anyMatch(row -> row.matches("(?s)c\\s+89\\.7%.*"));
    assertThat(browser.find("#members").getText())
        .contains(
            "Without c: the reason is not known here.",
            "No result: too few inputs.",
            "no record of this time");
    browser.click("#links a[href='#series']");
    new Actions(browser.driver)
        .moveToElement(browser.find("#local-plot .u-over"), 420, 0)
        .clickAndHold()
        .moveByOffset(40, 0)
        .moveByOffset(40, 0)
        .release()
        .perform();
    assertThat(browser.find("#roster-span").getText()).startsWith("From Wed 11 Mar");
    assertThat(browser.find("#members").getText()).doesNotContain("Without c");
    assertThat(browser.texts(".shares tbody tr").get(0))
        .matches("(?s)port 443\\s+7[45]\\.\\d%\\s+50\\.\\d%.*");
  }

  @Test
  void keysAreAddedUpSearchedAndMarkedAsOurs() throws IOException {
    browser.open(EVENTFUL);
    List<String> rows = browser.texts(".keys tbody tr");
    assertThat(rows).hasSize(2);
    assertThat(rows.get(0)).matches("(?s)192\\.0\\.2\\.1\\tyes\\s+4\\s+100\\s+5\\s+2\\s.*");
    assertThat(rows.get(1)).startsWith("2001:db8").contains("\tno\t");
    browser.find("#search").sendKeys("2001:DB8");
    assertThat(browser.texts(".keys tbody tr")).containsExactly(rows.get(1));
    browser.click("#only-ours");
    assertThat(browser.texts(".keys tbody tr")).isEmpty();
    browser.click(".finding.seen .actions button");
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
    assertThat(browser.find("#members").getText()).contains("s" + markup, "Without m" + markup);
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

  private static Object script(String script, Object... arguments) {
    return browser.driver.executeScript(script, arguments);
  }

  /** As a bookmark does in the tab that is open. */
  private static void bookmark(String choices) {
    browser.driver.executeAsyncScript(
        "addEventListener('hashchange', () => arguments[1](), { once: true }); location.hash = arguments[0]",
        choices);
  }

  @Test
  void onAPhoneTheFirstScreenHasWhatIsGoingOnAndAFingerZooms() throws IOException {
    browser.emulatePhone();
    browser.open(
        new Scene()
            .others(100, 110, 9)
            .others(214, 218, 3)
            .ours(214, Scene.HOURS, 4)
            .distinct(24, 239, hour -> 10, hour -> 50)
            .report()
            .html());

    assertThat(browser.texts(".finding h3").get(0)).startsWith("Just us now");
    assertThat(
            script(
                "return document.querySelectorAll('.finding .side')[1].getBoundingClientRect().bottom < innerHeight"))
        .isEqualTo(true);

    script("document.querySelector('#local-plot').scrollIntoView({ block: 'center' })");
    browser.swipe(new Point(200, 320), new Point(300, 320));
    browser.await("location.hash.includes('from=')");
    assertThat(readout()).matches("Showing (Sat 7|Sun 8) Mar .* to (Tue 10|Wed 11) Mar .*");
  }

  @Test
  void theHoverGivesEachSideItsOwnState() throws IOException {
    browser.open(new Scene().others(214, 218, 3).ours(214, Scene.HOURS, 4).report().html());
    browser.click("#day");

    browser.find("#charts").sendKeys(Keys.ARROW_RIGHT);

    assertThat(readout())
        .containsPattern("Us: .* flows, unusually high")
        .containsPattern("Everyone together: .* flows, normal");

    bookmark("last=86400&zone=Asia/Tokyo");
    assertThat(readout())
        .as("after the page is drawn again")
        .contains("Wed 11 Mar 21:00", "unusually high");
    bookmark("to=" + Scene.hour(20).getEpochSecond());
    browser.find("#charts").sendKeys(Keys.ARROW_RIGHT);
    assertThat(readout()).contains("not judged, as the detector is still learning");
  }

  @ParameterizedTest
  @CsvSource({"1280", "360"})
  void theBarsHaveOneScaleAndWhatGrewIsNamed(int width) throws IOException {
    browser.emulate(width, "light");
    browser.open(EVENTFUL);

    assertThat(
            (List<?>)
                script(
                    "return [...new Set([...document.querySelectorAll('.share div')].map((each) => Math.round(each.getBoundingClientRect().width)))]"))
        .hasSize(1);
    assertThat(browser.texts(".growth tbody tr"))
        .singleElement()
        .asString()
        .matches("(?s)port 53\\s+3\\.\\d. in 12 windows\\s+(2\\.9|3). in 10 windows");
  }

  @Test
  void keysAreFoundByAddressAndHandedOnAsText(@TempDir Path downloads) throws Exception {
    List<String> keys =
        List.of(
            "192.0.2.1",
            "192.0.2.10",
            "192.0.2.1:23",
            "192.0.2.128/25",
            "10.192.0.2",
            "2001:db8::1",
            "23",
            "2323",
            "http://192.0.2.1/x",
            "=cmd|\"x\"\n0.0.0.0/0");
    browser.open(
        new Scene()
            .revealing(
                239,
                keys.stream().map(key -> new Event(key, 3, null, null, null)).toArray(Event[]::new))
            .report()
            .html());

    Map.of(
            "192.0.2.1", List.of(0, 2, 8),
            "192[.]0[.]2[.]200", List.of(3),
            "192.0.2.0/28", List.of(0, 1, 2, 8),
            "192.0.2", List.of(0, 1, 2, 3, 8),
            "2001:0DB8:0:0:0:0:0:1", List.of(5),
            "::/0", List.of(5),
            "23", List.of(2, 6),
            "CMD", List.of(9))
        .forEach(
            (search, found) -> {
              bookmark("search=" + search);
              assertThat(
                      script(
                          "return [...document.querySelectorAll('.keys tbody th')].map((each) => each.textContent)"))
                  .as(search)
                  .isEqualTo(found.stream().map(keys::get).toList());
            });
    bookmark("search=192.0.2.2");
    assertThat(browser.texts(".miss"))
        .singleElement()
        .asString()
        .contains("within 1 h, 3 or more networks reported it");
    bookmark("search=192.0.2.0/33");
    assertThat(browser.find("#found").getText()).contains("not a valid");

    script("navigator.clipboard.writeText = async (text) => (window.copied = text)");
    bookmark("search=23");
    browser.click("#copy");
    assertThat(script("return copied")).isEqualTo("192.0.2.1:23\n23\n");

    bookmark("search=cmd");
    browser.command(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", downloads.toString()));
    browser.click("#download");
    Path file = downloads.resolve("sepia-keys.csv");
    for (int tries = 0; tries < 600 && file.toFile().length() == 0; tries++) {
      Thread.sleep(50);
    }
    assertThat(Files.readAllLines(file))
        .hasSize(2)
        .last()
        .asString()
        .startsWith("\"scanners\",\"'=cmd|\"\"x\"\"\\u000a0.0.0.0/0\",\"2026-03-11T23:00:00Z\"");

    browser.click(".finding.seen summary");
    assertThat(browser.texts(".finding.seen li")).hasSameSizeAs(keys);
  }

  @Test
  void anAbsenceHasItsReasonAndNobodyIsAbsentBeforeJoining() throws IOException {
    browser.open(
        new Scene()
            .joining("d", 120)
            .blind(200, 204)
            .report()
            .auditedBy(
                (job, window) ->
                    Optional.of(
                        new OwnAudit.Account(
                            false, window.isBefore(Scene.hour(203)) ? "No feed." : "Declined.")))
            .html());

    assertThat(browser.texts(".members tbody tr"))
        .anyMatch(row -> row.matches("(?s)d\\s+joined Sat 7 Mar 00:00 UTC\\s+100%.*"));
    assertThat(browser.texts("#members h4 + ul li"))
        .containsExactly(
            "Tue 10 Mar 11:00 UTC, 1 window. 3 of 4 took part. Without us. Our audit log says: Declined.",
            "Tue 10 Mar 08:00 UTC, 3 windows. 3 of 4 took part. Without us. Our audit log says: No feed.");
  }

  @Test
  void theAddressHoldsARealZoneWhoseChangeKeepsTheFocus() throws IOException {
    browser.open(EVENTFUL);

    browser.find("#zone").sendKeys("Asia/Tokyo");

    assertThat(browser.driver.getCurrentUrl()).endsWith("zone=Asia%2FTokyo");
    assertThat(script("return document.activeElement.id")).isEqualTo("zone");
    assertThat(readout()).startsWith("Showing Mon 2 Mar 09:00");
    bookmark("zone=America/New_York&last=86400");
    assertThat(readout()).startsWith("Showing Tue 10 Mar 20:00");
    bookmark("zone=Nowhere&from=x");
    assertThat(readout()).startsWith("Showing Mon 2 Mar 00:00 UTC");
  }

  @Test
  void printingUnfoldsEverythingForAsLongAsItTakes() throws IOException {
    browser.open(
        new Scene()
            .ours(200, 204, 3)
            .distinct(1, Scene.HOURS, hour -> hour / 4 == 50 ? 9000 : 1000, hour -> 50_000)
            .report()
            .html());
    script(
        "addEventListener('beforeprint', () => (window.printed = document.querySelector('.finding').innerText))");

    browser.command("Page.printToPDF", Map.of("pageRanges", "1"));

    assertThat((String) script("return printed"))
        .contains("flows for port 53 up\nUs:", "distinct count up\nUs:");
    assertThat(browser.texts("details[open]")).isEmpty();
  }

  @Test
  void aLivePageKeepsUpWhateverIsOpenAndSaysWhenItCannot() throws IOException {
    Scene scene =
        new Scene()
            .ours(236, Scene.HOURS, 4)
            .revealing(
                233,
                new Event("192.0.2.1", 3, null, null, 1L),
                new Event("192.0.2.2", 3, null, null, null))
            .revealing(
                239,
                new Event("192.0.2.1", 4, null, null, 1L),
                new Event("192.0.2.2", 3, null, null, null));
    AtomicInteger hours = new AtomicInteger(234); // 0 while the peer is down
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          Instant now = Scene.hour(hours.get());
          PageContent content =
              scene.report().within(new Span(Instant.MIN, now)).madeAt(now).live().content();
          byte[] body =
              (exchange.getRequestURI().getPath().equals("/")
                      ? Html.of(content)
                      : Json.line(content))
                  .getBytes(UTF_8);
          exchange.sendResponseHeaders(now.equals(Scene.START) ? 503 : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    // The page's time runs 200 times as fast.
    Object quick =
        browser
            .command(
                "Page.addScriptToEvaluateOnNewDocument",
                Map.of(
                    "source",
                    "{ const wait = setTimeout, now = performance.now.bind(performance); setTimeout = (task, delay) => wait(task, delay / 200); performance.now = () => 200 * now(); }"))
            .get("identifier");
    try {
      browser.driver.get("http://localhost:" + server.getAddress().getPort() + "/");
      browser.click(".finding.seen summary");
      browser.click(".finding.seen .actions button");
      browser.click("#only-ours");
      browser.click("#day");
      script("document.querySelector('.finding.seen summary').focus()");

      hours.set(Scene.HOURS);
      browser.await("document.querySelector('#verdict').innerText.includes('just for us')");

      assertThat(browser.texts(".keys tbody tr"))
          .singleElement()
          .asString()
          .startsWith("192.0.2.1\tyes\t4");
      assertThat(browser.find("#only-ours").isSelected()).isTrue();
      assertThat(browser.texts(".finding.seen details[open] :focus")).hasSize(1);
      assertThat(readout()).startsWith("Showing Wed 11 Mar 00:00 UTC to Thu 12 Mar 00:00 UTC");
      assertThat(painted("local", "local")).isPositive();

      hours.set(0);
      browser.await("document.querySelector('#stale').innerText.includes('does not answer')");
      hours.set(Scene.HOURS);
      browser.await("document.querySelector('#stale').hidden");
      browser.driver.get("about:blank");
      assertThat(browser.console()).isNotEmpty().allMatch(line -> line.contains("503"));
    } finally {
      browser.command("Page.removeScriptToEvaluateOnNewDocument", Map.of("identifier", quick));
      server.stop(0);
    }
  }
}
