package org.sepia.capture.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.CaptureFuzzTest;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.testsupport.Needs;

/** Whatever a capture's times and lengths, a tiny table reports each packet and byte once. */
public class MeterFuzzTest {
  public static List<byte[]> seeds() throws IOException {
    return CaptureFuzzTest.seeds();
  }

  public static void fuzzerTestOneInput(byte[] data) {
    FlowTable table = new FlowTable(new MeterSettings(1, MeterSettings.SMALLEST_TABLE, 1));
    PacketBatch batch = new PacketBatch();
    long[] owed = new long[2];
    try {
      CaptureReader reader = new CaptureReader("fuzz", new ByteArrayInputStream(data));
      for (Packet packet = new Packet(); reader.next(packet); ) {
        if (packet.ipVersion != 0) {
          owed[0]++;
          owed[1] += packet.ipLength;
          batch.add(packet);
          table.add(batch);
          subtract(table, owed);
        }
      }
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
    table.finish();
    subtract(table, owed);
    assertThat(owed).containsOnly(0);
  }

  private static void subtract(FlowTable table, long[] owed) {
    for (FlowRecord flow = new FlowRecord(); table.next(flow); ) {
      assertThat(flow.endMillis - flow.startMillis).isBetween(0L, 999L);
      owed[0] -= flow.packets;
      owed[1] -= flow.bytes;
    }
  }

  @Test
  @Needs(CORPUS)
  void itsSeedsPass() throws IOException {
    assertThat(seeds()).isNotEmpty().allSatisfy(MeterFuzzTest::fuzzerTestOneInput);
  }
}
