package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.source.Inspection;
import org.sepia.capture.internal.source.Source;

/** Generated lines in the forms that each program writes. */
class PresetsTest {
  private static final LogTime UTC =
      new LogTime(
          ZoneOffset.UTC, null, Clock.fixed(Instant.parse("2026-01-05T00:00:00Z"), ZoneOffset.UTC));
  private static final long NEW_YEAR = 1_767_225_601_000L;
  private static final String SSHD = "Jan  1 00:00:01 h sshd[7]: ";
  private static final String FAILED = "Failed password for root from 192.0.2.1 port 4000 ssh2";
  private static final String LOGIN = "sshd:failed_login 6 192.0.2.1:4000 -:-";
  private static final String EVE =
      "{\"timestamp\":\"2026-01-01T00:00:01+0000\",\"src_ip\":\"192.0.2.1\",\"dest_ip\":\"192.0.2.2\",\"proto\":\"UDP\",\"event_type\":";

  private record Read(String format, List<FlowRecord> records, long skipped) {
    List<String> described() {
      return records.stream().map(PresetsTest::described).toList();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Jan  1 00:00:01 h sshd[7]: ",
        "Jan 01 00:00:01.000000 h sshd-session[7]: ",
        "<38>Jan  1 00:00:01 2001:db8::7 sshd: ",
        "2026-01-01T01:00:01.000123+01:00 h sshd[7]: ",
        "2026-01-01T00:00:01+0000 h /usr/sbin/sshd[7]: ",
        "Thu 2026-01-01 00:00:01 UTC h sshd[7]: ",
        "Thu 2026-01-01 00:00:01 WET h sshd[7]: ",
        "1767225601.000000 h sshd[7]: ",
        "Thu Jan  1 00:00:01 2026 auth.info sshd[7]: ",
        "Jan  1 00:00:01 h auth.info sshd[7]: ",
        "Jan  1 00:00:01 h sshd[7]: [ID 800047 auth.info] ",
        "Thu 2026-01-01 00:00:01 UTC h ssh.service[7]: ",
        "<38>1 2026-01-01T00:00:01Z h sshd 7 - [q a=\"[]\"] "
      })
  void syslogsHeadersVary(String header) throws Exception {
    Read read = read(header + FAILED);
    assertThat(read.format()).isEqualTo("sshd");
    assertThat(read.described()).containsExactly(LOGIN);
    assertThat(read.records().get(0).endMillis).isEqualTo(NEW_YEAR);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Mär 01 00:00:01 h sshd[7]: ",
        "[   12.000001] h sshd[7]: ",
        "[   12.000001 <    0.000002>] h sshd[7]: "
      })
  void aLineWhoseTimeCannotBeKnownStillCounts(String header) throws Exception {
    assertThat(read(header + FAILED).described()).containsExactly(LOGIN);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x from 192.0.2.9",
        "x from 192.0.2.9 port 1 ssh2",
        "x from 192.0.2.9 port 1 ssh2: RSA y",
        "x 192.0.2.9 port 1 [preauth]",
        "",
        "{\"event_type\":\"alert\",\"src_ip\":\"192.0.2.9\"}",
        "h kernel: IN=a OUT= SRC=192.0.2.9 DST=192.0.2.9 PROTO=TCP",
        "message repeated 9 times: [ x]"
      })
  void aUsersNameChoosesNothing(String user) throws Exception {
    for (String message :
        List.of(
            "Failed password for invalid user %s from 192.0.2.1 port 4000 ssh2",
            "Failed publickey for %s from 192.0.2.1 port 4000 ssh2: RSA SHA256:abc",
            "Invalid user %s from 192.0.2.1 port 4000",
            "Connection closed by invalid user %s 192.0.2.1 port 4000 [preauth]")) {
      String line = message.replace("%s", user);
      assertThat(read(SSHD + line).described()).as(line).containsExactly(LOGIN);
      assertThat(read(line).described()).as(line).containsExactly(LOGIN);
    }
  }

  @Test
  void otherTextThatAnAttackerWritesIsNoLogin() throws Exception {
    String certificate =
        "Failed publickey for a from 192.0.2.1 port 4000 ssh2: RSA-CERT SHA256:a ID ";
    Read read =
        read(
            SSHD + "Received disconnect from 192.0.2.1 port 1:11: " + FAILED,
            "Jan  1 00:00:01 h sudo: x sshd[7]: " + FAILED,
            SSHD + certificate + "x".repeat(370) + " from 192.0.2.9 port 1 ssh2: RSA SHA256:b",
            SSHD + certificate + "me (serial 1) CA RSA SHA256:b");
    assertThat(read.described()).containsExactly(LOGIN);
  }

  @Test
  void eachFailedLoginCountsOnce() throws Exception {
    String invalid = SSHD + "Failed password for invalid user a from 2001:db8::1 port 1 ssh2";
    Read read =
        read(
            "Jan  1 00:00:00 h CRON[1]: session opened",
            SSHD + "Invalid user a from 2001:db8::1 port 1",
            SSHD + "pam_unix(sshd:auth): authentication failure; logname= rhost=2001:db8::1",
            invalid.replace("password", "none"),
            invalid,
            invalid,
            SSHD + "Connection closed by invalid user a 2001:db8::1 port 1 [preauth]",
            SSHD + "Disconnected from authenticating user root fe80::1%eth0 port 2 [preauth]",
            SSHD + "Accepted password for b from 192.0.2.3 port 3 ssh2",
            "Jan  1 00:00:02 h last message repeated 7 times",
            SSHD + "message repeated 5 times: [ " + FAILED.replace("192", "::ffff:192") + "]",
            "Jan  1 00:00:02 h last message repeated 2 times");
    assertThat(read.described())
        .containsExactly(
            "sshd:failed_login 6 2001:db8::1:1 -:-",
            "sshd:failed_login 6 2001:db8::1:1 -:-",
            "sshd:failed_login 6 fe80::1:2 -:-",
            LOGIN + " x5",
            LOGIN + " x2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
"""
fail2ban|2026-01-01 00:00:01,000 fail2ban.actions        [1]: NOTICE  [sshd] Ban 192.0.2.1|fail2ban:ban 0 192.0.2.1:- -:-
fail2ban|2026-01-01 00:00:01,000 fail2ban.actions: WARNING [ssh] Ban 2001:db8::1|fail2ban:ban 0 2001:db8::1:- -:-
fail2ban|Jan  1 00:00:01 h fail2ban-server[1]: 2026-01-01 00:00:01,000 fail2ban.actions  [1]: NOTICE  [a] Ban 192.0.2.1|fail2ban:ban 0 192.0.2.1:- -:-
          fail2ban|Jan  1 00:00:01 h fail2ban-server[1]: fail2ban.actions  [1]: NOTICE  [a] Ban 192.0.2.1|fail2ban:ban 0 192.0.2.1:- -:-
netfilter|Jan  1 00:00:01 h kernel: [ 1.5] [UFW BLOCK] IN=eth0 OUT= MAC=00:01 SRC=192.0.2.1 DST=192.0.2.2 LEN=60 TTL=5 ID=1 DF PROTO=TCP SPT=1 DPT=22 SYN|netfilter:packet 6 192.0.2.1:1 192.0.2.2:22
netfilter|Jan  1 00:00:01 h kernel: dropIN= OUT=a SRC=192.0.2.1 DST=192.0.2.2 LEN=60 PROTO=ICMP TYPE=3 CODE=3 [SRC=192.0.2.9 DST=192.0.2.1 PROTO=UDP SPT=1 DPT=2 ]|netfilter:packet 1 192.0.2.1:- 192.0.2.2:- 3.3
netfilter|Jan  1 00:00:01 h in IN=a OUT= MAC= SRC=2001:0db8:0000:0000:0000:0000:0000:0001 DST=2001:db8::2 LEN=60 TC=0 PROTO=UDP SPT=1 DPT=53 LEN=2|netfilter:packet 17 2001:db8::1:1 2001:db8::2:53
access-log|192.0.2.1 - - [01/Jan/2026:01:00:01 +0100] "GET /a\\" 200 HTTP/1.1" 404 5 "-" "192.0.2.9"|http:404 6 192.0.2.1:- -:-
access-log|www.example.com:443 2001:db8::1 - 192.0.2.9 - x [01/Jan/2026:00:00:01 +0000] "-" 408 -|http:408 6 2001:db8::1:- -:-
access-log|Jan  1 00:00:09 h nginx: 192.0.2.1 - "" [01/Jan/2026:00:00:01 +0000] "" 400 0|http:400 6 192.0.2.1:- -:-
snort-syslog|Jan  1 00:00:01 h snort[1]: [1:9:1] a {b} [Classification: c] [Priority: 2]: <eth0> {TCP} 192.0.2.1:1 -> 192.0.2.2:22|1:9 6 192.0.2.1:1 192.0.2.2:22 p2
snort-syslog|Jan  1 00:00:01 h suricata[1]: [Drop] [1:9:1] a [Priority: 2] {UDP} 192.0.2.1 -> 192.0.2.2|1:9 17 192.0.2.1:- 192.0.2.2:- p2
snort-syslog|Jan  1 00:00:09 h ids: 01/01-00:00:01.0 [**] [1:9:1] a [**] [Priority: 2] {ARP}  ->|1:9 0 -:- -:- p2
snort-csv|01/01/26-00:00:01.000001 ,1,9,1,"a, b",TCP,192.0.2.1,1,192.0.2.2,22,5,c,2|1:9 6 192.0.2.1:1 192.0.2.2:22 p2
snort-csv|01/01-00:00:01.000001 ,1,9,1,"a",ICMP,192.0.2.1,,192.0.2.2,,0:1,0:2,0x4A,,,,,,64,0,1,60,61440,8,0,1,1|1:9 1 192.0.2.1:- 192.0.2.2:- 8.0
snort-csv|01/01-00:00:01.000000, 1, UDP, raw, 60, C2S, 2001:db8::1:1, 2001:db8::2:53, 1:9:1, allow|1:9 17 2001:db8::1:1 2001:db8::2:53
snort-csv|01/01-00:00:01.000000, 1, UDP, raw, 60, C2S, 192.0.2.1, 1, 192.0.2.2, 53, dns, 1:9:1, 2, none, allow|1:9 17 192.0.2.1:1 192.0.2.2:53 p2
          snort-csv|01/01-00:00:01.000000, 1, ARP, raw, 0, UNK, :0, :0, 112:1:1, allow|112:1 0 -:- -:-
snort-json|{ "seconds" : 1767225601, "dst_addr" : "192.0.2.2", "dst_port" : 22, "src_addr" : "192.0.2.1", "proto" : "TCP", "gid" : 1, "sid" : 9, "priority" : 1 }|1:9 6 192.0.2.1:- 192.0.2.2:22 p1
cowrie|{"eventid":"cowrie.login.failed","username":"192.0.2.9","message":"a","timestamp":"2026-01-01T00:00:01.0Z","src_ip":"192.0.2.1"}|cowrie:failed_login 6 192.0.2.1:- -:-
aws-vpc|2 000000000000 eni-0a 2001:db8::1 2001:db8::2 1 22 6 3 180 1767225541 1767225601 REJECT OK|6 2001:db8::1:1 2001:db8::2:22 3/180
aws-vpc|2026-01-01T00:00:09.000Z 2 unknown eni-0a 192.0.2.1 192.0.2.2 1 22 6 3 180 1767225541 1767225601 ACCEPT OK|6 192.0.2.1:1 192.0.2.2:22 3/180
goflow2-json|{"TimeReceived":1767225609,"TimeFlowEnd":1767225601,"SrcAddr":"192.0.2.1","DstAddr":"192.0.2.2","Proto":6,"DstPort":22,"Packets":3,"Bytes":180}|6 192.0.2.1:- 192.0.2.2:22 3/180
zeek-dns|{"ts":1767225601.0,"id.orig_h":"192.0.2.1","proto":"udp","trans_id":1,"query":"WWW.Example.com."}|www.example.com 17 192.0.2.1:- -:-
""")
  void aLineIsReadAloneOrWrapped(String format, String line, String record) throws Exception {
    String quoted = new TextNode(line).toString();
    for (String entry :
        List.of(
            line,
            "{\"@timestamp\":\"2027-01-01T00:00:00Z\",\"message\":" + quoted + "}",
            "{\"@timestamp\":\"2027-01-01T00:00:00Z\",\"message\":\"a\",\"event\":{\"original\":"
                + quoted
                + "}}")) {
      Read read = read(entry);
      assertThat(read.format()).isEqualTo(format);
      assertThat(LogDetection.ofLine(entry)).hasToString(format);
      assertThat(read.described()).containsExactly(record);
      assertThat(read.records().get(0).endMillis).isEqualTo(NEW_YEAR);
    }
  }

  @Test
  void theJournalsJsonHasTheHeaderInFields() throws Exception {
    String entry =
        "{\"__REALTIME_TIMESTAMP\":\"1767225601000000\",\"SYSLOG_IDENTIFIER\":\"sshd\",\"MESSAGE\":\""
            + FAILED
            + "\"}";
    Read read = read(entry, entry.replace("sshd", "logger"));
    assertThat(read.described()).containsExactly(LOGIN);
    assertThat(read.records().get(0).endMillis).isEqualTo(NEW_YEAR);
  }

  @Test
  void whatIsPassedOverAndMayHaveCountedIsTold() throws Exception {
    EntryParser logins = new TextAlerts(LogFormat.SSHD, UTC);
    for (String line :
        List.of(
            SSHD + FAILED, SSHD + "Failed pass\0\0" + SSHD + FAILED, "auth.log:" + SSHD + FAILED)) {
      var unused = logins.parse(line, new FlowRecord());
    }
    assertThat(logins.cautions()).singleElement().asString().contains("(2) are passed over");
    EntryParser events = new EveEvents(UTC);
    String request =
        "\"dns\",\"dns\":{\"type\":\"request\",\"queries\":[{\"rrname\":\"a.example\"},{\"rrname\":\"b.example\"}]}}";
    assertThat(events.parse(EVE + request, new FlowRecord())).isTrue();
    assertThat(events.cautions()).singleElement().asString().contains("several questions (1)");
  }

  @Test
  void snortsGidAfterItsRuleIsNoPriority() {
    assertThatThrownBy(
            () ->
                read(
                    "01/01-00:00:01.0, 1, UDP, raw, 60, C2S, 192.0.2.1, 1, 192.0.2.2, 53, dns, 1:9:1, 1, 9, 1"))
        .hasMessageContaining("custom order");
  }

  @Test
  void linesThatRaiseNothingArePassedOver() throws Exception {
    String jail = "2026-01-01 00:00:01,000 fail2ban.actions [1]: NOTICE [a] ";
    assertThat(read(jail + "Unban 192.0.2.1", jail + "Restore Ban 192.0.2.1"))
        .isEqualTo(new Read("fail2ban", List.of(), 0));
    assertThat(read("{\"eventid\":\"cowrie.direct-tcpip.request\",\"src_ip\":\"192.0.2.9\"}"))
        .isEqualTo(new Read("cowrie", List.of(), 0));
    assertThatThrownBy(() -> read("Jan  1 00:00:01 h postfix/smtpd[1]: connect from a[192.0.2.1]"))
        .hasMessageContaining("--pattern");
    assertThat(LogDetection.of("key\n" + SSHD + FAILED)).isEmpty();
  }

  @Test
  void aCustomOrderOfColumnsNeedsAHeader() throws Exception {
    String row = "01/01-00:00:01.000000, \"a, b\", 192.0.2.2:22, 192.0.2.1:1, TCP, 1:9:1";
    assertThatThrownBy(() -> read(row)).hasMessageContaining("no header line names them");
    assertThat(read("timestamp msg dst_ap src_ap proto rule", row).described())
        .containsExactly("1:9 6 192.0.2.1:1 192.0.2.2:22");
    Read aws =
        read(
            "log-status bytes dstaddr pkt-srcaddr protocol packets end",
            "OK 180 192.0.2.2 192.0.2.1 6 3 1767225601",
            "NODATA - - - - - 1767225601",
            "SKIPDATA - - - - - 1767225601");
    assertThat(aws.described()).containsExactly("6 192.0.2.1:- 192.0.2.2:- 3/180");
    assertThat(aws.skipped()).isEqualTo(1);
  }

  @Test
  void otherProgramsColumnsAreNotNfdumps() {
    assertThat(LogDetection.of("StartTime,Proto,SrcAddr,Sport,DstAddr,Dport,TotPkts\n")).isEmpty();
    assertThat(LogDetection.of("firstSeen,proto,srcAddr,packets,outBytes,bps\n"))
        .contains(LogFormat.NFDUMP_CSV);
  }

  @Test
  void eveHasQueriesInTwoFormsAndAnswersAreNone() throws Exception {
    Read read =
        read(
            EVE + "\"dns\",\"dns\":{\"type\":\"query\",\"rrname\":\"A.example\"}}",
            EVE + "\"dns\",\"dns\":{\"type\":\"answer\",\"rrname\":\"a.example\"}}",
            EVE
                + "\"dns\",\"dns\":{\"type\":\"request\",\"queries\":[{\"rrname\":\"b.example\"}]}}",
            EVE
                + "\"dns\",\"dns\":{\"type\":\"response\",\"queries\":[{\"rrname\":\"b.example\"}]}}");
    assertThat(read.records().stream().map(query -> query.domain))
        .containsExactly("a.example", "b.example");
  }

  @ParameterizedTest
  @CsvSource({
    "IP-in-IP,4",
    "IPIP,4",
    "Trnk1,23",
    "IPCU,71",
    "IS-IS,124",
    "UDP-L,136",
    "shim6,140",
    "Any,255",
    "201,201"
  })
  void protocolsHaveManyNames(String name, int number) throws Exception {
    assertThat(Endpoints.protocol(name)).isEqualTo(number);
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1,0,8,0.0",
    "192.0.2.1,13,14,13.0",
    "192.0.2.1,3,13,3.13",
    "::1,135,136,135.0",
    "::1,1,4,1.4"
  })
  void zeeksSecondIcmpPortMayBeTheRepliesType(String host, int from, int to, String kind)
      throws Exception {
    Read read =
        read(
            "#fields\tts\tid.orig_h\tid.orig_p\tid.resp_p\tproto\tconn_state",
            "1\t%s\t%s\t%s\ticmp\tOTH".formatted(host, from, to));
    assertThat(read.described().get(0)).endsWith(" " + kind);
  }

  @Test
  void ofAZeekFolderOnlyConnAndNoticeAreAdded(@TempDir Path folder) throws Exception {
    String conn = "{\"ts\":1.5,\"conn_state\":\"S1\",\"orig_ip_bytes\":40}\n";
    Files.writeString(
        folder.resolve("conn.log"),
        conn.replace("{", "{\"_path\":\"conn\",") + conn.replace("{", "{\"_path\":\"open_conn\","));
    Files.writeString(folder.resolve("open_conn.00:00:00-01:00:00.log"), conn);
    Files.writeString(
        folder.resolve("dns.log"), "{\"ts\":1.5,\"trans_id\":1,\"query\":\"a.example\"}\n");
    Files.writeString(
        folder.resolve("weird.log"), "#separator \\x09\n#path\tweird\n#fields\tts\tname\n");
    Files.writeString(folder.resolve("stderr.log"), "listening on eth0\n");
    Inspection seen = Inspection.of(List.of(folder));
    assertThat(List.of(seen.format(), seen.records(), seen.bytes()))
        .isEqualTo(List.of("zeek-conn", 1L, 40L));
    assertThatThrownBy(
            () -> Inspection.of(List.of(folder.resolve("open_conn.00:00:00-01:00:00.log"))))
        .hasMessageContaining("open_conn that repeats");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "255.0.10.200",
        "256.1.1.1",
        "1.1.1",
        "1.1.1.",
        "1..1.1",
        "01.1.1.1",
        "1.1.1.1.1",
        ""
      })
  void theQuickReadingOfIpv4AgreesWithThePlainOne(String text) {
    assertThat(Prefix.plainIpv4(text))
        .isEqualTo(Prefix.tryParse(text).map(Prefix::low).orElse(-1L));
  }

  private static String described(FlowRecord r) {
    String ends =
        "%s%s %s %s:%s %s:%s"
            .formatted(
                r.signature,
                r.domain,
                r.protocol,
                r.has(FlowRecord.SRC_ADDRESS) ? address(r.ipVersion, r.srcHigh, r.srcLow) : "-",
                r.has(FlowRecord.SRC_PORT) ? r.srcPort : "-",
                r.has(FlowRecord.DST_ADDRESS) ? address(r.ipVersion, r.dstHigh, r.dstLow) : "-",
                r.has(FlowRecord.DST_PORT) ? r.dstPort : "-");
    return ends.strip()
        + (r.isIcmp() ? " " + r.dstPort / 256 + "." + r.dstPort % 256 : "")
        + (r.severity > 0 ? " p" + r.severity : "")
        + (r.bytes > 0 ? " " + r.packets + "/" + r.bytes : "")
        + (r.flows > 1 ? " x" + r.flows : "");
  }

  private static String address(int version, long high, long low) {
    return new Prefix(version, high, low, version == 4 ? 32 : 128).toString().replaceAll("/.*", "");
  }

  private static Read read(String... lines) throws BadInputException {
    byte[] bytes = (String.join("\n", lines) + "\n").getBytes(UTF_8);
    List<FlowRecord> records = new ArrayList<>();
    try (Source source = Source.of("log", new ByteArrayInputStream(bytes), TableOptions.DEFAULT)) {
      FlowReader reader = source.flows(UTC);
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); flow = new FlowRecord()) {
        records.add(flow);
      }
      return new Read(source.formatName(), records, reader.skipped());
    }
  }
}
