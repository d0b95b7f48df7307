package org.sepia.capture.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.exports.ExportMessages;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;

class PacketFlowsTest {
  @Test
  void packetsAreJoinedIntoFlowsAndExportsEarnAHint() throws Exception {
    Bytes query =
        Bytes.ipv4(
            17,
            0,
            Bytes.udp(
                53, Bytes.hex("0009 0100 0001 000000000000 076578616d706c6503636f6d00 0001 0001")));
    Bytes export = Bytes.ipv4(17, 0, Bytes.udp(2055, ExportMessages.netflow5(0, 0, 1)));
    PacketFlows reader = new PacketFlows("a.pcap", Bytes.pcap(101, query, export, query).stream());
    List<Long> flows = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
      flows.add(flow.packets);
    }
    assertThat(flows).containsExactly(2L, 1L);
    assertThat(reader.warnings())
        .singleElement()
        .asString()
        .contains("of which 1 carry", "--exports");
  }
}
