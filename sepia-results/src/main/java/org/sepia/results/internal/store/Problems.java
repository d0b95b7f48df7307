package org.sepia.results.internal.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong just now, by topic. Each sentence is logged once, so it holds nothing private. */
public final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private final Map<String, String> sentences = new TreeMap<>();

  public void raise(String topic, String sentence) {
    String safe = BadInputException.escape(sentence);
    if (!safe.equals(sentences.put(topic, safe))) {
      LOG.warn("{}", safe);
    }
  }

  public void clear(String topic) {
    sentences.remove(topic);
  }

  /** Uses the disk, and says whether that worked. A failure stands until the topic next works. */
  @CanIgnoreReturnValue
  public boolean attempt(String topic, Runnable step) {
    try {
      step.run();
      clear(topic);
      return true;
    } catch (UncheckedIOException e) {
      raise(topic, String.valueOf(e.getMessage()));
      return false;
    }
  }

  public List<String> all() {
    return sentences.values().stream().distinct().toList();
  }
}
