package org.sepia.capture.internal.origin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import com.maxmind.db.CHMCache;
import com.maxmind.db.DatabaseRecord;
import com.maxmind.db.InvalidNetworkException;
import com.maxmind.db.Networks;
import com.maxmind.db.Reader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.AsTable;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.files.internal.Unicode;

/** Reads a prefix table or a MaxMind database, whatever the file is called. */
public final class AsFiles {
  private static final int LARGEST_FILE = 256 << 20;
  private static final int MOST_PREFIXES = 4_000_000;
  private static final long LARGEST_AS = 0xffff_ffffL;
  private static final String MAXMIND_MARK = "\u00ab\u00cd\u00efMaxMind.com";
  private static final int MAXMIND_TRAILER = 128 << 10;

  /** CAIDA's tables put a tab before the length, and join several origins with _ or a comma. */
  private static final Pattern ROW =
      Pattern.compile(
          "\"?([0-9a-fA-F:.]{2,45})[/\t](\\d{1,3})\"?[\\s,;]{1,40}\"?(?i:AS)?(\\d{1,10})(?:[\\s,;_\"].*)?");

  private AsFiles() {}

  public static AsTable read(Path file) throws BadInputException {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in.readNBytes(LARGEST_FILE + 1));
    } catch (IOException e) {
      throw BadInputException.unreadable(file.toString(), e);
    }
  }

  static AsTable read(String name, byte[] content) throws BadInputException {
    if (content.length > LARGEST_FILE) {
      throw new BadInputException(name, "it is larger than 256 MiB", "give a table of AS numbers");
    }
    int trailer = Math.min(content.length, MAXMIND_TRAILER);
    Map<Prefix, Long> origins =
        new String(content, content.length - trailer, trailer, ISO_8859_1).contains(MAXMIND_MARK)
            ? database(name, content)
            : table(name, Unicode.decode(content));
    if (origins.isEmpty()) {
      throw new BadInputException(
          name, "it gives no AS number", "use a table of prefixes, or an ASN database");
    }
    return new AsTable(origins);
  }

  private static Map<Prefix, Long> table(String name, String text) throws BadInputException {
    Map<Prefix, Long> origins = new HashMap<>();
    Iterator<String> lines = text.lines().map(String::strip).iterator();
    for (int number = 1; lines.hasNext(); number++) {
      String line = lines.next();
      boolean heading = number == 1 && CharMatcher.inRange('0', '9').matchesNoneOf(line);
      if (heading || line.isEmpty() || line.startsWith("#") || line.startsWith(";")) {
        continue;
      }
      Matcher row = ROW.matcher(line);
      Optional<Prefix> prefix =
          row.matches() ? Prefix.tryParse(row.group(1) + "/" + row.group(2)) : Optional.empty();
      if (prefix.isEmpty() || Long.parseLong(row.group(3)) > LARGEST_AS) {
        throw new BadInputException(
            name + ", line " + number,
            "this is not a prefix and an AS number",
            "write it like 192.0.2.0/24 64496");
      }
      origins.putIfAbsent(prefix.get(), Long.parseLong(row.group(3)));
      checkCount(name, origins.size());
    }
    return origins;
  }

  /** Copied out whole, because the reader's own look-up allocates for every address. */
  private static Map<Prefix, Long> database(String name, byte[] content) throws BadInputException {
    Map<Prefix, Long> origins = new HashMap<>();
    try (Reader reader = new Reader(new ByteArrayInputStream(content), new CHMCache())) {
      Networks<?> networks = reader.networks(Map.class);
      for (int count = 1; networks.hasNext(); count++) {
        checkCount(name, count);
        DatabaseRecord<?> entry = networks.next();
        if (entry.data() instanceof Map<?, ?> fields
            && fields.get("autonomous_system_number") instanceof Number number) {
          String address = InetAddresses.toAddrString(entry.network().networkAddress());
          origins.put(
              Prefix.tryParse(address + "/" + entry.network().prefixLength()).orElseThrow(),
              number.longValue() & LARGEST_AS);
        }
      }
    } catch (IOException | InvalidNetworkException | RuntimeException e) {
      throw new BadInputException(name, "this MaxMind database is damaged", "fetch it again");
    }
    return origins;
  }

  private static void checkCount(String name, int prefixes) throws BadInputException {
    if (prefixes > MOST_PREFIXES) {
      throw new BadInputException(
          name, "it has more than 4,000,000 prefixes", "give one with AS numbers alone");
    }
  }
}
