package org.sepia.results.internal.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.DamagedJournalException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong just now, by topic. Each sentence is logged once, so it holds nothing private. */
public final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private final Map<String, String> sentences = new TreeMap<>();

  public void raise(String topic, String sentence) {
    String safe = BadInputException.escape(sentence);
    if (!sentences.containsValue(safe)) {
      LOG.warn("{}", safe);
    }
    sentences.put(topic, safe);
  }

  public void clear(String topic) {
    sentences.remove(topic);
  }

  /**
   * Uses the disk, and says whether that worked. The first failure stands until the topic next
   * works, as each try may name another file. A corrupt journal is thrown on.
   */
  @CanIgnoreReturnValue
  public boolean attempt(String topic, Runnable step) {
    try {
      step.run();
      clear(topic);
      return true;
    } catch (DamagedJournalException e) {
      throw e;
    } catch (UncheckedIOException e) {
      if (!sentences.containsKey(topic)) {
        raise(topic, String.valueOf(e.getMessage()));
      }
      return false;
    }
  }

  public List<String> all() {
    return sentences.values().stream().distinct().toList();
  }
}
