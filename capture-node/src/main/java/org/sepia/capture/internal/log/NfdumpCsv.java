package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/** nfdump's CSV. Columns are found by their names, which changed in 1.7.5. */
final class NfdumpCsv implements EntryParser {
  /** Each field as the JSON names it, then the names of its column in lower case. */
  private static final Map<String, String> FIELDS =
      fields(
          "first ts firstseen",
          "last te lastseen",
          "duration td duration",
          "src4_addr sa srcaddr",
          "dst4_addr da dstaddr",
          "src_port sp srcport",
          "dst_port dp dstport",
          "icmp_type icmptype",
          "icmp_code icmpcode",
          "proto pr proto",
          "tcp_flags flg flags",
          "src_tos stos srctos tos",
          "in_packets ipkt packets inpackets",
          "in_bytes ibyt bytes inbytes",
          "flows fl flows",
          "input_snmp in input",
          "output_snmp out output",
          "src_as sas srcas",
          "dst_as das dstas");

  /** What a result would silently lack, if the user's choice of columns left it out. */
  private static final ImmutableMap<String, String> USUAL =
      ImmutableMap.of(
          "proto",
          "proto",
          "src4_addr",
          "srcAddr",
          "src_port",
          "srcPort",
          "dst4_addr",
          "dstAddr",
          "dst_port",
          "dstPort",
          "in_packets",
          "packets",
          "in_bytes",
          "bytes");

  /** Up to 1.7.4 the columns are fixed, and {@code -q} leaves out the header. */
  private static final String OLD_HEADER =
      "ts,te,td,sa,da,sp,dp,pr,flg,fwd,stos,ipkt,ibyt,opkt,obyt,in,out,sas,das"
          + ",other".repeat(29);

  private static final Pattern OLD_ROW =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d,){2}([^,]*+,){45}[^,]*+");

  /**
   * What Argus, SiLK and others call those fields. Such a column shows that the file is not
   * nfdump's, and would be lost if it were read as that.
   */
  private static final Pattern FOREIGN =
      Pattern.compile(
          "(?i)(tot(al)?|src|dst|s|d|source|dest|destination|num|n)?[ _.-]?"
              + "(pkts|packets|bytes|octets|port|ip|addr|address)|protocol|prot");

  private static final CharMatcher FILLER = CharMatcher.anyOf(",;\t\" ");

  private record Header(RowSplitter rows, Map<String, Integer> columns, int width) {}

  private final NfdumpFlows flows;
  private final Set<String> missing = new TreeSet<>();
  private @Nullable Header header;
  private int trailer;

  NfdumpCsv(LogTime time) {
    flows = new NfdumpFlows(time);
  }

  private static Map<String, String> fields(String... spellings) {
    Map<String, String> fields = new HashMap<>();
    for (String line : spellings) {
      List<String> names = Splitter.on(' ').splitToList(line);
      names.subList(1, names.size()).forEach(name -> fields.put(name, names.get(0)));
    }
    return Map.copyOf(fields);
  }

  /** Whether a file may begin with this line. */
  static boolean begins(String line) {
    return header(line) != null || OLD_ROW.matcher(line).matches();
  }

  /** Two columns would be a table of keys and weights, and the trailer has counters alone. */
  private static @Nullable Header header(String line) {
    for (char separator : new char[] {',', ';', '\t'}) {
      List<String> names =
          Splitter.on(separator).trimResults(FILLER).splitToList(FILLER.trimTrailingFrom(line));
      Map<String, Integer> columns = new HashMap<>();
      for (int i = 0; i < names.size(); i++) {
        String field = FIELDS.get(Ascii.toLowerCase(names.get(i)));
        if (field != null) {
          columns.putIfAbsent(field, i);
        }
      }
      boolean foreign =
          !columns.keySet().containsAll(USUAL.keySet())
              && names.stream()
                  .anyMatch(
                      name ->
                          !FIELDS.containsKey(Ascii.toLowerCase(name))
                              && FOREIGN.matcher(name).matches());
      if (!foreign
          && columns.size() >= 3
          && Stream.of("src4_addr", "dst4_addr", "src_port", "dst_port", "src_as", "dst_as")
              .anyMatch(columns::containsKey)) {
        return new Header(new RowSplitter(separator), columns, names.size());
      }
    }
    return null;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    String bare = FILLER.trimFrom(entry);
    if (bare.isEmpty() || bare.startsWith(NfdumpFlows.NO_FLOWS) || bare.matches("sep=.?|```\\w*")) {
      return false;
    }
    if (Ascii.equalsIgnoreCase(bare, "Summary")) {
      trailer = 2;
      return false;
    }
    Header named = Character.isDigit(bare.charAt(0)) ? null : header(entry);
    if (named != null) {
      header = named;
      trailer = 0;
      USUAL.forEach(
          (field, column) -> {
            if (!named.columns().containsKey(field)) {
              missing.add(column);
            }
          });
      return false;
    }
    if (trailer > 0) {
      trailer--;
      return false;
    }
    if (header == null && OLD_ROW.matcher(entry).matches()) {
      header = header(OLD_HEADER);
    }
    if (header == null) {
      throw new BadEntryException("it stands above the header");
    }
    Map<String, Integer> columns = header.columns();
    List<String> row = RowSplitter.checked(header.rows().cells(entry), header.width());
    flows.read(
        new EntryFields(name -> columns.containsKey(name) ? row.get(columns.get(name)) : null),
        record);
    return true;
  }

  @Override
  public List<String> cautions() {
    return missing.isEmpty()
        ? List.of()
        : List.of("there is no column for " + String.join(", ", missing));
  }
}
