package org.sepia.federation.internal.config;

import com.google.common.base.CharMatcher;

/** A file that the operator wrote or received cannot be used. The message is ready to print. */
public final class ConfigException extends IllegalArgumentException {
  /** Builds the message {@code "where: cause; remedy."}, without control characters. */
  public ConfigException(String where, String cause, String remedy) {
    super(
        CharMatcher.javaIsoControl()
            .replaceFrom(
                where + ": " + cause + "; " + remedy + (remedy.endsWith("?") ? "" : "."), '?'));
  }

  /** Passes on a refusal that names its place already. */
  public ConfigException(Exception refusal) {
    super(refusal.getMessage(), refusal);
  }

  /** Gives a place to a refusal that is worded already. */
  ConfigException(String where, Exception refusal) {
    super(
        CharMatcher.javaIsoControl().replaceFrom(where + ": " + refusal.getMessage(), '?'),
        refusal);
  }
}
