package org.sepia.capture.internal.indicator;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.net.InternetDomainName;
import com.ibm.icu.text.IDNA;
import com.ibm.icu.util.ICUException;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names in the DNS, as browsers send them: by UTS 46, in which ß is a letter of its own. */
final class DomainNames {
  private static final int LONGEST = 253;

  /** Underscores and leading hyphens are no host names, but they are in the DNS and in lists. */
  private static final Pattern NAME =
      Pattern.compile("(?:\\*?\\.)?[a-z0-9_-]{1,63}+(?:\\.[a-z0-9_-]{1,63}+)*+");

  private static final Pattern ENDING = Pattern.compile("[a-z]{2,}|xn--[a-z0-9-]*[a-z0-9]");

  /** Reserved or in common private use, and not in the Public Suffix List. */
  private static final Set<String> UNDELEGATED =
      Set.of(
          "example test invalid localhost local localdomain internal intranet lan home corp alt onion i2p bit"
              .split(" "));

  private static final Set<IDNA.Error> TOLERATED =
      EnumSet.of(IDNA.Error.LEADING_HYPHEN, IDNA.Error.TRAILING_HYPHEN, IDNA.Error.HYPHEN_3_4);

  /** Its tables are loaded for the first name that is not ASCII. */
  private static final class International {
    static final IDNA UTS_46 = IDNA.getUTS46Instance(IDNA.NONTRANSITIONAL_TO_ASCII);
  }

  private DomainNames() {}

  /** In lower-case ASCII without the root's dot, or null if it cannot be a name. */
  static @Nullable String spell(String text) {
    String name = Ascii.toLowerCase(text);
    if (!CharMatcher.ascii().matchesAllOf(text)) {
      IDNA.Info info = new IDNA.Info();
      try {
        name = International.UTS_46.nameToASCII(text, new StringBuilder(), info).toString();
      } catch (ICUException tooLong) {
        return null;
      }
      if (!TOLERATED.containsAll(info.getErrors())) {
        return null;
      }
    }
    name = name.endsWith(".") ? name.substring(0, name.length() - 1) : name;
    return name.length() <= LONGEST && NAME.matcher(name).matches() ? name : null;
  }

  /** Tells a domain from {@code Setup.exe} and {@code Trojan.Agent}, whose case may matter. */
  static boolean hasKnownEnding(String name) {
    int dot = name.lastIndexOf('.');
    String last = name.substring(dot + 1);
    // Some countries have rules only for the level below, such as co.za.
    return dot > 0
        && (UNDELEGATED.contains(last)
            || (ENDING.matcher(last).matches()
                && InternetDomainName.from("co." + last).hasPublicSuffix()));
  }
}
