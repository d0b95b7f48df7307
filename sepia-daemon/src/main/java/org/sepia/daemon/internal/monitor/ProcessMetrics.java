package org.sepia.daemon.internal.monitor;

import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import com.sun.management.UnixOperatingSystemMXBean;

/** The few figures of the process that show a leak. */
public final class ProcessMetrics {
  private ProcessMetrics() {}

  public static void register(PrometheusRegistry registry) {
    Runtime runtime = Runtime.getRuntime();
    gauge(registry, "jvm_heap_used_bytes", "Heap in use, garbage included.", () -> runtime.totalMemory() - runtime.freeMemory());
    gauge(registry, "jvm_heap_max_bytes", "The most heap there can be.", runtime::maxMemory);
    gauge(registry, "jvm_heap_after_gc_bytes", "Heap in use after each pool's last collection.", ProcessMetrics::heapAfterCollection);
    gauge(registry, "jvm_threads", "Live threads.", () -> java.lang.management.ManagementFactory.getThreadMXBean().getThreadCount());
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix) {
      gauge(registry, "process_open_fds", "Open file descriptors.", unix::getOpenFileDescriptorCount);
    }
  }

  private static long heapAfterCollection() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
        .filter(pool -> pool.getType() == java.lang.management.MemoryType.HEAP)
        .map(java.lang.management.MemoryPoolMXBean::getCollectionUsage)
        .filter(Objects::nonNull)
        .mapToLong(java.lang.management.MemoryUsage::getUsed)
        .sum();
  }

  static void gauge(PrometheusRegistry registry, String name, String help, java.util.function.LongSupplier value) {
    GaugeWithCallback.builder().name(name).help(help).callback(out -> out.call((double) value.getAsLong())).register(registry);
  }
}
