package org.sepia.capture.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;

class LanesTest {
  private static final int PACKETS = 30_000;

  /**
   * Three minutes of connections, a little out of order, with some jumbo frames and some not IP.
   */
  private static Bytes capture() {
    Random random = new Random(1);
    Bytes file = Bytes.pcap(1);
    for (int i = 0; i < PACKETS; i++) {
      Bytes ip =
          Bytes.ipv4(
              17,
              i % 97 == 0 ? 0x2000 : 0,
              Bytes.udp(53, new Bytes().add(new byte[random.nextInt(40)])));
      int source = (int) Math.pow(3000, random.nextDouble());
      Bytes frame =
          new Bytes()
              .put(6, 1, 2)
              .put(2, i % 101 == 0 ? 0x0806 : 0x0800)
              .add(ip.part(0, 12))
              .put(4, source)
              .add(ip.part(16, ip.size()))
              .add(new byte[i % 10_000 == 5 ? 300_000 : 0]);
      file.put(4, 1_700_000_000 + i / 160 + random.nextInt(3), 0, frame.size(), frame.size())
          .add(frame);
    }
    return file;
  }

  /** Gives a few bytes at a time, as a pipe does. */
  private static InputStream trickle(Bytes file) {
    Random random = new Random(2);
    return new ByteArrayInputStream(file.array()) {
      @Override
      public synchronized int read(byte[] into, int at, int count) {
        return super.read(into, at, Math.min(count, 1 + random.nextInt(3000)));
      }
    };
  }

  private static List<Long> fields(FlowRecord flow) {
    return List.of(
        flow.srcLow,
        flow.startMillis,
        flow.endMillis,
        flow.flows,
        flow.packets,
        flow.bytes,
        flow.firstSizes);
  }

  /** Each lane's records. */
  private static List<List<List<Long>>> meter(InputStream in, int lanes) throws BadInputException {
    List<List<List<Long>>> records =
        Stream.<List<List<Long>>>generate(ArrayList::new).limit(lanes).toList();
    List<Consumer<FlowRecord>> sinks =
        records.stream().<Consumer<FlowRecord>>map(own -> flow -> own.add(fields(flow))).toList();
    Lanes.Totals totals =
        Lanes.meter(
            new CaptureReader("a", in), new MeterSettings(lanes, 4096, 60), sinks, () -> false);
    assertThat(totals).isEqualTo(new Lanes.Totals(PACKETS, 0));
    return records;
  }

  /** The same by one thread, which decodes each frame in full. */
  private static List<List<Long>> plainly(Bytes file, int lane, int lanes)
      throws BadInputException {
    List<List<Long>> records = new ArrayList<>();
    CaptureReader reader = new CaptureReader("a", file.stream());
    FlowTable table = new FlowTable(new MeterSettings(1, 4096, 60));
    PacketBatch batch = new PacketBatch();
    PacketBatch one = new PacketBatch(1);
    FlowRecord flow = new FlowRecord();
    Runnable drain =
        () -> {
          while (table.next(flow)) {
            records.add(fields(flow));
          }
        };
    for (Packet packet = new Packet(); reader.next(packet); one.size = 0) {
      if (packet.ipVersion != 0
          && one.add(packet)
          && one.laneOf(0, lanes) == lane
          && batch.add(packet)) {
        table.add(batch);
        drain.run();
      }
    }
    table.add(batch);
    table.finish();
    drain.run();
    return records;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5})
  void eachLaneGivesWhatOneThreadWouldHoweverTheBytesArrive(int lanes) throws Exception {
    Bytes file = capture();
    List<List<List<Long>>> records = meter(file.stream(), lanes);
    for (int lane = 0; lane < lanes; lane++) {
      assertThat(records.get(lane)).hasSizeGreaterThan(500).isEqualTo(plainly(file, lane, lanes));
    }
    assertThat(meter(trickle(file), lanes)).isEqualTo(records);
  }

  @Test
  void damageEndsEveryLaneAndNamesItsPlace() {
    Bytes whole = capture();
    Bytes damaged = new Bytes().add(whole).put(4, 0, 0, 1 << 30, 0);
    assertThatThrownBy(() -> meter(damaged.stream(), 3))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("byte " + whole.size());
  }

  @Test
  void aCaptureThatIsCutShortSaysSo() throws Exception {
    Bytes whole = capture();
    CaptureReader reader = new CaptureReader("a", whole.part(0, whole.size() - 1).stream());
    Consumer<FlowRecord> sink = flow -> {};
    assertThat(
            Lanes.meter(reader, new MeterSettings(2, 16, 60), List.of(sink, sink), () -> false)
                .frames())
        .isEqualTo(PACKETS - 1);
    assertThat(reader.warnings()).singleElement().asString().contains("29999 whole frames");
  }

  @Test
  void aLanesFailureEndsTheOthers() throws Exception {
    CaptureReader reader = new CaptureReader("a", trickle(capture()));
    List<Consumer<FlowRecord>> sinks =
        List.of(
            flow -> {},
            flow -> {
              throw new ArithmeticException("full");
            });
    assertThatThrownBy(() -> Lanes.meter(reader, new MeterSettings(2, 16, 60), sinks, () -> false))
        .hasRootCauseMessage("full");
  }
}
