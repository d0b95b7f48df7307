package org.sepia.capture.internal.log;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;

/** The downloads in an access log of Squid's own format. */
final class SquidLines implements EntryParser {
  /** The time, how long it took, the client, the result and status, the bytes, method and URL. */
  static final Pattern LINE =
      Pattern.compile(
          "(\\d{9,10}\\.\\d{3}) ++-?\\d++ (\\S++) [A-Z_]++/(\\d{3}) (\\d++) (\\S++) (\\S++)");

  private final LogTime time;
  private long others;
  private long cut;

  SquidLines(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    Matcher line = LINE.matcher(entry);
    if (!line.lookingAt()) {
      throw new BadEntryException("it is not in Squid's own format");
    }
    String url = line.group(6);
    record.download =
        line.group(5).equals("GET")
            ? HttpDownloads.ofGet(url, line.group(3), line.group(4), entry)
            : null;
    if (record.download == null) {
      others++;
      return false;
    }
    cut += url.endsWith("?") ? 1 : 0;
    record.startMillis = record.endMillis = time.parse(line.group(1));
    record.protocol = FlowRecord.TCP;
    record.absent = FlowRecord.SRC_PORT | FlowRecord.DST_PORT;
    String client = line.group(2);
    Endpoints.setAddresses(client.equals("-") ? null : client, null, record);
    Endpoints.unmap(record);
    return true;
  }

  @Override
  public boolean recognisedAny() {
    return others > 0;
  }

  @Override
  public List<String> cautions() {
    List<String> cautions = new ArrayList<>();
    if (others > 0) {
      cautions.add(
          "tunnels, errors and other lines that are no download (" + others + ") are left out");
    }
    if (cut > 0) {
      cautions.add(
          "URLs that end in ? ("
              + cut
              + ") may each stand for many objects; set strip_query_terms off");
    }
    return cautions;
  }
}
