package org.sepia.results.internal.store;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;
import java.util.Map;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;

/** A marking of the Traffic Light Protocol, version 2.0: how far a result may be passed on. */
public enum Tlp {
  CLEAR,
  GREEN,
  AMBER,
  AMBER_STRICT,
  RED;

  /** Of a job with these {@link JobTerms#terms}. Format 1 has no such term. */
  public static Tlp of(Map<String, String> terms) {
    String word = terms.getOrDefault(Term.TLP.name(), Term.TLP.federationDefaultText());
    return valueOf(Ascii.toUpperCase(word).replace('-', '_'));
  }

  /** As the standard writes it, such as {@code TLP:AMBER+STRICT}. */
  @JsonValue
  public String label() {
    return "TLP:" + name().replace('_', '+');
  }
}
