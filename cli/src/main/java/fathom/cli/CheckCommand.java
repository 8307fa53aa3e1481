package fathom.cli;

import fathom.worker.node.LaunchSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** Reads the arguments of {@code fathom check}. {@link Check} carries it out. */
final class CheckCommand implements Subcommand {
  private static final String HELP =
      """
      fathom check SPEC.tla [OPTION...]

      What to check:
      %s
      How to run it:
      %s
      What to show and write:
      %s
      Exit codes:
        0            ok, approximate, or bounded by --max-depth
        2            a bad command line
        10           a false assumption or postcondition, or a goal that is not reached
        11           deadlock
        12           a broken invariant
        13           a broken property, of safety or liveness
        14           a failed assertion
        20           stopped by --max-time
        75, 76, 77   an error while evaluating the spec, an invariant, a property
        130, 143     stopped by SIGINT, SIGTERM
        150, 151     an error in a module, in the config
        255          unsupported, or a fault of the machine or of Fathom
      """;

  @Override
  public int run(List<String> words) throws ParseException, InterruptedException {
    List<Option> known = new ArrayList<>(ModelOptions.ALL);
    known.addAll(RunOptions.ALL);
    known.addAll(OutputOptions.ALL);
    known.addAll(ModelOptions.OF_PICTURE);
    var arguments = new Arguments(words, known);
    if (arguments.asksForHelp()) {
      return Subcommand.show(
          HELP.formatted(
              Arguments.describe(ModelOptions.ALL),
              Arguments.describe(RunOptions.ALL),
              Arguments.describe(OutputOptions.ALL) + Arguments.describe(ModelOptions.OF_PICTURE)));
    }
    RunOptions options = RunOptions.of(arguments);
    ModelOptions model =
        options.start() == RunOptions.Start.RESUME_STORED
            ? stored(arguments)
            : ModelOptions.of(arguments);
    return new Check(model, options, OutputOptions.of(arguments), LaunchSettings.current(), words)
        .run();
  }

  static ModelOptions stored(Arguments arguments) throws ParseException {
    for (Option option : ModelOptions.STORED) {
      if (arguments.has(option)) {
        throw new ParseException("--" + option.getLongOpt() + " needs a spec");
      }
    }
    return ModelOptions.of(arguments, Path.of(""));
  }
}
