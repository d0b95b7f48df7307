package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.text.Text;

/** An input peer as the author of what its outputs carry. */
record Publisher(String self, Editions editions) {
  /** Identifiers are promised to stay, so this and the parts of each name never change. */
  private static final UUID NAMESPACE = UUID.fromString("c1f4a0de-7b35-4c0e-9d52-6e8a3b17f2c9");

  String federation() {
    return editions.latest().name();
  }

  /** For people. */
  String title() {
    return self + " in the SEPIA federation " + federation();
  }

  /**
   * A UUID of version 5. Members differ in what they know of a key, and in STIX and MISP only its
   * author may revise an object, so each has its own.
   */
  @SuppressWarnings(
      "deprecation") // RFC 9562 prescribes SHA-1, and nothing here rests on its strength
  UUID id(String... parts) {
    ByteBuffer namespace =
        ByteBuffer.allocate(16)
            .putLong(NAMESPACE.getMostSignificantBits())
            .putLong(NAMESPACE.getLeastSignificantBits());
    String name = String.join("\0", Lists.asList(federation(), self, parts));
    ByteBuffer hash =
        ByteBuffer.wrap(
            Hashing.sha1()
                .newHasher()
                .putBytes(namespace.array())
                .putString(name, UTF_8)
                .hash()
                .asBytes());
    return new UUID(
        (hash.getLong() & ~0xf000L) | 0x5000L, (hash.getLong() & ~(1L << 62)) | Long.MIN_VALUE);
  }

  UUID id(Sighting sighting) {
    return id("key", sighting.job(), sighting.key());
  }

  /** The latest feature of a job, such as {@code src-ip}, if it has one. */
  Optional<String> feature(String job) {
    return editions.all().stream()
        .flatMap(edition -> edition.jobs().stream())
        .filter(terms -> terms.name().equals(job))
        .reduce((earlier, later) -> later)
        .map(terms -> terms.summary().get("feature"));
  }

  /** A sentence with no key in it, and nothing that this member alone knows. */
  static String describe(Sighting sighting) {
    return "Revealed by the job %s in %s%s."
        .formatted(
            sighting.job(),
            Text.count(sighting.windows(), "window"),
            sighting.peers() == null
                ? ""
                : ", reported by up to " + Text.count(sighting.peers(), "member"));
  }
}
