package org.sepia.inputpeer.internal.daemon;

import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.BudgetLimit;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The approvals in the peer's file as it stands, so that they change without a restart. */
final class Approvals implements Decisions {
  private static final Logger LOG = LoggerFactory.getLogger(Approvals.class);

  private PeerFile file;
  private @Nullable String complaint;

  Approvals(PeerFile file) {
    this.file = file;
  }

  /**
   * While the file cannot be read, these are the last known. Nothing is shared on their strength,
   * since a feed reads the file too; but a window is not given up because an editor was saving.
   */
  @Override
  public Map<String, String> get() {
    try {
      file = PeerFile.read(file.path());
      complaint = null;
    } catch (ConfigException e) {
      if (!Objects.equals(complaint, e.getMessage())) {
        LOG.warn("{} Until then nothing is shared.", e.getMessage());
      }
      complaint = e.getMessage();
    }
    return file.decisions();
  }

  @Override
  public Set<String> distrusted() {
    var unused = get();
    return file.distrusted();
  }

  /** As of the last {@link #get}. */
  BudgetLimit budget() {
    return file.budget();
  }
}
