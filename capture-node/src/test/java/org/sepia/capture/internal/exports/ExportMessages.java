package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.packet.Bytes;

/** Export datagrams made by hand, all sent at {@link #NOW} by a device up for one second. */
public final class ExportMessages {
  public static final long NOW = 1_700_000_000_000L;

  private ExportMessages() {}

  /**
   * Each record is 2 packets and 100 bytes to TCP port 443, and began before the uptime wrapped.
   */
  public static Bytes netflow5(long sequence, int sampling, int records) {
    Bytes datagram =
        new Bytes().put(2, 5, records).put(4, 1000, NOW / 1000, 0, sequence).put(2, 0, sampling);
    for (int i = 0; i < records; i++) {
      datagram
          .put(4, 0xc0000201L, 0xc6336401L, 0, 0, 2, 100, -4000, 500)
          .put(2, 50_000, 443)
          .put(1, 0, 0, 6, 0)
          .put(8, 0);
    }
    return datagram;
  }

  static Bytes netflow9(long domain, Bytes... sets) {
    return new Bytes().put(2, 9, 0).put(4, 1000, NOW / 1000, 0, domain).add(sets);
  }

  static Bytes ipfix(long domain, Bytes... sets) {
    Bytes body = new Bytes().add(sets);
    return new Bytes().put(2, 10, 16 + body.size()).put(4, NOW / 1000, 0, domain).add(body);
  }

  static Bytes set(int id, Bytes body) {
    return new Bytes().put(2, id, 4 + body.size()).add(body);
  }

  /** A set of 16-bit words, as templates are. */
  static Bytes words(int id, long... words) {
    return set(id, new Bytes().put(2, words));
  }

  /** An IPFIX template and one record of it, from pairs of element and value. */
  static Bytes record(boolean options, long... pairs) {
    Bytes template = new Bytes().put(2, 300, pairs.length / 2).put(options ? 2 : 0, 1);
    Bytes values = new Bytes();
    for (int i = 0; i < pairs.length; i += 2) {
      template.put(2, pairs[i], 8);
      values.put(8, pairs[i + 1]);
    }
    return set(options ? 3 : 2, template).add(set(300, values));
  }

  /** One flow sample at a rate of 512, seen by the given interface on its way from 1 to 2. */
  static Bytes sflow(int source, int drops, Bytes... records) {
    Bytes sample = new Bytes().put(4, 0, source, 512, 0, drops, 1, 2, records.length).add(records);
    return new Bytes().put(4, 5, 1, 0xc0000201L, 0, 0, 0, 1).add(tagged(1, sample));
  }

  static Bytes tagged(int format, Bytes body) {
    return new Bytes().put(4, format, body.size()).add(body).put(-body.size() & 3, 0);
  }
}
