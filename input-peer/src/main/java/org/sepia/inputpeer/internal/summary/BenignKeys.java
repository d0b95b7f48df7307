package org.sepia.inputpeer.internal.summary;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.DiscreteDomain;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.AddressRange;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** The keys that a job's terms say no member submits. */
public final class BenignKeys {
  private final RangeSet<BigInteger> addresses = TreeRangeSet.create();
  private final Set<Key> others = new HashSet<>();

  /**
   * An address, a prefix or a range covers the keys within it, with or without a port. Any other
   * entry covers the key that it spells.
   *
   * @throws IllegalArgumentException if an entry is no key, or has a prefix's form and is none
   */
  public BenignKeys(List<String> entries) {
    for (String entry : entries) {
      String text = Indicator.of(entry).text();
      Key key = Key.parse(text);
      AddressRange range = AddressRange.tryParse(text);
      Optional<Range<BigInteger>> within =
          range != null ? Optional.of(range.range()) : Prefix.tryParse(text).map(Prefix::range);
      if (within.isPresent()) {
        addresses.add(within.get().canonical(DiscreteDomain.bigIntegers()));
      } else {
        checkArgument(
            key.kind() != Key.Kind.TEXT
                || !text.matches("([0-9]+(\\.[0-9]+){2,4}|\\p{XDigit}*:[\\p{XDigit}:]*)(/[0-9]+)?"),
            "The benign key %s is no address or prefix; correct it.",
            BadInputException.quote(entry));
        others.add(key);
        others.add(Key.parse(entry));
      }
    }
  }

  public boolean covers(Key key) {
    return others.contains(key)
        || (!addresses.isEmpty()
            && NeverShare.addressesOf(key).filter(addresses::encloses).isPresent());
  }

  /** A table without them. */
  public Input removeFrom(Input input) {
    return addresses.isEmpty() && others.isEmpty()
        ? input
        : Input.events(Maps.filterKeys(input.events(), key -> !covers(key)));
  }
}
