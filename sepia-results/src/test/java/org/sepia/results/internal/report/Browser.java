package org.sepia.results.internal.report;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.By;
import org.openqa.selenium.Point;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.sepia.results.internal.store.Json;
import org.sepia.testsupport.Need;

/** Headless Chromium from the PATH, with an empty profile and no traffic of its own. */
final class Browser implements AutoCloseable {
  final RemoteWebDriver driver;
  private final ChromeDriverService service;
  private final Path folder;
  private int opened;

  Browser(Path folder) throws IOException {
    this.folder = folder;
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(Need.CHROMIUM.path().toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createDirectory(folder.resolve("profile")));
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    // The usual first tab makes requests, which would be taken for the page's.
    options.setExperimentalOption(
        "prefs",
        Map.of("session.restore_on_startup", 4, "session.startup_urls", List.of("about:blank")));
    options.setCapability("goog:loggingPrefs", Map.of("browser", "ALL", "performance", "ALL"));
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(Need.CHROMEDRIVER.path().toFile())
            .withTimeout(Duration.ofMinutes(2))
            .build();
    service.start();
    try {
      HttpClient client = HttpClient.Factory.createDefault().createClient(service.getUrl());
      driver =
          new RemoteWebDriver(
              new HttpCommandExecutor(
                  client, new AddHasCdp().getAdditionalCommands(), service.getUrl()),
              options);
    } catch (RuntimeException e) {
      service.stop();
      throw e;
    }
  }

  /** Opens a page from a file, with empty logs. */
  void open(String html) throws IOException {
    driver.get("about:blank");
    var unusedConsole = console();
    var unusedRequests = requests();
    driver.get(Files.writeString(folder.resolve(++opened + ".html"), html).toUri().toString());
  }

  void emulate(int width, String scheme) {
    command(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    command(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  /** With a touch screen. */
  void emulatePhone() {
    command(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", 360, "height", 640, "deviceScaleFactor", 1, "mobile", true));
  }

  /** Moves a finger from one point of the screen to another. */
  void swipe(Point from, Point to) {
    for (int step = 0; step <= 4; step++) {
      Map<String, Integer> at =
          Map.of(
              "x", from.x + (to.x - from.x) * step / 4, "y", from.y + (to.y - from.y) * step / 4);
      command(
          "Input.dispatchTouchEvent",
          Map.of("type", step == 0 ? "touchStart" : "touchMove", "touchPoints", List.of(at)));
    }
    command("Input.dispatchTouchEvent", Map.of("type", "touchEnd", "touchPoints", List.of()));
  }

  /** Waits until a script's expression is true. */
  void await(String condition) {
    driver.executeAsyncScript(
        "const look = () => ("
            + condition
            + ") ? arguments[0]() : requestAnimationFrame(look); look();");
  }

  @CanIgnoreReturnValue
  Map<String, Object> command(String name, Map<String, Object> parameters) {
    return new AddHasCdp()
        .getImplementation(driver.getCapabilities(), new RemoteExecuteMethod(driver))
        .executeCdpCommand(name, parameters);
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** From the middle of the screen, as the bar of links covers its top. */
  void click(String selector) {
    driver.executeScript("arguments[0].scrollIntoView({ block: 'center' })", find(selector));
    find(selector).click();
  }

  /** What a reader sees in each element that matches. */
  List<String> texts(String selector) {
    Object texts =
        driver.executeScript(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.innerText)",
            selector);
    return ((List<?>) texts).stream().map(String::valueOf).toList();
  }

  /** The console's lines since the last call. */
  List<String> console() {
    return driver.manage().logs().get("browser").getAll().stream()
        .map(LogEntry::getMessage)
        .toList();
  }

  /** What the page has asked for since the last call, whether or not it was let through. */
  List<String> requests() {
    return driver.manage().logs().get("performance").getAll().stream()
        .map(entry -> Json.parse(entry.getMessage()).path("message"))
        .filter(event -> event.path("method").asText().equals("Network.requestWillBeSent"))
        .map(event -> event.at("/params/request/url").asText())
        .filter(url -> !url.startsWith("data:"))
        .toList();
  }

  @Override
  public void close() {
    try {
      driver.quit();
    } finally {
      service.stop(); // its close() leaves the process running
    }
  }
}
