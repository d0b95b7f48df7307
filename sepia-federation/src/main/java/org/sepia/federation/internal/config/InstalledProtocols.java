package org.sepia.federation.internal.config;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.sepia.protocol.Protocol;

/** The built-in protocols and the plug-ins on the class path. */
public final class InstalledProtocols {
  private InstalledProtocols() {}

  /**
   * Of two with one name, only the one of the earlier format, so that a plug-in keeps its name when
   * a release adds a protocol. Two of the same format are both listed, for the caller to refuse.
   *
   * @throws ServiceConfigurationError if a plug-in cannot be loaded
   */
  public static List<Protocol<?>> load() {
    List<Protocol<?>> all = new ArrayList<>();
    ServiceLoader.load(Protocol.class).forEach(all::add);
    return all.stream().filter(one -> all.stream().noneMatch(other -> hides(other, one))).toList();
  }

  private static boolean hides(Protocol<?> older, Protocol<?> newer) {
    return older.firstFormat() < newer.firstFormat() && older.name().equals(newer.name());
  }
}
