package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;

/** Generated files in the forms that block lists and exports have. A tilde ends a line. */
class ListsAndColumnsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "#~#Our list, updated daily~#~192.0.2.1~#192.0.2.2~bad.example~# 2 entries",
        "; A list; made for a test~; Expires: Thu, 01 Jan 2026 00:00:00 GMT~192.0.2.1 ; SBL1~bad.example ; SBL2",
        "192.0.2.1;SBL1~bad.example; phishing, twice",
        "192.0.2.1 # ssh, 22; \"again~bad.example\t\t#4711",
        "192.0.2.1#ssh~// old~bad.example // new",
        "192.0.2.1~127.0.0.1 localhost~::1\tlocalhost ip6-localhost~fe80::1%lo0 localhost~0.0.0.0 0.0.0.0~0.0.0.0\tbad.example # ad",
        "[Adblock Plus 2.0]~! Title: ours~||192.0.2.1^~||bad.example^",
        "IOC~192.0.2.1~bad.example~IOC",
        "Seen this week~~Indicator value~---------~192.0.2.1~bad.example",
        "\"source.ip\"~\"192.0.2.1\"~\"bad.example\"",
        "# IP\tnumber of (black)lists~#~192.0.2.1\t1~bad.example\t1",
        "Host;Anzahl~;192.0.2.9 was removed~192.0.2.1;1 # once~bad.example;1",
        "first_seen,key,comment~2026-01-01,192.0.2.1,\"a, b\"~2026-01-02,bad.example,",
        "key,port~192.0.2.1,443~bad.example,80",
        "weight;key~1;192.0.2.1~1;bad.example"
      })
  void aListGivesItsKeysAndNothingElse(String text) throws Exception {
    assertThat(read(text, null, null).rows()).isEqualTo("192.0.2.1=1 bad.example=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '`',
      textBlock =
          """
          0.0.0.0 a.example b.example                       § a.example=1 b.example=1
          127.0.0.1\t5                                      § 127.0.0.1=5
          192.0.2.0 255.255.255.0~192.0.2.1 - 192.0.2.9     § 192.0.2.0 255.255.255.0=1 192.0.2.1 - 192.0.2.9=1
          192.0.2.1,22~192.0.2.2,7                          § 192.0.2.1=22 192.0.2.2=7
          192.0.2.1,70000~192.0.2.2,5000                    § 192.0.2.1=70000 192.0.2.2=5000
          ip,count~192.0.2.1,443~192.0.2.2,8080             § 192.0.2.1=443 192.0.2.2=8080
          `# ip,hits~192.0.2.1,443`                         § 192.0.2.1=443
          Adresse~192.0.2.1~192.0.2.2~2001:db8::1           § 192.0.2.1=1 192.0.2.2=1 2001:db8::1=1
          http://a.example/x,3~http://a.example/y,4         § http://a.example/x=3 http://a.example/y=4
          url,hits~http://a.example/?x=1,3                  § http://a.example/?x=1=3
          url~http://a.example/?x=1,20~http://a.example/#b  § http://a.example/?x=1,20=1 http://a.example/#b=1
          http://a.example/a,b~http://a.example/c           § http://a.example/a,b=1 http://a.example/c=1
          http://a.example/c~http://a.example/a;jsessionid=F § http://a.example/c=1 http://a.example/a;jsessionid=F=1
          key~12:00:01 from 192.0.2.1, twice~Windows 10     § 12:00:01 from 192.0.2.1, twice=1 Windows 10=1
          !QAZ2wsx~C#~"#1"~Mozilla/5.0 (+http://a.example/) § !QAZ2wsx=1 C#=1 #1=1 Mozilla/5.0 (+http://a.example/)=1
          2026-01-01 12:00:00,3                             § 2026-01-01 12:00:00=3
          """)
  void tellsKeysFromWhatStandsBesideThem(String text, String rows) throws Exception {
    assertThat(read(text, null, null).rows()).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '`',
      textBlock =
          """
          ip,port~192.0.2.1,7                                          § "port" does not name a weight
          ip,AS number~192.0.2.1,64496                                 § "AS number" does not name a weight
          domain;confidence~a.example;75                               § "confidence" does not name a weight
          `# DstIP,DstPort~####~192.0.2.1,7`                           § "DstPort" does not name a weight
          192.0.2.1,443~192.0.2.2,8080~192.0.2.3,31337                 § looks like ports
          192.0.2.1,31337~192.0.2.2,50050~192.0.2.3,81                 § looks like ports
          c2.example;7443                                              § looks like ports
          192.0.2.1\t1767225601~192.0.2.2\t1767225644                  § looks like times
          192.0.2.1,1767225601123                                      § looks like times
          192.0.2.1 ; 20260131                                         § looks like times
          192.0.2.1,2026-01-01~192.0.2.2,2026-01-02                    § is not a number
          count,ip~3,192.0.2.1                                         § the weight before the key
          ip,port,count~192.0.2.1,22,3                                 § 3 cells
          192.0.2.1;198.51.100.2;tcp                                   § 3 cells
          192.0.2.1;198.51.100.2                                       § is not a number
          192.0.2.1,198.051.100.002                                    § a weight or an address
          192.0.2.1|22|tcp                                             § looks like a record
          192.0.2.1 ssh scanner                                        § looks like a record
          192.0.2.53 bad.example                                       § looks like a record
          `      3 192.0.2.1~      1 192.0.2.2`                        § --key-column
          bad.example CNAME .                                          § looks like a record
          address=/bad.example/0.0.0.0                                 § looks like a record
          Jan  1 00:00:01 gw cron[1]: started~Jan  1 00:00:02 gw up    § looks like a record
          2026-01-01 00:00:01,123 INFO started                         § --pattern
          [   12.345678] usb 1-1: new device                           § looks like a record
          action=deny user=alice                                       § looks like a record
          alpha~beta~Accepted password for alice from 192.0.2.1~gamma  § line 3
          http://a.example/get?id=1,20~http://a.example/get?id=1,30    § could be one URL
          http://a.example/a~http://a.example/b,2                      § could be one URL
          filename~invoice.exe                                         § could be a heading or a key
          """)
  void whatMayBeALogOrRecordsIsRefusedWithAnOption(String text, String cause) {
    assertThatThrownBy(() -> read(text, null, null))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(cause, "--key-column");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '`',
      textBlock =
          """
          ip     § hits § Report, 2026~n,IP,hits~1,192.0.2.1,3~2,192.0.2.2,4~n,IP,hits
          2      § 3    § Exported;2026;;~n;ip;hits~1;192.0.2.1;3,0~2;192.0.2.2;4
          2      § 3    § a;b,192.0.2.1,3~c;d,192.0.2.2,4
          ioc    § n    § `####~# Terms, and more #~# "seen","ioc","n"~"12:00", "192.0.2.1", "3"~"12:01", "192.0.2.2", "4"~# 2 entries`
          value  § n    § uuid,value,comment,n~u1,192.0.2.1,"one~~# two ""x""~",3~u2,192.0.2.2,,4
          sIP    § pkts § `      sIP|dPort| pkts|~192.0.2.1|   22|    3|~192.0.2.2|   53|    4|`
          ip     § n    § | ip | n |~|---|--:|~| 192.0.2.1 | 3 |~| 192.0.2.2 | 4 |
          2      § 1    § `      3 192.0.2.1~      4 192.0.2.2`
          Start  § Hits § `# Top list~# Start\tName\tHits~192.0.2.1\tA, Inc\t3~192.0.2.2\t\t4`
          ip     § n    § ;ip;n~;192.0.2.1;3~1;192.0.2.2;4
          ip     § n    § day ip n~Mon 192.0.2.1 3~Tue 192.0.2.2 4
          host.name § 2 § host.name,n~192.0.2.1,3~,9~-,9~192.0.2.2,4
                 § 2    § ip,port~192.0.2.1,3~192.0.2.2,4
                 § n    § n,ip~3,192.0.2.1~4,192.0.2.2
          ip     §      § count,ip~3,192.0.2.1~4,192.0.2.2
          """)
  void columnsAreChosenByNameOrNumber(@Nullable String key, @Nullable String weight, String text)
      throws Exception {
    assertThat(read(text, key, weight).rows()).isEqualTo("192.0.2.1=3 192.0.2.2=4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      quoteCharacter = '`',
      textBlock =
          """
          1      § `# DstIP,DstPort~bad.example,443`
          DstIP  § `# DstIP,DstPort~bad.example,443`
          1      § bad.example ; SBL1
          1      § domain~bad.example
          domain § domain~bad.example
          domain § bad.example # a list without a header
          2      § 127.0.0.1 localhost~0.0.0.0 bad.example
          2      § Zeit,Ziel,Bytes~12:00,bad.example,900
          1      § domain,2025,2026~bad.example,1,2
          """)
  void aKeyColumnAloneCountsRows(String key, String text) throws Exception {
    assertThat(read(text, key, null).rows()).isEqualTo("bad.example=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '§',
      textBlock =
          """
          addr §   § ip,n~192.0.2.1,1                      § column "addr"; give the column's number, from 1, or one of "ip", "n"
          ip   §   § md5~0f1e2d3c4b5a69788796a5b4c3d2e1f0  § has a column "ip"
          ip   §   § ip,IP~192.0.2.1,192.0.2.2             § several columns
          3    §   § 192.0.2.1,1                           § no row has a key
          0    §   § 192.0.2.1,1                           § count columns from 1
          1    § 1 § 192.0.2.1,1                           § both keys and weights
          ip   § n § ip,n~192.0.2.1,                       § line 2, column 2: the cell is empty
          ip   § n § note,ip,n~a, b,192.0.2.1,1            § line 2, column 4: the row has 4 cells
          url  §   § n,url~1,http://a.example/?x=1,2       § the row has 3 cells
               § n § day,ip,n~Mon,192.0.2.1,1              § add --key-column
          """)
  void aColumnThatIsNotThereIsRefused(
      @Nullable String key, @Nullable String weight, String text, String message) {
    assertThatThrownBy(() -> read(text, key, weight))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void whatIsLeftOutOrInferredIsReported() throws Exception {
    assertThat(read("sha256", null, null).weights()).isEmpty();
    assertThat(
            read("#Ours\nsha256\n0f1e2d3c4b5a69788796a5b4c3d2e1f0\n#192.0.2.1", null, null)
                .warnings())
        .isEmpty();
    assertThat(read("alpha~#channel", null, null).warnings())
        .singleElement()
        .asString()
        .contains("line 2", "is taken as a comment");
    assertThat(read("Mimikatz~bad.example", null, null).warnings())
        .singleElement()
        .asString()
        .contains("is taken as a key");
    assertThat(read("ip,md5,bytes~192.0.2.1,,3~,x,4", "ip", null).warnings())
        .satisfiesExactly(
            weights -> assertThat(weights).contains("each row counts 1", "\"bytes\""),
            empty -> assertThat(empty).contains("line 3", "without a key (1)"));
  }

  @Test
  void aNulIsNotEnoughToMakeAFileUtf16() throws Exception {
    for (byte[] bytes :
        List.of(
            "1\u00002,3".getBytes(UTF_8),
            "1\0\n2,3\n".getBytes(UTF_8),
            "一二,3".getBytes(UTF_16LE),
            "一二,3".getBytes(UTF_16BE),
            "一一\n".getBytes(UTF_16LE))) {
      assertThatThrownBy(() -> ReadTable.of(bytes, TableOptions.DEFAULT))
          .hasMessageContaining("NUL");
    }
    assertThat(ReadTable.of("\uFEFF一二,3".getBytes(UTF_16LE), TableOptions.DEFAULT).rows())
        .isEqualTo("一二=3");
    assertThat(ReadTable.of("a二,3".getBytes(UTF_16LE), TableOptions.DEFAULT).rows())
        .isEqualTo("a二=3");
  }

  @Test
  void aFewRowsThatAreNoIndicatorsAreTold() throws Exception {
    String rows = "~192.0.2.1~192.0.2.256~192.0.2.2~192.0.2.3~(4 rows)";
    assertThat(read("ip" + rows, null, null).warnings())
        .singleElement()
        .asString()
        .contains("line 3", "rows (2) that are no indicator");
    assertThat(read("key" + rows, null, null).warnings()).isEmpty();
  }

  private static ReadTable read(String text, @Nullable String key, @Nullable String weight)
      throws BadInputException {
    return ReadTable.of(
        text.replace('~', '\n').getBytes(UTF_8), new TableOptions(false, key, weight));
  }
}
