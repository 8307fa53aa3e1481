package fathom.cli;

import static fathom.cli.CliOption.ALLOW_JAVA;
import static fathom.cli.CliOption.BEHAVIOURS;
import static fathom.cli.CliOption.CHECKPOINTS;
import static fathom.cli.CliOption.CHECKPOINT_EVERY;
import static fathom.cli.CliOption.CONFIG;
import static fathom.cli.CliOption.CONST;
import static fathom.cli.CliOption.COVERAGE;
import static fathom.cli.CliOption.CYCLES_AT_END;
import static fathom.cli.CliOption.DATA;
import static fathom.cli.CliOption.DEPTH_FIRST;
import static fathom.cli.CliOption.DIR;
import static fathom.cli.CliOption.DIRECT_READS;
import static fathom.cli.CliOption.ENV;
import static fathom.cli.CliOption.FIRST;
import static fathom.cli.CliOption.GRAPH;
import static fathom.cli.CliOption.HTML;
import static fathom.cli.CliOption.IGNORE_JAVA;
import static fathom.cli.CliOption.INVARIANT;
import static fathom.cli.CliOption.ITF;
import static fathom.cli.CliOption.JSON;
import static fathom.cli.CliOption.KEEP_GOING;
import static fathom.cli.CliOption.LIB;
import static fathom.cli.CliOption.MAX_DEPTH;
import static fathom.cli.CliOption.MAX_TIME;
import static fathom.cli.CliOption.MERMAID;
import static fathom.cli.CliOption.NODES;
import static fathom.cli.CliOption.NO_DEADLOCK;
import static fathom.cli.CliOption.NO_MEMO;
import static fathom.cli.CliOption.OUTPUT_DIR;
import static fathom.cli.CliOption.PICK;
import static fathom.cli.CliOption.POSTCONDITION;
import static fathom.cli.CliOption.PROFILE;
import static fathom.cli.CliOption.PROJECT;
import static fathom.cli.CliOption.REACH;
import static fathom.cli.CliOption.REDUCE;
import static fathom.cli.CliOption.RESUME;
import static fathom.cli.CliOption.SAMPLE_LARGE_SETS;
import static fathom.cli.CliOption.SEED;
import static fathom.cli.CliOption.SIMULATE;
import static fathom.cli.CliOption.STATES;
import static fathom.cli.CliOption.THREADS;

import fathom.cli.CliOption.OptionGroup;
import fathom.coordinator.round.RunPolicy;
import fathom.model.input.CheckRequests;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.report.export.Exports;
import fathom.report.text.Summary;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.runner.check.RunOptions;
import fathom.tla.data.DataOptions;
import fathom.tla.parse.JavaPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Turns the arguments of a check into the records that {@code fathom.runner} takes. */
final class CheckArguments {
  static final int MAX_THREADS = 1024;

  /** With no bound of the user's, a simulation ends at the first of these. */
  private static final long DEFAULT_BEHAVIOURS = 100_000;

  private static final Duration DEFAULT_SIMULATION_TIME = Duration.ofMinutes(1);

  private CheckArguments() {}

  /** Reads a model that is simulated only under {@code --simulate}. */
  static ModelOptions model(ParsedArguments arguments, long defaultSeed) throws UsageException {
    Path spec = Path.of(arguments.operand("spec"));
    if (arguments.has(SIMULATE)) {
      return simulation(arguments, spec, defaultSeed);
    } else if (arguments.hasAny(OptionGroup.SAMPLING)) {
      throw new UsageException("--behaviours and --first need --simulate");
    }
    return search(arguments, spec);
  }

  static ModelOptions search(ParsedArguments arguments, Path spec) throws UsageException {
    int maxDepth = arguments.count(MAX_DEPTH, Job.UNBOUNDED, Job.UNBOUNDED);
    return model(arguments, spec, maxDepth, 0, arguments.time(MAX_TIME), null);
  }

  static ModelOptions simulation(ParsedArguments arguments, Path spec, long defaultSeed)
      throws UsageException {
    if (arguments.has(KEEP_GOING)) {
      throw new UsageException("--keep-going needs a search, and cannot go with --simulate");
    }
    Duration maxTime = arguments.time(MAX_TIME);
    Long behaviours = arguments.number(BEHAVIOURS, 1, Sampling.MAX_NUMBER, DEFAULT_BEHAVIOURS);
    if (!arguments.has(BEHAVIOURS) && maxTime != null) {
      behaviours = null;
    } else if (!arguments.has(BEHAVIOURS)) {
      maxTime = DEFAULT_SIMULATION_TIME;
    }
    var sampling = new Sampling(arguments.number(FIRST, 1, Sampling.MAX_NUMBER, 1), behaviours);
    int maxDepth = arguments.count(MAX_DEPTH, Sampling.MAX_DEPTH, Sampling.DEFAULT_DEPTH);
    var simulation = new ModelOptions.SimulationOptions(sampling, arguments.has(SEED));
    return model(arguments, spec, maxDepth, defaultSeed, maxTime, simulation);
  }

