package org.sepia.daemon.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Waiting.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.sepia.daemon.internal.store.StorageException;

class NodeThreadTest {
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private final AtomicInteger fatalErrors = new AtomicInteger();
  private final StubNode node = new StubNode();
  private final NodeThread thread =
      new NodeThread(
          ((InstantSource) () -> now).withZone(ZoneOffset.UTC), fatalErrors::incrementAndGet);

  @AfterEach
  void close() {
    thread.close();
  }

  @Test
  void waitingTasksRunInOrderBeforeTheNodeClosesAndLaterOnesNever() {
    thread.start(() -> node);
    List<Integer> done = new ArrayList<>();
    List<Integer> tasks = IntStream.range(0, 100).boxed().toList();
    tasks.forEach(i -> thread.execute(() -> done.add(thread.isCurrent() && !node.closed ? i : -1)));
    thread.close();
    thread.execute(() -> done.add(100));

    assertThat(done).isEqualTo(tasks);
    assertThat(node.closed).isTrue();
    assertThat(thread.isCurrent()).isFalse();
  }

  @Test
  void aNodeThatCannotBeMadeThrowsToTheCallerAndItsTasksAreDropped() {
    RuntimeException refusal = new IllegalArgumentException("The journal is of another kind.");
    AtomicInteger runs = new AtomicInteger();
    assertThatThrownBy(
            () ->
                thread.start(
                    () -> {
                      thread.execute(runs::incrementAndGet);
                      throw refusal;
                    }))
        .isSameAs(refusal);
    thread.close();

    assertThat(runs).hasValue(0);
  }

  @Test
  void anExceptionIsAProblemForAMinuteAndTheNodeGoesOn() throws Exception {
    thread.start(() -> node);
    StorageException full = new StorageException(Path.of("journal"), new IOException("No space"));
    thread.execute(
        () -> {
          throw full;
        });
    await(() -> thread.problems().contains(full.getMessage()));
    int ticks = node.ticks.get();
    await(() -> node.ticks.get() > ticks);

    now = now.plusSeconds(59);
    assertThat(thread.problems()).contains(full.getMessage());
    now = now.plusSeconds(1);
    assertThat(thread.problems()).doesNotContain(full.getMessage());
    assertThat(fatalErrors).hasValue(0);
  }

  @Test
  void afterAnErrorNothingRunsButTheClosing() {
    thread.start(() -> node);
    AtomicInteger runs = new AtomicInteger();
    thread.execute(
        () -> {
          throw new OutOfMemoryError();
        });
    thread.execute(runs::incrementAndGet);
    thread.close();

    assertThat(fatalErrors).hasValue(1);
    assertThat(runs).hasValue(0);
    assertThat(node.closed).isTrue();
  }

  @Test
  void aStuckNodeIsAProblemAndItsLastStatusIsACopy() throws Exception {
    List<String> waitingFor = new ArrayList<>(List.of("a"));
    node.status.put("waiting_for", waitingFor);
    thread.start(() -> node);
    CompletableFuture<Boolean> stuck = new CompletableFuture<>();
    CompletableFuture<Boolean> freed = new CompletableFuture<>();
    thread.execute(
        () -> {
          waitingFor.clear();
          stuck.complete(true);
          freed.join();
        });
    try {
      stuck.join();
      assertThat(thread.status()).containsEntry("waiting_for", List.of("a"));
      assertThat(thread.problems()).isEmpty();
      now = now.plusSeconds(31);
      assertThat(thread.problems()).singleElement().asString().contains("stuck since 2030-01-01");
    } finally {
      freed.complete(true);
    }
    await(() -> thread.problems().isEmpty());
    assertThat(thread.status()).containsEntry("waiting_for", List.of());
  }
}
