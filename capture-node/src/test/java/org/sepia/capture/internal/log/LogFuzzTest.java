package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.PlainText;

/** Any bytes are a log of sound records or bad input. The first byte chooses the parser. */
public class LogFuzzTest {
  private static final List<String> SAMPLES =
      List.of(
          "ts,te,td,sa,da,sp,dp,pr,flg,ipkt,ibyt\n2026-01-31 12:00:00,2026-01-31 12:00:01,1.2,192.0.2.1,192.0.2.2,0,8.0,ICMP,.A....,1,\"6E1\"\nSummary\n",
          "[\n{\n\"t_first\":\"2026-01-31T12:00:00.20\",\"proto\":6,\"src6_addr\":\"::1\",\"in_bytes\":4}]",
          "{\"time_received_ns\":1767225601000000000,\"proto\":\"TCP\",\"src_addr\":\"::1\",\"bytes\":4}",
          """
          {"timestamp":"2026-01-31T12:00:00.1+0100","event_type":"alert","src_ip":"::1","proto":"UDP","alert":{"signature_id":1,"severity":1}}
          {"timestamp":1,"event_type":"flow","flow":{"pkts_toserver":1,"start":1,"end":2},"tcp":{"tcp_flags":"1a"}}
          """,
          "21/12/28-12:55:38.7 [**] [1:3:1] x [**] [Priority: 3] {TCP} ::1:80 -> ::2:443\n02/29-01:00:00 [**] [1:3:1] x [**] [Priority: 3] [**] [Raw pkt: 00 ]",
          "#separator \\x09\n#fields\tts\tid.orig_h\tid.orig_p\tproto\tduration\torig_ip_bytes\n1.5\t192.0.2.1\t8\ticmp\t0.1\t40\n",
          "{\"ts\":1.5,\"note\":\"Scan::Port_Scan\",\"src\":\"192.0.2.1\",\"p\":22,\"ip_proto\":6}",
          "#fields\tts\tquery\n1.5\tA.example.",
          "{\"_path\":\"dns\",\"ts\":1,\"query\":\"a\"}",
          "<1>1 2026-01-31T12:00:00Z h snort 1 - [a b=\"c\"] [1:3:1] x [Priority: 3] {TCP} ::1:80 -> ::2:443",
          "01/31-12:00:00.0 ,1,3,1,\"x\",TCP,::1,1,::2,2,5,c,2\nsrc_ap dst_ap rule\n::1:1, ::2:2, 1:3:1",
          "{\"seconds\":1,\"proto\":\"UDP\",\"src_ap\":\"::1:1\",\"rule\":\"1:3:1\"}",
          "Jan  1 00:00:01 h sshd[1]: message repeated 2 times: [ Failed publickey for a from ::1 port 1 ssh2: b c]\nJan  1 00:00:01 h last message repeated 2 times",
          "2026-01-31 12:00:00,000 fail2ban.actions [1]: NOTICE [a] Ban ::1",
          "[ 1.5] IN=a OUT= SRC=::1 DST=::2 PROTO=ICMPv6 TYPE=1 CODE=4",
          "h:80 ::1 - a [31/Jan/2026:12:00:00 +0100] \"GET /\" 200 1",
          "{\"__REALTIME_TIMESTAMP\":\"1\",\"SYSLOG_IDENTIFIER\":\"sshd\",\"MESSAGE\":\"Invalid user a from ::1\"}",
          "{\"eventid\":\"cowrie.session.connect\",\"src_ip\":\"::1\",\"dst_port\":22}",
          "2 unknown eni-0 ::1 ::2 1 2 6 3 180 1 2 ACCEPT OK",
          "1769860800.000 9 ::1 TCP_MISS/206 5 GET http://u:p@a/? - NONE/- - \"bytes 1-5/9\"",
          "time;object;bytes;size\n1;a;2;\n1.5;\"b;\";3;4");

  public static List<byte[]> seeds() {
    return IntStream.range(0, SAMPLES.size())
        .mapToObj(i -> ((char) i + SAMPLES.get(i)).getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) {
    read(data);
  }

  private static int read(byte[] data) {
    if (data.length == 0) {
      return 0;
    }
    List<LogFormat> formats = List.of(LogFormat.values());
    LogFormat format = formats.get((data[0] & 0xff) % formats.size());
    byte[] text = Arrays.copyOfRange(data, 1, data.length);
    LogDetection.of(PlainText.preview(text));
    int records = 0;
    try {
      FlowReader reader =
          new LogReader("log", new ByteArrayInputStream(text), text, format, LogTime.local());
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); records++) {
        assertThat(flow.packets | flow.bytes | flow.startMillis | flow.endMillis | flow.severity)
            .isNotNegative();
        assertThat(flow.srcPort | flow.dstPort).isBetween(0, 0xffff);
        assertThat(flow.protocol | flow.tcpFlags).isBetween(0, 0xff);
        assertThat(flow.signature).matches("[\\w:]{0,64}");
      }
    } catch (BadInputException e) {
      assertThat(e.getMessage()).startsWith("log").endsWith(".");
    }
    return records;
  }

  @Test
  void eachSeedHoldsRecords() {
    assertThat(seeds().stream().map(LogFuzzTest::read))
        .containsExactly(1, 1, 1, 2, 2, 1, 1, 1, 1, 1, 2, 1, 2, 1, 1, 1, 1, 1, 1, 1, 2);
  }
}
