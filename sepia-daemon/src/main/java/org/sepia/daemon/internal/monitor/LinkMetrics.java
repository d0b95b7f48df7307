package org.sepia.daemon.internal.monitor;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.sepia.net.internal.peers.LinkState;
import org.sepia.net.internal.peers.PeerLinks;

/** The figures of a daemon's links, by member, and of its health. */
public final class LinkMetrics {
  private final PrometheusRegistry registry;
  private final PeerLinks peerLinks;

  private LinkMetrics(PrometheusRegistry registry, PeerLinks peerLinks) {
    this.registry = registry;
    this.peerLinks = peerLinks;
  }

  public static void register(
      PrometheusRegistry registry, PeerLinks peerLinks, LongSupplier problems) {
    LinkMetrics links = new LinkMetrics(registry, peerLinks);
    links.gauge(
        "sepia_link_up", "1 if there is a link.", link -> Optional.of(link.isLinked() ? 1.0 : 0.0));
    links.gauge(
        "sepia_link_skew_seconds",
        "How far the member's clock is ahead.",
        link -> Optional.ofNullable(link.comparison()).map(c -> c.skewMillis() / 1000.0));
    links.gauge(
        "sepia_link_disputed_editions",
        "Editions that the member holds with other terms.",
        link -> Optional.ofNullable(link.comparison()).map(c -> (double) c.disputed().size()));
    links.counter("sepia_link_openings_total", "Links opened.", LinkState::openings);
    links.counter("sepia_link_letters_sent_total", "Messages queued for sending.", LinkState::sent);
    links.counter("sepia_link_letters_received_total", "Messages received.", LinkState::received);
    links.counter(
        "sepia_link_letters_dropped_total",
        "Messages that found no link, or no room on it.",
        LinkState::dropped);
    CounterWithCallback.builder()
        .name("sepia_connections_refused_total")
        .help("Incoming connections that did not become links.")
        .callback(out -> out.call((double) peerLinks.refusals()))
        .register(registry);
    ProcessMetrics.gauge(
        registry, "sepia_health_problems", "Problems that /health lists.", problems);
    ProcessMetrics.gauge(
        registry,
        "sepia_edition_held",
        "The latest edition held.",
        () -> peerLinks.trust().editions().latest().number());
  }

  private void gauge(String name, String help, Function<LinkState, Optional<Double>> figure) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("member")
        .callback(
            out ->
                peerLinks
                    .links()
                    .forEach(
                        link ->
                            figure
                                .apply(link)
                                .ifPresent(value -> out.call(value, link.member().name()))))
        .register(registry);
  }

  private void counter(String name, String help, ToLongFunction<LinkState> figure) {
    CounterWithCallback.builder()
        .name(name)
        .help(help)
        .labelNames("member")
        .callback(
            out ->
                peerLinks
                    .links()
                    .forEach(
                        link -> out.call((double) figure.applyAsLong(link), link.member().name())))
        .register(registry);
  }
}
