package org.sepia.cli;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.classify.LabelledFlows;
import org.sepia.capture.internal.classify.Model;
import org.sepia.capture.internal.classify.ModelFile;
import org.sepia.capture.internal.meter.PacketFlows;
import org.sepia.capture.internal.source.Source;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia classify}. */
@Command(
    name = "classify",
    description = "Train and evaluate the model behind the feature application.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {ClassifyCommand.TRAIN, ClassifyCommand.EVALUATE})
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ClassifyCommand {
  static final String TRAIN =
      "  sepia classify train --out apps.model web.pcap mail.pcap voip=calls/";
  static final String EVALUATE =
      "  sepia classify evaluate --model apps.model --all web=monday.pcap";

  private static final String CAPTURES =
      "A capture of one application, or a folder of them. The label is by default its name.";

  private record Report(
      String model,
      List<String> labels,
      long flows,
      long correct,
      long tooShort,
      List<LabelledFlows.Row> confusion) {}

  @ParentCommand Sepia sepia;

  @Command(
      name = "train",
      description = "Learn from labelled captures, and test on the flows held out.",
      footerHeading = "%nExample:%n",
      footer = TRAIN)
  void train(
      @Option(
              names = "--out",
              paramLabel = "FILE",
              required = true,
              description = "The model to write; it must not exist.")
          Path out,
      @Option(
              names = "--hold-out",
              paramLabel = "PERCENT",
              defaultValue = "30",
              description = "The connections kept for testing (default: 30).")
          int percent,
      @Option(names = "--json", description = "Print one JSON object.") boolean json,
      @Parameters(paramLabel = "[LABEL=]CAPTURE", arity = "1..*", description = CAPTURES)
          List<String> captures)
      throws BadInputException {
    OptionRange.check("--hold-out", percent, 0, LabelledFlows.MOST_HELD_OUT);
    LabelledFlows flows = read(captures, percent);
    byte[] content = flows.train();
    Model model = ModelFile.parse(out.toString(), content);
    try {
      Files.write(out, content, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new BadInputException(
          out.toString(), "it exists, and a job may name it", "choose another name, or remove it");
    } catch (IOException e) {
      throw new BadInputException(
          out.toString(), "it cannot be written", "check that its folder exists and is writable");
    }
    flows.warnings(model).forEach(sepia.terminal::warn);
    report(model, flows, json);
    if (!json) {
      sepia.terminal.print(
          "\nIn a federation's job:\n  feature = \"application\"\n  model = \"%s\"\n  labels = [\"%s\"]\n"
              .formatted(model.hash(), String.join("\", \"", model.labels())));
    }
  }

  @Command(
      name = "evaluate",
      description = "Print a model's confusion matrix on held-out flows.",
      footerHeading = "%nExample:%n",
      footer = EVALUATE)
  void evaluate(
      @Option(
              names = "--model",
              paramLabel = "FILE",
              required = true,
              description = "From classify train.")
          Path file,
      @Option(
              names = "--all",
              description = "Test every flow, for captures that training never saw.")
          boolean all,
      @Option(names = "--json", description = "Print one JSON object.") boolean json,
      @Parameters(paramLabel = "[LABEL=]CAPTURE", arity = "1..*", description = CAPTURES)
          List<String> captures)
      throws BadInputException {
    Model model = ModelFile.read(file);
    if (!all && model.heldOutPercent() == 0) {
      throw new BadInputException(
          file.toString(),
          "no flows were held out from its training",
          "give other captures, with --all");
    }
    report(model, read(captures, all ? 100 : model.heldOutPercent()), json);
  }

  private LabelledFlows read(List<String> captures, int heldOutPercent) throws BadInputException {
    LabelledFlows flows = new LabelledFlows(heldOutPercent);
    for (String capture : captures) {
      int equals = Files.exists(Path.of(capture)) ? -1 : capture.indexOf('=');
      Path path = Path.of(capture.substring(equals + 1));
      String label =
          equals >= 0
              ? capture.substring(0, equals)
              : Ascii.toLowerCase(String.valueOf(path.getFileName())).replaceFirst("\\..*", "");
      for (Path file : Source.filesOf(path)) {
        try (Source source = Source.open(file)) {
          PacketFlows reader = source.metered();
          flows.add(label, reader);
          reader.warnings().forEach(sepia.terminal::warn);
        }
      }
    }
    return flows;
  }

  private void report(Model model, LabelledFlows flows, boolean json) {
    List<LabelledFlows.Row> rows = flows.evaluate(model);
    Report report =
        new Report(
            model.hash(),
            model.labels(),
            rows.stream().mapToLong(LabelledFlows.Row::flows).sum(),
            rows.stream().mapToLong(LabelledFlows.Row::correct).sum(),
            flows.tooShort(),
            rows);
    sepia.terminal.print(json ? Json.line(report) : text(report));
  }

  private static String text(Report report) {
    if (report.flows() == 0) {
      return "No flows of four packets or more were held out, so the model is untested.\n";
    }
    List<String> headings =
        Stream.concat(Stream.of("truth \\ verdict"), report.labels().stream()).toList();
    List<List<String>> rows =
        report.confusion().stream()
            .map(
                row ->
                    Stream.concat(Stream.of(row.label()), row.verdicts().stream().map(Text::number))
                        .toList())
            .toList();
    return new TextTable(headings, rows).text("")
        + "\nRight for %s of %s tested. Left out: %s of fewer than four packets.\n"
            .formatted(
                Text.number(report.correct()),
                Text.count(report.flows(), "flow"),
                Text.count(report.tooShort(), "flow"));
  }
}
