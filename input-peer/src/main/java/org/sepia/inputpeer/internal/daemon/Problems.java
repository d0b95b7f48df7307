package org.sepia.inputpeer.internal.daemon;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.sepia.capture.internal.BadInputException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong just now, by topic. Each sentence is logged once, so it holds nothing private. */
final class Problems {
  private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

  private final Map<String, String> sentences = new TreeMap<>();

  void raise(String topic, String sentence) {
    String safe = BadInputException.escape(sentence);
    if (!safe.equals(sentences.put(topic, safe))) {
      LOG.warn("{}", safe);
    }
  }

  void clear(String topic) {
    sentences.remove(topic);
  }

  /** Uses the disk, and says whether that worked. A failure stands until the topic next works. */
  @CanIgnoreReturnValue
  boolean attempt(String topic, Runnable step) {
    try {
      step.run();
      clear(topic);
      return true;
    } catch (UncheckedIOException e) {
      raise(topic, String.valueOf(e.getMessage()));
      return false;
    }
  }

  List<String> all() {
    return sentences.values().stream().distinct().toList();
  }
}
