package org.sepia.results.internal.outputs;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.files.internal.Unicode;

/**
 * The operator's headers. They hold secrets, so they are read for each request and never quoted.
 */
record WebhookHeaders(@Nullable Path tokenFile, @Nullable Path headersFile) {
  /** Sets them in place of any of the same name, or says what is wrong. */
  Optional<String> addTo(HttpRequest.Builder request) {
    if (tokenFile != null) {
      try {
        request.header("Authorization", "Bearer " + read(tokenFile).strip());
      } catch (IOException | IllegalArgumentException e) { // whose message would quote the token
        return Optional.of(tokenFile + " cannot be read, or is not one line of text.");
      }
    }
    try {
      return headersFile == null
          ? Optional.empty()
          : add(read(headersFile).lines().toList(), request);
    } catch (IOException | IllegalArgumentException e) {
      return Optional.of(headersFile + " cannot be read.");
    }
  }

  private Optional<String> add(List<String> lines, HttpRequest.Builder request) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (tokenFile != null) {
      names.add("Authorization");
    }
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String place = headersFile + ", line " + (i + 1);
      int colon = line.indexOf(':');
      String name = line.substring(0, Math.max(colon, 0)).strip();
      if (!names.add(name)) {
        return Optional.of(place + " sets a header that an earlier line or token-file sets.");
      }
      try {
        request.setHeader(name, line.substring(colon + 1).strip());
      } catch (IllegalArgumentException e) {
        return Optional.of(
            place + " is not 'Name: value', or is a header such as Host that cannot be set.");
      }
    }
    return Optional.empty();
  }

  private static String read(Path file) throws IOException {
    return Unicode.decode(Files.readAllBytes(file));
  }
}
