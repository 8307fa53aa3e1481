package fathom.cli;

import fathom.report.export.SavedTrace;
import fathom.runner.ModelOptions;
import fathom.runner.explore.ExplorePages;
import fathom.runner.explore.SpecEvaluator;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** {@code fathom explore}, and its child process, which gets the same arguments. */
final class ExploreCommand {
  /** Stands in place of the command's name for the child. */
  static final String EVALUATOR = "--explore-evaluator";

  private ExploreCommand() {}

  /** Serves until the process is stopped. */
  static int serve(ParsedArguments arguments, List<String> words)
      throws UsageException, IOException, InterruptedException {
    ModelOptions model = model(arguments);
    int port = arguments.count(CliOption.PAGE_PORT, ClusterArguments.MAX_PORT, 0);
    int pick = arguments.count(CliOption.PICK, Integer.MAX_VALUE, 1);
    List<String> traces = arguments.operands().stream().filter(ExploreCommand::isTrace).toList();
    SavedTrace trace =
        traces.isEmpty()
            ? null
            : SavedTrace.read(Path.of(ParsedArguments.only(traces, "trace")), pick);
    if (!Files.isRegularFile(model.spec())
        && !Files.isRegularFile(Path.of(model.spec() + ".tla"))) {
      // An error in the spec can be mended while the page is open, but a wrong path cannot.
      model.parse();
    }
    List<String> child = new ArrayList<>(List.of("bash", LaunchSettings.current().script()));
    child.add(EVALUATOR);
    child.addAll(words);
    try (var pages = new ExplorePages(model, trace, child, port)) {
      pages.server().announceAndServe();
    }
    return 0;
  }

  static int evaluate(List<String> words) throws UsageException, IOException {
    new SpecEvaluator(model(Subcommand.EXPLORE.parse(words))).serve();
    return 0;
  }

  private static ModelOptions model(ParsedArguments arguments) throws UsageException {
    List<String> specs = arguments.operands().stream().filter(word -> !isTrace(word)).toList();
    return CheckArguments.search(arguments, Path.of(ParsedArguments.only(specs, "spec")));
  }

  private static boolean isTrace(String operand) {
    return operand.endsWith(".json");
  }
}
