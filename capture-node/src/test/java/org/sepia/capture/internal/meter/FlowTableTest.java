package org.sepia.capture.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

class FlowTableTest {
  private static final long EPOCH = 1_700_000_000_000L;

  private final List<FlowRecord> records = new ArrayList<>();
  private final PacketBatch batch = new PacketBatch();
  private FlowTable table = new FlowTable(new MeterSettings(1, 64, 60));

  private static Packet packet(long source, long millis, int length) {
    Packet packet = new Packet();
    packet.ipVersion = 4;
    packet.srcLow = source;
    packet.dstLow = 9;
    packet.protocol = FlowRecord.TCP;
    packet.hasPorts = true;
    packet.srcPort = 65_535;
    packet.dstPort = 443;
    packet.nanos = (EPOCH + millis) * 1_000_000;
    packet.ipLength = length;
    return packet;
  }

  private void send(Packet packet) {
    batch.add(packet);
    table.add(batch);
    drain();
  }

  private void drain() {
    for (FlowRecord flow = new FlowRecord(); table.next(flow); flow = new FlowRecord()) {
      records.add(flow);
    }
  }

  private List<FlowRecord> finish() {
    table.finish();
    drain();
    return records;
  }

  @Test
  void aRecordHasItsPacketsTimesFlagsAndFirstFourSizes() {
    for (int i = 0; i < 5; i++) {
      Packet packet = packet(1, 10L * i, 0x40 + i);
      packet.tcpFlags = 0x80 >> i;
      send(packet);
    }
    FlowRecord expected = new FlowRecord();
    packet(1, 0, 0).describe(expected);
    expected.startMillis = EPOCH;
    expected.endMillis = EPOCH + 40;
    expected.tcpFlags = 0xf8;
    expected.packets = 5;
    expected.bytes = 330;
    expected.firstSizes = 0x0040_0041_0042_0043L;
    assertThat(finish()).singleElement().usingRecursiveComparison().isEqualTo(expected);
  }

  @Test
  void everyPartOfTheKeyTellsFlowsApart() {
    List<Consumer<Packet>> changes =
        List.of(
            p -> p.tos++,
            p -> p.ipVersion = 6,
            p -> p.srcHigh++,
            p -> p.srcLow++,
            p -> p.dstHigh++,
            p -> p.dstLow++,
            p -> p.srcPort--,
            p -> p.dstPort++,
            p -> p.protocol++,
            p -> p.hasPorts = false);
    send(packet(1, 0, 40));
    for (Consumer<Packet> change : changes) {
      Packet packet = packet(1, 0, 40);
      change.accept(packet);
      send(packet);
    }
    assertThat(finish()).hasSize(changes.size()); // TOS is no part of it
  }

  @Test
  void fifteenIdleSecondsEndAFlowWithOrWithoutAnotherPacket() {
    send(packet(1, 0, 40));
    send(packet(1, 15_000, 40));
    assertThat(records).isEmpty();
    send(packet(1, 30_001, 40));
    assertThat(records).extracting(flow -> flow.packets).containsExactly(2L);
    table.advance(EPOCH + 45_002);
    drain();
    assertThat(records).extracting(flow -> flow.flows).containsExactly(1L, 1L);
  }

  @Test
  void aLongFlowIsReportedEachMinuteAndCountsOnce() {
    for (int second = 0; second < 150; second++) {
      send(packet(1, second * 1000L, 40));
    }
    assertThat(finish()).extracting(flow -> flow.packets).containsExactly(60L, 60L, 30L);
    assertThat(records).extracting(flow -> flow.flows).containsExactly(1L, 0L, 0L);
    assertThat(records).allMatch(flow -> FlowRecord.hasFourSizes(flow.firstSizes));
  }

  @Test
  void aRecordIsReportedBeforeItsBytesOverflow() {
    for (int i = 0; i < 1000; i++) {
      send(packet(1, 0, Integer.MAX_VALUE));
    }
    assertThat(finish().stream().mapToLong(flow -> flow.bytes).sum())
        .isEqualTo(1000L * Integer.MAX_VALUE);
  }

  @Test
  void aSynFloodAllocatesNothingLosesNoPacketAndSparesABusyFlow() {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    Packet busy = packet(0, 0, 40);
    Packet syn = packet(0, 0, 40);
    FlowRecord flow = new FlowRecord();
    for (int i = 0; i < 10; i++) {
      send(busy);
    }
    long before = threads.getCurrentThreadAllocatedBytes();
    long reported = 0;
    for (syn.srcLow = 1; syn.srcLow <= 200_000; syn.srcLow++) {
      batch.add(syn);
      batch.add(busy);
      table.add(batch);
      while (table.next(flow)) {
        reported += flow.packets;
      }
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
    assertThat(table.evictions()).isEqualTo(reported).isEqualTo(200_000 - 63);
    assertThat(finish())
        .hasSize(64)
        .filteredOn(left -> left.srcLow == 0)
        .singleElement()
        .matches(left -> left.packets == 200_010);
  }

  @Test
  void itAgreesWithAMapOfTheLatestTimes() {
    table = new FlowTable(new MeterSettings(1, 1024, 20));
    Random random = new Random(1);
    Map<Long, Long> latest = new HashMap<>();
    Multiset<Long> flows = HashMultiset.create();
    Multiset<Long> bytes = HashMultiset.create();
    for (long millis = 0; millis < 2_000_000; millis += random.nextInt(40)) {
      long source = random.nextInt(700);
      int length = 20 + random.nextInt(1480);
      Long before = latest.put(source, millis);
      flows.add(source, before == null || millis - before > 15_000 ? 1 : 0);
      bytes.add(source, length);
      batch.add(packet(source, millis, length));
      if (random.nextInt(20) == 0) {
        table.add(batch);
        drain();
      }
    }
    table.add(batch);
    Multiset<Long> meteredFlows = HashMultiset.create();
    Multiset<Long> meteredBytes = HashMultiset.create();
    for (FlowRecord flow : finish()) {
      meteredFlows.add(flow.srcLow, (int) flow.flows);
      meteredBytes.add(flow.srcLow, (int) flow.bytes);
    }
    assertThat(meteredFlows).isEqualTo(flows);
    assertThat(meteredBytes).isEqualTo(bytes);
    assertThat(table.evictions()).isZero();
  }

  @Test
  void bothDirectionsShareALaneAndEveryLaneIsUsed() {
    Set<Integer> used = new HashSet<>();
    for (int source = 0; source < 100; source++) {
      Packet reply = packet(9, 0, 40);
      reply.dstLow = source;
      batch.add(packet(source, 0, 40));
      batch.add(reply);
      assertThat(batch.laneOf(2 * source + 1, 7)).isEqualTo(batch.laneOf(2 * source, 7));
      used.add(batch.laneOf(2 * source, 7));
    }
    assertThat(used).containsExactly(0, 1, 2, 3, 4, 5, 6);
  }

  @Test
  void aCopyOfARecordHasEveryField() throws Exception {
    FlowRecord flow = new FlowRecord();
    for (java.lang.reflect.Field field : FlowRecord.class.getFields()) {
      if (field.getType().isPrimitive()
          && !java.lang.reflect.Modifier.isStatic(field.getModifiers())) {
        field.set(flow, field.getType() == boolean.class ? (Object) true : (Object) 7);
      }
    }
    FlowRecord copy = new FlowRecord();
    copy.copy(flow);
    assertThat(copy).usingRecursiveComparison().isEqualTo(flow);
  }
}
