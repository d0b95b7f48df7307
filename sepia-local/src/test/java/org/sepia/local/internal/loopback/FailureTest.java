package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.sepia.local.internal.loopback.FormulaProtocol.SUM;
import static org.sepia.local.internal.loopback.LocalFederationTest.INPUTS;
import static org.sepia.local.internal.loopback.LocalFederationTest.JOB;
import static org.sepia.local.internal.loopback.LocalFederationTest.NAMES;
import static org.sepia.local.internal.loopback.LocalFederationTest.compute;
import static org.sepia.local.internal.loopback.LocalFederationTest.run;
import static org.sepia.local.internal.loopback.LocalFederationTest.start;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.Network;

/** Nothing here ends by a deadline or by patience, which outlast a test's own time-out. */
@Isolated // it looks at every thread of the JVM
class FailureTest {
  private static final Duration SILENCE = Duration.ofMillis(500);

  private final Map<Channel, String> owners = new ConcurrentHashMap<>();
  private final Set<String> silenced = ConcurrentHashMap.newKeySet();

  /** On one event loop a live peer's heartbeats keep step with the count, however busy the host. */
  private Network.Settings breakable(Network.Settings usual) {
    return usual
        .withLoops(1)
        .withTimeouts(Duration.ofMinutes(1), SILENCE)
        .withDecorator(this::decorate);
  }

  private void decorate(String member, ChannelPipeline pipeline) {
    owners.put(pipeline.channel(), member);
    pipeline.addFirst(
        new ChannelOutboundHandlerAdapter() {
          @Override
          public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise)
              throws Exception {
            if (silenced.contains(member)) {
              ReferenceCountUtil.release(bytes);
              promise.trySuccess();
            } else {
              super.write(context, bytes, promise);
            }
          }
        });
  }

  /** Closes a member's sockets without a word, as the end of its process would. */
  private void kill(String member) {
    silenced.add(member);
    owners.forEach(
        (channel, owner) -> {
          if (owner.equals(member)) {
            channel.close().awaitUninterruptibly();
          }
        });
  }

  private static ThrowableAssertAlternative<ComputationException> failureOf(LocalFederation local) {
    return assertThatExceptionOfType(ComputationException.class)
        .isThrownBy(() -> compute(local, INPUTS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"privacy-peer-2", "beta"})
  void aPeerThatIsDeadBeforeTheRunIsNamed(String victim) {
    try (var local = start(SUM, JOB, this::breakable)) {
      kill(victim);
      failureOf(local).withMessageContaining(victim);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"privacy-peer-1", "privacy-peer-3", "beta"})
  void aPeerThatDiesDuringTheComputationIsNamed(String victim) {
    try (var local = start(FormulaProtocol.after(() -> kill(victim)), JOB, this::breakable)) {
      failureOf(local).withMessageContaining(victim);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"privacy-peer-2", "beta"})
  void aPeerThatIsSilentFromTheStartIsNamed(String victim) {
    try (var local = start(SUM, JOB, this::breakable)) {
      silenced.add(victim);
      failureOf(local).withMessageContaining(victim);
    }
  }

  @Test
  void aPrivacyPeerThatGoesSilentDuringTheComputationIsNamed() {
    try (var local =
        start(FormulaProtocol.after(() -> silenced.add("privacy-peer-3")), JOB, this::breakable)) {
      failureOf(local).withMessageContaining("privacy-peer-3");
    }
  }

  @Test
  void aComputationLongerThanTheSilenceAllowedSucceeds() {
    FormulaProtocol slow =
        FormulaProtocol.after(() -> Uninterruptibles.sleepUninterruptibly(SILENCE.multipliedBy(3)));
    try (var local = start(slow, JOB, this::breakable)) {
      assertThat(compute(local, INPUTS)).containsExactly(36L, 0L, 90_000L);
    }
  }

  @Test
  void aPauseOfTheWholeProcessIsNotTakenForSilence() {
    try (var local = start(SUM, JOB, this::breakable)) {
      owners
          .keySet()
          .iterator()
          .next()
          .eventLoop()
          .submit(() -> Uninterruptibles.sleepUninterruptibly(SILENCE.multipliedBy(2)))
          .syncUninterruptibly();
      assertThat(compute(local, INPUTS)).containsExactly(6L, 0L, 300L);
    }
  }

  @Test
  void aProtocolsExceptionFailsTheRunAndItsMessageStaysPrivate() {
    FormulaProtocol throwing =
        FormulaProtocol.after(
            () -> {
              throw new IllegalStateException("the secret is 31337");
            });
    assertThatExceptionOfType(ComputationException.class)
        .isThrownBy(() -> run(throwing, JOB, INPUTS))
        .withMessageContaining("failed with java.lang.IllegalStateException")
        .withMessageNotContaining("31337");
  }

  @Test
  void anInputPeerThatCannotShareFailsTheRunAtOnce() {
    try (var local = start(SUM, JOB, links -> links)) {
      assertThatExceptionOfType(ComputationException.class)
          .isThrownBy(
              () ->
                  local.compute(
                      Maps.toMap(
                          NAMES,
                          name ->
                              Reading.of(
                                  name.equals("beta")
                                      ? Map.of()
                                      : Map.of("run", INPUTS.get(name))))))
          .withMessageStartingWith("beta failed");
    }
  }

  @Test
  void aFunctionThatThrowsAtOnePrivacyPeerFailsThemAll() {
    try (var local = LocalFederation.start(LocalRun.withoutInputs(3, 1))) {
      assertThatExceptionOfType(ComputationException.class)
          .isThrownBy(() -> local.onEachMember(false, session -> 1 / session.committee().self()))
          .withMessageStartingWith("privacy-peer-1 failed with java.lang.ArithmeticException");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20})
  void noThreadSocketOrBufferOutlivesTheFederation(int roundTripMillis) throws Exception {
    Set<Thread> before = new HashSet<>(Thread.getAllStackTraces().keySet());
    UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    try (var local =
        new LocalFederation(
            LocalRun.plan(new Layout(SUM, JOB), NAMES, Duration.ofMillis(roundTripMillis)),
            links ->
                breakable(links)
                    .withAllocator(allocator)
                    .withTimeouts(Duration.ofMinutes(1), Duration.ofMinutes(1)))) {
      compute(local, INPUTS);
      kill("privacy-peer-2");
      failureOf(local);
    }
    List<Thread> started =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !before.contains(thread) && thread.getName().startsWith("sepia-"))
            .toList();
    for (Thread thread : started) {
      thread.join(30_000); // an idle pool that was not shut down keeps its threads for 60 s
    }
    assertThat(started).noneMatch(Thread::isAlive);
    assertThat(owners.keySet()).isNotEmpty().noneMatch(Channel::isOpen);
    assertThat(allocator.metric().usedDirectMemory()).isZero();
    assertThat(allocator.metric().usedHeapMemory()).isZero();
  }
}
