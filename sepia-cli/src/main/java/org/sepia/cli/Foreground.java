package org.sepia.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.slf4j.LoggerFactory;

/** A daemon as the whole of a process: its log, its signals and its exit status. */
final class Foreground {
  /** The commands that run until they are stopped. */
  static final Set<String> COMMANDS = Set.of("privacy-peer", "input-peer", "summarise");

  /** The property of a daemon that stops when its standard input ends. */
  static final String CHILD = "sepia.child";

  private static final String LOG = "org.slf4j.simpleLogger.";

  private Foreground() {}

  /** Puts the UTC time on each line of the log. It must come before the first logger is made. */
  static void stampLog() {
    Map.of(
            "showDateTime",
            "true",
            "dateTimeFormat",
            "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
            "showThreadName",
            "false",
            "showLogName",
            "false",
            "log.org.apache.kafka",
            "error",
            "log.io.microraft",
            "error")
        .forEach((key, value) -> System.getProperties().putIfAbsent(LOG + key, value));
    // The log keeps the zone that it starts in. Others need the host's, for the names of files.
    TimeZone local = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(ZoneOffset.UTC));
    try {
      var unused = LoggerFactory.getLogger(Foreground.class);
    } finally {
      TimeZone.setDefault(local);
    }
  }

  /** On SIGTERM or SIGINT, and in a child process when its parent is gone. */
  static void onStop(Runnable action) {
    onSignal("TERM", action);
    onSignal("INT", action);
    if (Boolean.getBoolean(CHILD)) {
      Thread watch = new Thread(() -> afterInput(action), "sepia-parent");
      watch.setDaemon(true);
      watch.start();
    }
  }

  /** The system closes the pipe however the parent ends, even by SIGKILL. */
  private static void afterInput(Runnable action) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      LoggerFactory.getLogger(Foreground.class).warn("The pipe from the parent process broke.", e);
    }
    action.run();
  }

  /**
   * A shutdown hook could exit with 0 only by halting, which leaves the libraries' temporary files
   * behind. The JDK keeps this class for such uses, but its compiler warns of it by name.
   */
  private static void onSignal(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      Object calling =
          Proxy.newProxyInstance(
              Foreground.class.getClassLoader(),
              new Class<?>[] {handler},
              (proxy, method, arguments) -> {
                action.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), calling);
    } catch (ReflectiveOperationException e) {
      Runtime.getRuntime().addShutdownHook(new Thread(action)); // as clean, with another status
    }
  }
}
