package org.sepia.capture.internal.meter;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

class UsualFramesTest {
  private static final String ADDRESSES = "fe80".repeat(7) + "0001" + "2001".repeat(8);
  private static final String TCP = "9c4001bb" + "00".repeat(8) + "50d2ffff00000000";
  private static final String UDP = "9c400035000c0000" + "00".repeat(4);

  /** From the EtherType on. */
  private static final List<String> USUAL =
      List.of(
          "0800" + "45b8002800014000400600 00c0000201fe000202" + TCP,
          "0800" + "4500002000010000401100 00c0000201fe000202" + UDP,
          "8100000508 00" + "45b8002800014000400600 00c0000201fe000202" + TCP,
          "86dd" + "6b8123450014 0640" + ADDRESSES + TCP,
          "81000005 86dd" + "60000000000c 1140" + ADDRESSES + UDP);

  private static byte[] frame(String hex) {
    return HexFormat.of().parseHex("00".repeat(12) + hex.replace(" ", ""));
  }

  /** Whether the frame is usual, in which case both ways must give one row. */
  private static boolean agrees(byte[] bytes) {
    Packet frame = new Packet();
    frame.wrap(LinkType.ETHERNET, bytes, 0, bytes.length, 1500);
    frame.nanos = 1_700_000_000_123_456_789L;
    int ip = UsualFrames.ipOffset(frame);
    if (ip == UsualFrames.UNUSUAL) {
      return false;
    }
    long[] fast = new long[FlowRows.WIDTH];
    long[] plain = new long[FlowRows.WIDTH];
    UsualFrames.write(frame, ip, fast, 0);
    assertThat(LinkFrames.decode(frame)).isTrue();
    FlowRows.write(frame, plain, 0);
    assertThat(fast).isEqualTo(plain);

    assertThat(UsualFrames.isTcp(bytes, ip)).isEqualTo(frame.protocol == FlowRecord.TCP);
    return true;
  }

  @Test
  void aUsualFrameCutOrChangedInAnyByteGivesTheFullDecodersRowOrIsLeftToIt() {
    for (String hex : USUAL) {
      byte[] whole = frame(hex);
      assertThat(agrees(whole)).as(hex).isTrue();
      for (int at = 12; at < whole.length; at++) {
        var unused = agrees(Arrays.copyOf(whole, at));
        for (int value = 0; value < 256; value++) {
          byte[] changed = whole.clone();
          changed[at] = (byte) value;
          unused = agrees(changed);
        }
      }
    }
  }
}
