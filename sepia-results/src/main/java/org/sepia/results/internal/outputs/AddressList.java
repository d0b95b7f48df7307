package org.sepia.results.internal.outputs;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.sepia.protocol.Key;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.sightings.TypedKey;

/** An address or a prefix on each line and nothing else, for a firewall. */
record AddressList(Path path) implements KeyListFormat {
  @Override
  public Optional<String> entry(Sighting sighting, TypedKey key) {
    return Optional.of(key.value()).filter(address -> key.kind() == TypedKey.Kind.ADDRESS);
  }

  @Override
  public void write(List<Listed> keys, Publisher publisher, Instant now) {
    KeyListFormat.replace(
        path,
        keys.stream()
            .map(key -> Key.parse(key.name()))
            .sorted()
            .map(key -> key + "\n")
            .collect(Collectors.joining()));
  }
}
