package org.sepia.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The rules between modules. Each comes with code that breaks it, to show that it can fail. */
class ArchitectureTest {
  private static final JavaClasses SEPIA =
      read(
          importer ->
              importer
                  .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                  .importPackages("org.sepia"));

  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();

  /** One for all offenders, since opening the class path takes longer than compiling them. */
  private static final StandardJavaFileManager JARS =
      JAVAC.getStandardFileManager(null, null, null);

  private static final String[] CORE_API = {"org.sepia.mpc", "org.sepia.protocol"};
  private static final String[] CORE =
      join(CORE_API, new String[] {"org.sepia.testing", "org.sepia.internal.."});
  private static final String[] PROTOCOLS = {"org.sepia.protocols.."};
  private static final String[] FILES = {"org.sepia.files.."};
  private static final String[] FEDERATION = {"org.sepia.federation.."};
  private static final String[] RESULTS = {"org.sepia.results.."};
  private static final String[] NET = {"org.sepia.net.."};
  private static final String[] DAEMON = {"org.sepia.daemon.."};
  private static final String[] CAPTURE = {"org.sepia.capture.."};
  private static final String[] INPUT_PEER = {"org.sepia.inputpeer.."};
  private static final String[] PRIVACY_PEER = {"org.sepia.privacypeer.."};
  private static final String[] LOCAL = {"org.sepia.local.."};
  private static final String[] NEAR_SECRETS =
      join(CORE, PROTOCOLS, FILES, FEDERATION, NET, DAEMON, RESULTS, INPUT_PEER, PRIVACY_PEER);

