package org.sepia.protocol;

import java.util.List;

/**
 * What a job reveals, in plain words, for someone who must decide whether to take part.
 *
 * @param result a noun phrase that completes "The result is"
 * @param caveats sentences on what else can be inferred from it, also by an input peer that lies
 */
public record Disclosure(String result, List<String> caveats) {
  /** Copies the list. */
  public Disclosure {
    caveats = List.copyOf(caveats);
  }

  /** With each caveat as an argument. */
  public static Disclosure of(String result, String... caveats) {
    return new Disclosure(result, List.of(caveats));
  }
}
