package org.sepia.daemon.internal.monitor;

import com.sun.management.UnixOperatingSystemMXBean;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.Objects;
import java.util.function.LongSupplier;

/** The few figures of the process that show a leak. */
public final class ProcessMetrics {
  private ProcessMetrics() {}

  public static void register(PrometheusRegistry registry) {
    Runtime runtime = Runtime.getRuntime();
    gauge(
        registry,
        "jvm_heap_used_bytes",
        "Heap in use, garbage included.",
        () -> runtime.totalMemory() - runtime.freeMemory());
    gauge(registry, "jvm_heap_max_bytes", "The most heap there can be.", runtime::maxMemory);
    gauge(
        registry,
        "jvm_heap_after_gc_bytes",
        "Heap in use after each pool's last collection.",
        ProcessMetrics::heapAfterCollection);
    gauge(
        registry,
        "jvm_threads",
        "Live threads.",
        () -> ManagementFactory.getThreadMXBean().getThreadCount());
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
      gauge(
          registry, "process_open_fds", "Open file descriptors.", unix::getOpenFileDescriptorCount);
    }
  }

  private static long heapAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == MemoryType.HEAP)
        .map(MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(MemoryUsage::getUsed)
        .sum();
  }

  static void gauge(PrometheusRegistry registry, String name, String help, LongSupplier value) {
    GaugeWithCallback.builder()
        .name(name)
        .help(help)
        .callback(out -> out.call((double) value.getAsLong()))
        .register(registry);
  }
}
