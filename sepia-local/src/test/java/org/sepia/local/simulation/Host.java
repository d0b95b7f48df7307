package org.sepia.local.simulation;

import static java.util.Objects.requireNonNull;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Editions;

/**
 * A machine that runs one real node. Its disk outlives crashes; its memory and its tasks do not.
 */
final class Host implements AutoCloseable {
  final String name;
  final Path state;
  final Database database = Database.inMemory();
  private final FileSystem disk = Jimfs.newFileSystem(Configuration.unix());
  private final EventQueue time;
  private final Clock clock;
  private final Function<NodeEnvironment, Node> program;

  private final SimulatedNetwork wires;
  private @Nullable Node node;
  private long pausedUntil;
  private boolean full;

  /** Whether every computation fails here before it has begun, as for want of memory. */
  boolean failing;

  /** Whether it alters the field elements that it sends in a computation. */
  boolean tampers;

  Editions editions;

  Host(
      String name,
      EventQueue time,
      SimulatedNetwork wires,
      Editions editions,
      BiFunction<Host, NodeEnvironment, Node> program) {
    this.name = name;
    this.time = time;
    this.wires = wires;
    this.editions = editions;
    this.program = environment -> program.apply(this, environment);
    this.clock = time.clock(time.luck.nextLong(-300, 300));
    this.state = PrivateFiles.folder(disk.getPath("/state"));
  }

  boolean isUp() {
    return node != null;
  }

  void start() {
    if (node != null) {
      return;
    }
    time.tell(name + " starts");
    AtomicReference<Node> life = new AtomicReference<>();
    Executor loop = task -> run(life::get, 0, unused -> task.run());
    Executor workers = task -> run(life::get, time.luck.nextLong(30), unused -> task.run());
    try {
      node =
          program.apply(
              new NodeEnvironment(
                  name,
                  () -> editions,
                  clock,
                  (to, message) -> wires.send(this, to, message),
                  loop,
                  workers,
                  new PrometheusRegistry()));
    } catch (StorageException e) {
      time.after(1000, this::start); // as a service manager would
      return;
    }
    life.set(node);
    tick(node);
    wires.mend();
  }

  private void tick(Node life) {
    run(
        () -> life,
        Node.TICK.toMillis(),
        current -> {
          current.tick();
          tick(life);
        });
  }

  /** Calls the node that is running now, after a delay, unless it has crashed by then. */
  void call(long delay, Consumer<Node> action) {
    Node life = node;
    run(() -> life, delay, action);
  }

  @SuppressWarnings("ReferenceEquality") // the same run of the program
  private void run(Supplier<@Nullable Node> life, long delay, Consumer<Node> action) {
    time.after(
        delay,
        () -> {
          if (time.millis() < pausedUntil) {
            run(life, pausedUntil - time.millis(), action);
          } else if (node != null && node == life.get()) {
            action.accept(node);
          }
        });
  }

  /** Calls the running node at once. */
  void now(Consumer<Node> action) {
    action.accept(requireNonNull(node));
  }

  void crash() {
    if (node != null) {
      time.tell(name + " crashes");
      node = null;
      wires.crashed(this);
    }
  }

  void pause(long millis) {
    time.tell(name + " hangs for " + millis + " ms");
    pausedUntil = Math.max(pausedUntil, time.millis() + millis);
  }

  void fillDisk(boolean on) {
    time.tell(name + (on ? " has a full disk" : " has room again"));
    full = on;
    database.execute("PRAGMA query_only = " + on);
  }

  void backUp(Path folder) {
    database.execute("backup to '" + folder.resolve(name) + "'");
  }

  /** Puts the journal back as it was. The seal, being a copy, is another file. */
  void restore(Path folder) {
    crash();
    time.tell(name + " is restored from its backup");
    database.execute("PRAGMA query_only = false");
    database.execute("restore from '" + folder.resolve(name) + "'");
    database.execute("PRAGMA query_only = " + full);
    try (Stream<Path> seals = Files.list(PrivateFiles.folder(state.resolve("seal")))) {
      seals.toList().forEach(seal -> PrivateFiles.write(seal, new byte[0]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    database.close();
    disk.close();
  }
}
