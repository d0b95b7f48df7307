package org.sepia.capture.internal.origin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** Any bytes are a table of 32-bit AS numbers, or refused as bad input. */
public class AsFilesFuzzTest {
  private static final String TABLE =
      "\ufeffnetwork,asn\r\n# note\n0.0.0.0/1,7,\"Example, Inc.\"\n10.0.0.0\t8\t8_9\n2001:db8::/32 AS9\n";

  public static List<byte[]> seeds() {
    return List.of(TABLE.getBytes(UTF_8), database(4), database(6));
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      assertThat(origin(data, "10.0.0.1")).isBetween(0L, 0xffff_ffffL);
    } catch (BadInputException e) {
      assertThat(e.getMessage()).startsWith("file");
    }
  }

  private static long origin(byte[] file, String address) throws BadInputException {
    Prefix source = Prefix.parse(address);
    FlowRecord flow = new FlowRecord();
    flow.ipVersion = source.ipVersion();
    flow.srcHigh = source.high();
    flow.srcLow = source.low();
    AsFiles.read("file", file).fill(flow);
    return flow.srcAs;
  }

  /** A tree of one node, which gives the lower half of all addresses to AS 7. */
  private static byte[] database(int ipVersion) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(HexFormat.of().parseHex("000011000001" + "00".repeat(16) + "e1"));
    field(out, "autonomous_system_number", "c107");
    out.writeBytes("\u00ab\u00cd\u00efMaxMind.com\u00e9".getBytes(ISO_8859_1));
    field(out, "binary_format_major_version", "a102");
    field(out, "binary_format_minor_version", "a0");
    field(out, "build_epoch", "010201");
    field(out, "database_type", "4141");
    field(out, "description", "e0");
    field(out, "ip_version", "a10" + ipVersion);
    field(out, "languages", "0004");
    field(out, "node_count", "c101");
    field(out, "record_size", "a118");
    return out.toByteArray();
  }

  private static void field(ByteArrayOutputStream out, String name, String value) {
    out.write(0x40 + name.length());
    out.writeBytes(name.getBytes(UTF_8));
    out.writeBytes(HexFormat.of().parseHex(value));
  }

  @Test
  void tablesAndDatabasesAreRead() throws BadInputException {
    byte[] table = TABLE.getBytes(UTF_8);
    assertThat(origin(table, "11.0.0.1")).isEqualTo(7);
    assertThat(origin(table, "10.0.0.1")).isEqualTo(8);
    assertThat(origin(table, "2001:db8::1")).isEqualTo(9);
    assertThat(origin(database(4), "10.0.0.1")).isEqualTo(7);
    assertThat(origin(database(4), "192.0.2.1")).isZero();
  }

  @Test
  void aNetworkThatHoldsAllOfIpv4AndMoreIsRefusedWithTheFilesName() {
    assertThatThrownBy(() -> origin(database(6), "::1")).hasMessageStartingWith("file");
  }

  @Test
  void aWrongRowIsRefusedWithItsLine() {
    assertThatThrownBy(() -> origin("10.0.0.0/8 1\n10.0.0.0/8 1.5".getBytes(UTF_8), "::1"))
        .hasMessageContaining("line 2");
  }
}
