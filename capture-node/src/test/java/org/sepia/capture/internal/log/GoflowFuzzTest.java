package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.flow.FlowRecord;

/** Any text is a goflow2 record with sound values, or is turned away. */
public class GoflowFuzzTest {
  private static final String SAMPLED =
      """
      {"type":"SFLOW_5","time_received_ns":1767225601000000001,"sampling_rate":100,\
      "time_flow_start_ns":0,"time_flow_end_ns":0,"bytes":1500,"packets":1,\
      "src_addr":"2001:db8::1","dst_addr":"2001:db8::2","etype":"IPv6","proto":"IPv6-ICMP",\
      "icmp_type":128,"icmp_code":0,"src_as":4200000000,"as_path":[]}""";

  public static List<byte[]> seeds() {
    return List.of(SAMPLED.getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] data) {
    FlowRecord flow = new FlowRecord();
    if (new GoflowRecords().read(new String(data, UTF_8), flow)) {
      assertThat(flow.dstPort).isBetween(0, 65_535);
      assertThat(flow.protocol).isBetween(0, 255);
      assertThat(flow.scaledBytes()).isGreaterThanOrEqualTo(0);
    }
  }

  @Test
  void aSampleIsReadWithItsRate() {
    FlowRecord flow = new FlowRecord();
    assertThat(new GoflowRecords().read(SAMPLED, flow)).isTrue();
    assertThat(List.of(flow.endMillis, flow.scaledBytes(), flow.srcAs, flow.dstLow))
        .containsExactly(1_767_225_601_000L, 150_000L, 4_200_000_000L, 2L);
    assertThat(List.of(flow.protocol, flow.dstPort)).containsExactly(58, 128 * 256);
  }

  @Test
  void versionOneHasOtherNames() {
    FlowRecord flow = new FlowRecord();
    assertThat(new GoflowRecords().read("{\"TimeReceived\":1767225601,\"Bytes\":7}", flow))
        .isTrue();
    assertThat(List.of(flow.endMillis, flow.bytes)).containsExactly(1_767_225_601_000L, 7L);
  }
}