  private static ModelOptions model(
      ParsedArguments arguments,
      Path spec,
      int maxDepth,
      long defaultSeed,
      @Nullable Duration maxTime,
      ModelOptions.@Nullable SimulationOptions simulation)
      throws UsageException {
    if (arguments.has(PROJECT) && !arguments.has(GRAPH)) {
      throw new UsageException("--project needs --graph FILE");
    }
    if (arguments.has(REDUCE) && simulation != null) {
      throw new UsageException("--reduce is for a search, and a simulation merges no states");
    } else if (arguments.has(PROFILE) && simulation != null) {
      throw new UsageException("--profile needs a search, and cannot go with --simulate");
    }
    String projection = arguments.has(GRAPH) ? Objects.toString(arguments.text(PROJECT), "") : null;
    return new ModelOptions(
        spec,
        arguments.path(CONFIG),
        arguments.all(LIB).stream().map(Path::of).toList(),
        arguments.all(CONST),
        arguments.all(INVARIANT),
        new CheckRequests(
            arguments.all(REACH),
            projection,
            arguments.has(NO_DEADLOCK),
            arguments.has(KEEP_GOING) ? new CheckRequests.KeepGoing(null) : null,
            arguments.all(POSTCONDITION),
            arguments.has(SAMPLE_LARGE_SETS),
            arguments.has(REDUCE),
            arguments.has(PROFILE)),
        java(arguments),
        data(arguments),
        maxDepth,
        arguments.number(SEED, Long.MIN_VALUE, Long.MAX_VALUE, defaultSeed),
        !arguments.has(NO_MEMO),
        Objects.requireNonNullElse(arguments.time(CHECKPOINT_EVERY), RunPolicy.CHECKPOINT_EVERY),
        maxTime,
        simulation);
  }

  private static DataOptions data(ParsedArguments arguments) throws UsageException {
    List<Path> paths = arguments.all(DATA).stream().map(Path::of).toList();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new UsageException("--data " + path + " does not exist");
      }
    }
    // Scripts ask TLC for its depth-first queue with this property of the JVM.
    boolean isDepthFirst =
        arguments.has(DEPTH_FIRST)
            || "StateDeque".equals(System.getProperty("tlc2.tool.queue.IStateQueue"));
    try {
      return new DataOptions(
          DataOptions.variables(arguments.all(ENV), System.getenv()),
          System.getenv().keySet(),
          paths,
          arguments.path(OUTPUT_DIR),
          isDepthFirst);
    } catch (IllegalArgumentException e) {
      throw new UsageException("--env: " + e.getMessage());
    }
  }

  private static JavaPolicy java(ParsedArguments arguments) throws UsageException {
    if (!arguments.has(ALLOW_JAVA)) {
      return arguments.has(IGNORE_JAVA) ? JavaPolicy.IGNORE : JavaPolicy.REFUSE;
    } else if (arguments.has(IGNORE_JAVA)) {
      throw new UsageException("give --allow-java or --ignore-java, not both");
    }
    return JavaPolicy.ALLOW;
  }

  /** Returns the spec, or an empty path if it is to come from a checkpoint. */
  static Path spec(ParsedArguments arguments, RunOptions.Start start) throws UsageException {
    if (start != RunOptions.Start.RESUME_STORED) {
      return Path.of(arguments.operand("spec"));
    }
    // A checkpoint holds the effect of these, as it does the spec. It gives no leave to run code.
    for (CliOption option :
        OptionGroup.SPEC.with(REACH, KEEP_GOING, REDUCE, PROJECT, SEED).options()) {
      if (arguments.has(option) && option != ALLOW_JAVA) {
        throw new UsageException(option.flag + " needs a spec");
      }
    }
    return Path.of("");
  }

  /** Returns a new seed that is short enough to type, and that any reader of JSON keeps exact. */
  static long drawSeed() {
    return new SplittableRandom().nextInt(1_000_000_000);
  }

  static RunOptions run(ParsedArguments arguments) throws UsageException {
    int nodes = arguments.count(NODES, Job.DEFAULT_SHARDS, 0);
    int cores = Math.max(1, Runtime.getRuntime().availableProcessors() / Math.max(1, nodes));
    boolean hasStore = arguments.store(CHECKPOINTS) != null;
    boolean hasSpec = !arguments.operands().isEmpty();
    if (arguments.has(RESUME) && !hasSpec && !hasStore && !arguments.has(DIR)) {
      throw new UsageException(
          "--resume needs the spec, the --dir or the --checkpoints of the earlier run");
    }
    RunOptions.Start resume = hasSpec ? RunOptions.Start.RESUME : RunOptions.Start.RESUME_STORED;
    return new RunOptions(
        nodes,
        arguments.count(THREADS, MAX_THREADS, cores),
        arguments.path(DIR),
        arguments.text(CHECKPOINTS),
        arguments.has(RESUME) ? resume : RunOptions.Start.AFRESH,
        arguments.has(DIRECT_READS),
        arguments.has(CYCLES_AT_END));
  }

  static OutputOptions output(ParsedArguments arguments) throws UsageException {
    String json = arguments.text(JSON);
    if (json != null && (json.endsWith(".tla") || json.endsWith(".cfg"))) {
      throw new UsageException("--json would overwrite a spec or a config: " + json);
    }
    return new OutputOptions(
        json,
        new Summary.Detail(arguments.has(STATES), arguments.has(COVERAGE)),
        new Exports(
            arguments.outputFile(HTML),
            arguments.outputFile(ITF),
            arguments.outputFile(MERMAID),
            arguments.outputFile(GRAPH),
            arguments.count(PICK, Integer.MAX_VALUE, 1)));
  }
}
