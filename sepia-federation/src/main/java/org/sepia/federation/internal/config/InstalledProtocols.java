package org.sepia.federation.internal.config;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import org.sepia.protocol.Protocol;

/**
 * The built-in protocols and the plug-ins on the class path.
 *
 * @param protocols of two with one name, only the one of the earlier format, so that a plug-in
 *     keeps its name when a release adds a protocol. Two of the same format are both listed, for
 *     the caller to refuse.
 * @param faults what went wrong with each plug-in that cannot be loaded or has no name
 */
public record InstalledProtocols(List<Protocol<?>> protocols, List<String> faults) {
  /** The loader moves on after an error in one plug-in, but repeats one in the class path. */
  private static final int MOST_ERRORS = 1000;

  private record Found(Protocol<?> protocol, String name, int firstFormat) {
    boolean hides(Found newer) {
      return firstFormat < newer.firstFormat && name.equals(newer.name);
    }
  }

  public static InstalledProtocols load() {
    List<Found> all = new ArrayList<>();
    Set<String> faults = new LinkedHashSet<>();
    Iterator<?> providers = ServiceLoader.load(Protocol.class).iterator();
    int errors = 0;
    for (boolean more = true; more; ) {
      try {
        more = providers.hasNext();
        if (more) {
          describe((Protocol<?>) providers.next(), all, faults);
        }
      } catch (ServiceConfigurationError | LinkageError e) {
        faults.add(e.getMessage() + (e.getCause() == null ? "" : ": " + e.getCause()));
        more = ++errors < MOST_ERRORS;
      }
    }
    return new InstalledProtocols(
        all.stream()
            .filter(one -> all.stream().noneMatch(other -> other.hides(one)))
            .<Protocol<?>>map(Found::protocol)
            .toList(),
        List.copyOf(faults));
  }

  private static void describe(Protocol<?> protocol, List<Found> all, Set<String> faults) {
    try {
      all.add(new Found(protocol, Objects.requireNonNull(protocol.name()), protocol.firstFormat()));
    } catch (RuntimeException e) {
      faults.add(protocol.getClass().getName() + " gives no name: " + e);
    }
  }
}
