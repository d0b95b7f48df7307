package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class PluginTest {
  @TempDir Path folder;

  public static class Scaled implements Protocol<Scaled.Total> {
    static final Option FACTOR = Option.number("factor", "Scales by 100%.", 1, 0, 9).inLocalRun(2);

    record Total(long grandTotal) {}

    @Override
    public String name() {
      return "scaled";
    }

    @Override
    public String description() {
      return "Adds 100% of the values.";
    }

    @Override
    public List<Option> options() {
      return List.of(FACTOR);
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(Field.holding(1 << 20), job.bounds().length(), job.bounds().max()));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      return inputs.sum(0).sum().times(job.get(FACTOR)).open();
    }

    @Override
    public Total read(Job job, List<String> inputPeers, long[] opened) {
      return new Total(opened[0]);
    }
  }

  public static final class SecondSum extends Scaled {
    @Override
    public String name() {
      return "sum";
    }
  }

  public static final class TakenOption extends Scaled {
    @Override
    public List<Option> options() {
      return List.of(Option.number("threshold", "Clashes.", 1, 0, 9));
    }
  }

  /** The same protocol in a later release of its plug-in. */
  public static final class Extended extends Scaled {
    static final Option SHARE = Option.decimal("share", "A part.", 1, 0, 1).sinceFormat(2, "1");
    static final Option ROUND =
        Option.word("round", "Up or down.", "up", "down").sinceFormat(2, "down");

    @Override
    public List<Option> options() {
      return List.of(FACTOR, SHARE, ROUND);
    }

    @Override
    public Total read(Job job, List<String> inputPeers, long[] opened) {
      double part = opened[0] * job.getDecimal(SHARE);
      return new Total(
          (long) (job.getText(ROUND).equals("up") ? Math.ceil(part) : Math.floor(part)));
    }
  }

  /** As a later release would add one. */
  public static final class Newer extends Scaled {
    @Override
    public int firstFormat() {
      return 2;
    }

    @Override
    public Total read(Job job, List<String> inputPeers, long[] opened) {
      return new Total(-1);
    }
  }

  public static final class Undescribed extends Scaled {
    @Override
    public String description() {
      throw new IllegalStateException("no words");
    }
  }

  public static final class Crashing extends Scaled {
    @Override
    public long[] compute(Job job, Inputs inputs) {
      throw new IllegalStateException("no luck");
    }
  }

  public static final class OfEvents extends Scaled {
    @Override
    public Set<Input.Kind> accepts() {
      return Set.of(Input.Kind.EVENTS);
    }
  }

  private Invocation with(String plugIn, String command) throws IOException {
    List<Path> inputs = files(folder, "1,2", "3,4");
    return with(plugIn, () -> sepia(command, inputs));
  }

  private Invocation with(String plugIn, Supplier<Invocation> command) throws IOException {
    return PlugIns.with(folder, plugIn, command);
  }

  @Test
  void aPlugInGetsACommandWithItsOptions() throws IOException {
    String name = Scaled.class.getName();
    assertThat(with(name, "run scaled --json").result()).isEqualTo(tree("{'grand_total': 20}"));
    assertThat(with(name, "run scaled --factor 3").text()).startsWith("grand total  30\n");
    assertThat(with(name, "run scaled --help").text())
        .contains("Adds 100% of", "Scales by 100% (default: 2).");
  }

  @Test
  void optionsMayBeDecimalsAndWords() throws IOException {
    String name = Extended.class.getName();
    assertThat(with(name, "run scaled --share .33 --json").result())
        .isEqualTo(tree("{'grand_total': 7}"));
    assertThat(with(name, "run scaled --share 0.33 --round down --json").result())
        .isEqualTo(tree("{'grand_total': 6}"));
    with(name, "run scaled --share 0,33").isRefused("share must be a number from 0 to 1");
    with(name, "run scaled --round left").isRefused("round must be up or down");

    FederationFolder setup = FederationFolder.in(folder);
    String add = "add --job x protocol=scaled length=2 max-value=9 ";
    with(name, () -> setup.federation(add + "share=half")).isRefused("a number without quotes");
    with(name, () -> setup.federation(add + "share=.50 round=down")).text();
    assertThat(with(name, () -> sepia("explain x -f", setup.file())).text())
        .containsPattern("options.round +down\\s+options.share +0.5\\n");
  }

  @Test
  void optionsOfFormat2LeaveFormat1Alone() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("next --format 1").text();
    String add = "add --job x protocol=scaled length=2 max-value=9";
    with(Extended.class.getName(), () -> setup.federation(add + " share=1"))
        .isRefused("share needs format 2");
    with(Newer.class.getName(), () -> setup.federation(add)).isRefused("scaled needs format 2");
    with(Scaled.class.getName(), () -> setup.federation(add)).text();
    Supplier<Invocation> check = () -> setup.federation("check --json");
    assertThat(with(Extended.class.getName(), check).json().get("digest"))
        .isEqualTo(with(Scaled.class.getName(), check).json().get("digest"));
  }

  @Test
  void aPlugInKeepsItsNameAgainstANewerProtocol() throws IOException {
    String both = Newer.class.getName() + "\n" + Scaled.class.getName();
    assertThat(with(both, "run scaled --json").result()).isEqualTo(tree("{'grand_total': 20}"));
    FederationFolder setup = FederationFolder.in(folder);
    with(both, () -> setup.federation("add --job x protocol=scaled length=2 max-value=9")).text();
    Supplier<Invocation> check = () -> setup.federation("check --json");
    assertThat(with(both, check).json().get("digest"))
        .isEqualTo(with(Scaled.class.getName(), check).json().get("digest"))
        .isNotEqualTo(with(Newer.class.getName(), check).json().get("digest"));
  }

  @Test
  void aPlugInsOptionTakesThePlaceOfANewerOneOfRun() {
    CommandSpec run = CommandSpec.create();
    run.addOption(OptionSpec.builder("--factor").type(String.class).build());
    ProtocolOptions options = new ProtocolOptions(new Scaled());
    options.describe(run);
    new CommandLine(run).parseArgs("--factor", "5");
    assertThat(options.apply(Job.of(2, Bounds.vector(1, 1))).get(Scaled.FACTOR)).isEqualTo(5);
  }

  @Test
  void aPlugInOfEventsIsToldToOverrideShare() throws IOException {
    assertThat(with(OfEvents.class.getName(), "run scaled").err()).contains("must override share");
  }

  @Test
  void aTakenNameNamesBothClasses() throws IOException {
    with(SecondSum.class.getName(), "run sum").isRefused("SecondSum", "org.sepia.protocols.Sum");
  }

  @Test
  void aTakenOptionCostsOnlyThatPlugInsCommand() throws IOException {
    with(TakenOption.class.getName(), "run scaled").isRefused("TakenOption", "--threshold");
    Invocation sum = with(TakenOption.class.getName(), "run sum --json");
    assertThat(sum.result()).isEqualTo(tree("{'values': [4, 6]}"));
    assertThat(sum.err()).isEmpty();
    with(Undescribed.class.getName(), "run scaled --factor 2").isRefused("Undescribed", "no words");
    assertThat(with(Undescribed.class.getName(), "run sum").status()).isZero();
  }

  @Test
  void aMissingClassIsNamedAndStopsNothingElse() throws IOException {
    Invocation run = with("org.example.Gone\n" + Scaled.class.getName(), "run scaled");
    assertThat(run.text()).startsWith("grand total  20");
    assertThat(run.err())
        .contains("warning", "org.example.Gone", "with its package", "SEPIA_PLUGINS");
    FederationFolder setup = FederationFolder.in(folder);
    with("org.example.Gone", () -> setup.federation("check")).text();
    with("org.example.Gone", () -> setup.federation("add --job x protocol=gone"))
        .isRefused("org.example.Gone");
    assertThat(with("org.example.Gone", "inspect").status()).isZero();
  }

  @Test
  void aFailedComputationExitsWithOneAndNamesAPeer() throws IOException {
    Invocation run = with(Crashing.class.getName(), "run scaled --json");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).hasLineCount(1).contains("privacy-peer-");
  }

  @Test
  void aFederationTakesAPlugInsOptionsAndSaysThatItMayOpenAnything() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    String name = Scaled.class.getName();
    with(name, () -> setup.federation("add --job x protocol=scaled length=2 max-value=9 factor=3"))
        .text();
    Invocation explained = with(name, () -> sepia("explain x --json -f", setup.file()));
    assertThat(explained.json().at("/terms/options.factor").asText()).isEqualTo("3");
    assertThat(explained.text()).contains("Adds 100% of the values.", "it could open every input");
    setup.federation("check").isRefused("no protocol or installed plug-in is named 'scaled'");
  }
}
