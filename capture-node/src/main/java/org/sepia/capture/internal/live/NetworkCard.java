package org.sepia.capture.internal.live;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import com.sun.jna.LastErrorException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;

/**
 * How an interface is set up, and what to change so that it loses fewer packets. The advice on
 * interrupts and pinning is that of section 5.4 of Braun's thesis (2014).
 *
 * @param merges whether GRO or LRO joins packets before they are captured
 * @param ring the card's receive descriptors, or 0 if the driver does not say
 * @param eager whether it interrupts for every packet
 * @param floatingInterrupts those that may run on more than one core
 * @param missed the packets that the card itself has lost since it came up
 */
public record NetworkCard(
    boolean merges,
    int ring,
    int largestRing,
    boolean eager,
    int queues,
    List<String> floatingInterrupts,
    long missed) {
  private static final int GET_COALESCE = 0x0e;
  private static final int GET_RING = 0x10;
  private static final int GET_FLAGS = 0x25;
  private static final int GET_GRO = 0x2b;
  private static final int LRO = 1 << 15;

  /** Asks the driver, and changes nothing. Throws what would keep a capture from starting. */
  public static NetworkCard examine(CapturePoint tap) throws BadInputException {
    Libc libc = Libc.load(tap.where());
    int device = tap.index(libc);
    try (Ring socket = new Ring(libc)) {
      socket.bind(device);
      int[] ring = socket.ethtool(tap.device(), GET_RING);
      int[] coalescing = socket.ethtool(tap.device(), GET_COALESCE);
      Path folder = Path.of("/sys/class/net", tap.device());
      return new NetworkCard(
          socket.ethtool(tap.device(), GET_GRO)[1] != 0
              || (socket.ethtool(tap.device(), GET_FLAGS)[1] & LRO) != 0,
          ring[5],
          ring[1],
          // Answered, with no delay, no more than one frame, and not adaptive.
          coalescing[0] != 0 && coalescing[1] == 0 && coalescing[2] <= 1 && coalescing[10] == 0,
          (int) names(folder.resolve("queues")).stream().filter(n -> n.startsWith("rx-")).count(),
          names(folder.resolve("device/msi_irqs")).stream().filter(NetworkCard::floats).toList(),
          Objects.requireNonNullElse(
              Longs.tryParse(text(folder.resolve("statistics/rx_missed_errors"))), 0L));
    } catch (LastErrorException e) {
      throw tap.worded(libc, e);
    }
  }

  private static boolean floats(String interrupt) {
    return CharMatcher.anyOf(",-")
        .matchesAnyOf(text(Path.of("/proc/irq", interrupt, "smp_affinity_list")));
  }

  private static List<String> names(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    } catch (IOException e) {
      return List.of(); // a virtual interface has no device
    }
  }

  private static String text(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException e) {
      return "";
    }
  }

  /** Sentences, the weightiest first. */
  public List<String> advice(CapturePoint tap) {
    String name = tap.device();
    int lanes = tap.metering().lanes();
    List<String> advice = new ArrayList<>();
    if (merges) {
      advice.add(
          "%s merges packets before they are captured, which falsifies their number and sizes; run 'ethtool -K %s gro off lro off'."
              .formatted(name, name));
    }
    if (missed > 0) {
      advice.add(
          "%s has itself missed %d packets, which are not among the kernel's drops; watch 'ip -s link show %s' while you tune it."
              .formatted(name, missed, name));
    }
    if (eager) {
      advice.add(
          "%s interrupts for every packet; have it gather them with 'ethtool -C %s rx-usecs 100'."
              .formatted(name, name));
    }
    if (ring < largestRing) {
      advice.add(
          "%s uses %d of its %d receive descriptors; let it absorb longer bursts with 'ethtool -G %s rx %d'."
              .formatted(name, ring, largestRing, name, largestRing));
    }
    if (queues == 1 && lanes > 1) {
      advice.add(
          "%s has one receive queue, so one core fills every lane's ring; if the card allows, run 'ethtool -L %s combined %d'."
              .formatted(name, name, lanes));
    }
    if (!floatingInterrupts.isEmpty()) {
      advice.add(
          "The interrupts of %s (%s) may move between cores; stop irqbalance and write one core to /proc/irq/N/smp_affinity_list for each."
              .formatted(name, String.join(", ", floatingInterrupts)));
    }
    if (tap.cores().isEmpty()) {
      advice.add(
          "The lanes of %s are not pinned; at high rates list cores for them that serve no interrupts, as in cores = [2, 3]."
              .formatted(name));
    }
    return advice;
  }
}
