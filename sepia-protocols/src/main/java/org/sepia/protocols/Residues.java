package org.sepia.protocols;

import com.google.common.collect.Iterators;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/**
 * A number too large for one field, as its residues modulo several primes. Together they say what
 * the number is and nothing more, by the Chinese remainder theorem.
 *
 * <p>It is the privacy peers who move the secrets into the other fields. Were input peers to share
 * in each, one that shared different values in different fields could learn about the others'.
 */
final class Residues {
  private Residues() {}

  /** Opens a polynomial of x with a single value, which is at most {@code bound}. */
  static long[] open(SecretVector x, BigInteger bound, UnaryOperator<SecretVector> polynomial) {
    return Longs.concat(
        each(x, bound, residues -> polynomial.apply(residues).open()).toArray(long[][]::new));
  }

  /** What a function makes of x in each of enough fields for the bound, side by side. */
  private static <T> List<T> each(
      SecretVector x, BigInteger bound, Function<SecretVector, T> function) {
    List<Supplier<T>> results = new ArrayList<>();
    BigInteger product = BigInteger.ONE;
    for (Iterator<Field> fields = fields(x.field()); product.compareTo(bound) <= 0; ) {
      Field field = fields.next();
      results.add(
          () ->
              function.apply(field.equals(x.field()) ? x.wrapping() : x.wrapping().convert(field)));
      product = product.multiply(BigInteger.valueOf(field.modulus()));
    }
    return x.engine().together(results);
  }

  /**
   * A polynomial of x as words, without opening it. Garner's algorithm gives its digits in the
   * mixed radix of the primes. Where there are several, each is so near a power of two that the
   * digits side by side exceed the number by less than 2^-45 of it.
   */
  static SecretWords words(
      SecretVector x, BigInteger bound, UnaryOperator<SecretVector> polynomial) {
    List<SecretWords> digits = new ArrayList<>();
    for (List<SecretVector> rest = each(x, bound, polynomial); !rest.isEmpty(); ) {
      SecretVector digit = rest.get(0);
      digits.add(digit.toWords(digit.field().bits()));
      List<Supplier<SecretVector>> quotients = new ArrayList<>();
      for (SecretVector residue : rest.subList(1, rest.size())) {
        long inverse =
            BigInteger.valueOf(digit.field().modulus())
                .modInverse(BigInteger.valueOf(residue.field().modulus()))
                .longValue();
        quotients.add(() -> residue.minus(digit.convert(residue.field())).times(inverse));
      }
      rest = x.engine().together(quotients);
    }
    return digits.stream().reduce(SecretWords::join).orElseThrow().bits(0, bound.bitLength() + 1);
  }

  /** The number with these residues, the first of them in this field. */
  static BigInteger combine(Field first, long[] residues) {
    BigInteger number = BigInteger.ZERO;
    BigInteger product = BigInteger.ONE;
    Iterator<Field> fields = fields(first);
    for (long residue : residues) {
      BigInteger p = BigInteger.valueOf(fields.next().modulus());
      BigInteger digit =
          BigInteger.valueOf(residue).subtract(number).multiply(product.modInverse(p)).mod(p);
      number = number.add(digit.multiply(product));
      product = product.multiply(p);
    }
    return number;
  }

  /** The first field, and then the other primes below 2^62, largest first. */
  private static Iterator<Field> fields(Field first) {
    Stream<Field> others =
        LongStream.iterate((1L << 62) - 1, n -> n - 2)
            .filter(n -> n != first.modulus() && LongMath.isPrime(n))
            .mapToObj(Field::of);
    return Iterators.concat(List.of(first).iterator(), others.iterator());
  }
}
