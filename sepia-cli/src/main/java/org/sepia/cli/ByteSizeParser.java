package org.sepia.cli;

import com.google.common.base.Ascii;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a number of bytes such as 500, 1.5GB or 64MiB. */
final class ByteSizeParser implements ITypeConverter<Long> {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([kmgtp])(i)?)?B?");

  @Override
  public Long convert(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgtp".indexOf(Ascii.toLowerCase(size.group(2))) + 1;
      BigInteger bytes =
          BigDecimal.valueOf(size.group(3) == null ? 1000 : 1024)
              .pow(power)
              .multiply(new BigDecimal(size.group(1)))
              .toBigInteger();
      if (bytes.signum() > 0 && bytes.bitLength() <= 60) {
        return bytes.longValue();
      }
    }
    throw new TypeConversionException(
        "write a size from 1 byte to 1000PB, like 100MB, 1.5TB or 64KiB");
  }
}
