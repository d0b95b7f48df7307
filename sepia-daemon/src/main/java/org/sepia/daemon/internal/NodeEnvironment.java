package org.sepia.daemon.internal;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.message.MessageSender;

/**
 * All that a {@link Node} knows of what is outside it.
 *
 * @param self its name in the federation
 * @param editions what it holds now; the answer changes when the operator installs another
 * @param loop runs a task later on the node's thread; any thread may call it
 * @param workers runs a long task on another thread, which must not touch the node
 * @param metrics where it registers its own, named {@code sepia_...}
 */
public record NodeEnvironment(
    String self,
    Supplier<Editions> editions,
    Clock clock,
    MessageSender messages,
    Executor loop,
    Executor workers,
    PrometheusRegistry metrics) {}