  /** Each offender is a source file after its {@code package org.sepia.}. */
  record Rule(String name, ArchRule rule, List<String> offenders) {
    Rule(String name, ArchRule rule, String... offenders) {
      this(name, rule, List.of(offenders));
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Rule> rules() {
    return Stream.of(
        new Rule(
            "core uses no other module",
            usesOnly(CORE),
            "mpc; class A { org.sepia.protocols.Sum x; }"),
        new Rule(
            "protocols use only core's public API",
            usesOnly(PROTOCOLS, CORE_API),
            "protocols; class A { org.sepia.internal.window.Layout x; }"),
        new Rule(
            "files use no other module",
            usesOnly(FILES),
            "files; class A { org.sepia.mpc.Field x; }"),
        new Rule(
            "only files tell encodings apart, and rename in one step",
            noClasses()
                .that()
                .resideOutsideOfPackages(FILES)
                .should()
                .accessField(StandardCopyOption.class, "ATOMIC_MOVE")
                .orShould()
                .accessField(StandardCharsets.class, "UTF_16LE"),
            "net; class A { Object x = java.nio.file.StandardCopyOption.ATOMIC_MOVE; }"),
        new Rule(
            "a federation's terms need no network",
            usesOnly(FEDERATION, FILES, CORE),
            "federation; class A { org.sepia.net.internal.link.Link x; }"),
        new Rule(
            "results know neither peer",
            usesOnly(RESULTS, FILES, CORE, FEDERATION, DAEMON, CAPTURE),
            "results; class A { org.sepia.inputpeer.InputPeer x; }"),
        new Rule(
            "net uses only core and the federation",
            usesOnly(NET, CORE, FEDERATION),
            "net; class A { org.sepia.inputpeer.InputPeer x; }"),
        new Rule(
            "what the daemons share knows neither of them",
            usesOnly(DAEMON, FILES, CORE, FEDERATION, NET),
            "daemon; class A { org.sepia.inputpeer.InputPeer x; }"),
        new Rule(
            "capture knows no MPC",
            usesOnly(CAPTURE, FILES),
            "capture; class A { org.sepia.mpc.Field x; }"),
        new Rule(
            "an input peer uses core, net, daemon and capture",
            usesOnly(INPUT_PEER, FILES, CORE, FEDERATION, NET, DAEMON, CAPTURE, RESULTS),
            "inputpeer; class A { org.sepia.protocols.Sum x; }"),
        new Rule(
            "a privacy peer links no traffic parser and no input peer",
            usesOnly(PRIVACY_PEER, FILES, CORE, FEDERATION, NET, DAEMON),
            "privacypeer; class A { org.sepia.capture.internal.source.Source x; }"),
        new Rule(
            "a local federation uses the peers and what they use",
            usesOnly(
                LOCAL,
                FILES,
                PROTOCOLS,
                CORE,
                FEDERATION,
                NET,
                DAEMON,
                CAPTURE,
                RESULTS,
                INPUT_PEER,
                PRIVACY_PEER),
            "local; class A { org.sepia.testsupport.Samples x; }"),
        new Rule(
            "of a local federation, only the demo knows a protocol",
            noClasses()
                .that()
                .resideInAnyPackage(LOCAL)
                .and()
                .resideOutsideOfPackage("..demo")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(PROTOCOLS),
            "local; class A { org.sepia.protocols.Sum x; }"),
        new Rule(
            "the commands know no protocol",
            noClasses()
                .that()
                .resideInAPackage("org.sepia.cli..")
                .and()
                .resideOutsideOfPackage("..demo..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(PROTOCOLS),
            "cli; class A { org.sepia.protocols.Sum x; }"),
        new Rule(
            "core opens no sockets",
            avoids(
                join(CORE, PROTOCOLS),
                "(javax?\\.net|java\\.nio\\.channels|io\\.netty)\\.(?!Inet[46]?Address$).*"),
            "internal; class A { java.net.Socket x; }"),
        new Rule(
            "core opens no files",
            avoids(
                join(CORE, PROTOCOLS), "java\\.nio\\.file\\..*|java\\.io\\.(RandomAccess)?File.*"),
            "internal; class A { java.nio.file.Path x; }"),
        new Rule(
            "no predictable generator is near a secret",
            avoids(NEAR_SECRETS, "java\\.util\\.(.*Random|random\\..*)"),
            "net; class A { long x = java.util.concurrent.ThreadLocalRandom.current().nextLong(); }"),
        new Rule(
            "nothing near a secret uses such a generator behind the scenes",
            noClasses()
                .that()
                .resideInAnyPackage(NEAR_SECRETS)
                .should()
                .callMethod(Math.class, "random")
                .orShould()
                .callMethod(StrictMath.class, "random")
                .orShould()
                .callMethod(Collections.class, "shuffle", List.class),
            "protocols; class A { double x = Math.random(); }"),
        new Rule(
            "no peer uses Java serialization",
            avoids(
                NEAR_SECRETS,
                "java\\.io\\.Object(In|Out)put.*|io\\.netty\\.handler\\.codec\\.serialization\\..*"),
            "privacypeer; class A { java.io.ObjectInputStream x; }"),
        new Rule(
            "packages form no cycle",
            slices().matching("org.sepia.(**)").should().beFreeOfCycles(),
            "a; public class A { org.sepia.b.B x; }",
            "b; public class B { org.sepia.a.A x; }"),
        new Rule(
            "packages are named for what they do",
            noClasses()
                .should()
                .resideInAnyPackage("..util..", "..utils..", "..common..", "..impl.."),
            "net.util; class A {}"),
        new Rule(
            "classes are named for what they do",
            noClasses().should().haveNameMatching(".*(Manager|Helper|Utils?|Impl)"),
            "net; class LinkHelper {}"));
  }

  /** The rules look only at the names of what a class uses, so that need not be read too. */
  private static JavaClasses read(Function<ClassFileImporter, JavaClasses> classes) {
    return ArchConfiguration.withThreadLocalScope(
        configuration -> {
          configuration.setResolveMissingDependenciesFromClassPath(false);
          return classes.apply(new ClassFileImporter());
        });
  }

  private static ArchRule usesOnly(String[] module, String[]... others) {
    return noClasses()
        .that(resideInAnyPackage(module))
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.sepia..")
                .and(resideOutsideOfPackages(join(module, join(others)))));
  }

  private static ArchRule avoids(String[] packages, String classNames) {
    return noClasses()
        .that(resideInAnyPackage(packages))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(classNames);
  }

  private static String[] join(String[]... lists) {
    return Arrays.stream(lists).flatMap(Arrays::stream).toArray(String[]::new);
  }

  @ParameterizedTest
  @MethodSource("rules")
  void theProjectKeepsTheRule(Rule rule) {
    rule.rule().check(SEPIA);
  }

  @ParameterizedTest
  @MethodSource("rules")
  void theRuleCatchesItsOffender(Rule rule, @TempDir Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String source : rule.offenders()) {
      Path file = folder.resolve(source.replaceAll(".*class (\\w+).*", "$1.java"));
      files.add(Files.writeString(file, "package org.sepia." + source));
    }
    List<String> options = List.of("-proc:none", "-d", folder.toString());
    assertThat(
            JAVAC
                .getTask(null, JARS, null, options, null, JARS.getJavaFileObjectsFromPaths(files))
                .call())
        .isTrue();
    assertThat(rule.rule().evaluate(read(importer -> importer.importPath(folder))).hasViolation())
        .isTrue();
  }
}
