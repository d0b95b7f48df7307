package org.sepia.inputpeer.internal.daemon;

import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.net.internal.config.ConfigException;
import org.sepia.net.internal.config.PeerFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The peer's file as it stands, so that approvals and prefixes change without a restart. */
final class Watched implements Supplier<PeerSetup> {
  private static final Logger LOG = LoggerFactory.getLogger(Watched.class);

  private PeerSetup setup;
  private @Nullable String complaint;

  Watched(PeerSetup setup) {
    this.setup = setup;
  }

  /** While the file cannot be used, what it last said holds. */
  @Override
  public synchronized PeerSetup get() {
    try {
      setup = new PeerSetup(PeerFile.read(setup.file().path()));
      complaint = null;
    } catch (ConfigException e) {
      if (!Objects.equals(complaint, e.getMessage())) {
        LOG.warn("{} Until then its earlier settings hold.", e.getMessage());
      }
      complaint = e.getMessage();
    }
    return setup;
  }
}
