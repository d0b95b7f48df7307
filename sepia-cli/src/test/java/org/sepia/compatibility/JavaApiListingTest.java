package org.sepia.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Protocol;
import org.sepia.testsupport.Listing;

/** The public types outside the packages named {@code internal}. */
class JavaApiListingTest {
  private static final Set<String> PACKAGES =
      Set.of(
          "org.sepia.mpc",
          "org.sepia.protocol",
          "org.sepia.protocols",
          "org.sepia.testing",
          "org.sepia.inputpeer",
          "org.sepia.privacypeer");

  private static final Pattern INTERNAL =
      Pattern.compile("/org/sepia/((\\w+/)*internal|testsupport|testfederation)/");
  private static final Pattern TYPE_NAME = Pattern.compile("([a-z]\\w*\\.)+[A-Z][\\w.]*\\w");

  private static final List<Class<?>> TYPES =
      new ClassFileImporter()
              .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
              .withImportOption(file -> !INTERNAL.matcher(file.asURI().toString()).find())
              .importPackages("org.sepia")
              .stream()
              .<Class<?>>map(JavaClass::reflect)
              .filter(JavaApi::isVisible)
              .toList();

  private static List<String> lines() throws IllegalAccessException {
    List<String> lines = new ArrayList<>(List.of(JavaApi.duties(Protocol.class)));
    for (Class<?> type : TYPES) {
      lines.addAll(JavaApi.of(type));
    }
    return lines;
  }

  @Test
  void theApiIsAsListed() throws Exception {
    Listing.named("java-api.txt").check(lines());
  }

  @Test
  void noOtherPackageHasAPublicType() {
    assertThat(TYPES)
        .filteredOn(type -> !PACKAGES.contains(type.getPackageName()))
        .as("public types that belong under internal")
        .isEmpty();
  }

  @Test
  void theApiMentionsOnlyItselfAndTheJdk() throws Exception {
    Set<String> known = new TreeSet<>();
    TYPES.forEach(type -> known.add(type.getCanonicalName()));
    assertThat(lines())
        .filteredOn(
            line ->
                TYPE_NAME
                    .matcher(line)
                    .results()
                    .map(MatchResult::group)
                    .anyMatch(name -> !name.startsWith("java.") && !known.contains(name)))
        .as("signatures with an internal or hidden type, or a library's")
        .isEmpty();
  }
}
