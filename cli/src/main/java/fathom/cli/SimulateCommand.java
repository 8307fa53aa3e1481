package fathom.cli;

import fathom.worker.node.LaunchSettings;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/** Reads the arguments of {@code fathom simulate}. {@link Check} carries it out. */
final class SimulateCommand implements Subcommand {
  private static final String HELP =
      """
      fathom simulate SPEC.tla [OPTION...]

      Runs random behaviours of a spec, and shortens the first that breaks a rule.
      With neither --behaviours nor --max-time, it ends after 100,000 or a minute.

      How much to sample:
      %s
      What to check:
      %s
      How to run it:
      %s
      What to show and write:
      %s
      It exits with 0 and the verdict 'sampled' if no behaviour breaks a rule, which is
      no proof that none can. The other exit codes are those of 'fathom check'.
      """;

  @Override
  public int run(List<String> words) throws ParseException, InterruptedException {
    List<Option> bounds = Arguments.join(SimulationOptions.ALL, SimulationOptions.REWORDED);
    List<Option> rules = new ArrayList<>(ModelOptions.ALL);
    rules.removeAll(bounds);
    List<Option> machine = new ArrayList<>(RunOptions.ALL);
    machine.removeAll(List.of(RunOptions.DIRECT_READS, RunOptions.CYCLES_AT_END));
    List<List<Option>> groups = List.of(bounds, rules, machine, OutputOptions.ALL);
    var arguments = new Arguments(words, groups.stream().flatMap(List::stream).toList());
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP.formatted(groups.stream().map(Arguments::describe).toArray()));
    }
    RunOptions options = RunOptions.of(arguments);
    long seed = SimulationOptions.drawSeed();
    ModelOptions model =
        options.start() == RunOptions.Start.RESUME_STORED
            ? SimulationOptions.read(arguments, CheckCommand.stored(arguments), seed)
            : SimulationOptions.read(arguments, ModelOptions.of(arguments), seed);
    return new Check(model, options, OutputOptions.of(arguments), LaunchSettings.current(), words)
        .run();
  }
}
