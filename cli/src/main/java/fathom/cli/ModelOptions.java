package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;

import fathom.coordinator.round.RunPolicy;
import fathom.model.input.CheckRequests;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.tla.parse.FrontEnd;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The arguments that say what to check, wherever it runs. */
record ModelOptions(
    Path spec,
    @Nullable Path config,
    List<Path> libs,
    List<String> constants,
    List<String> invariants,
    CheckRequests requests,
    boolean ignoresJava,
    int maxDepth,
    long seed,
    boolean memoizes,
    Duration checkpointEvery,
    @Nullable Duration maxTime,
    @Nullable SimulationOptions simulation) {

  private static final Option CONFIG =
      option("config", "FILE", "The config. Default: the .cfg beside the spec.");
  private static final Option LIB =
      option("lib", "DIR", "Another place to look for modules. Repeatable.");
  private static final Option CONST =
      option("const", "NAME=EXPR", "Set a constant, on top of the config. Repeatable.");
  private static final Option INVARIANT =
      option("invariant", "EXPR", "Check one more invariant. Repeatable.");
  private static final Option REACH =
      option("reach", "EXPR", "Fail unless some state satisfies it; show the way. Repeatable.");
  private static final Option NO_DEADLOCK = flag("no-deadlock", "Do not check for deadlock.");
  private static final Option IGNORE_JAVA =
      flag("ignore-java", "Run the TLA+ definitions of operators that Java code overrides.");
  private static final Option PROJECT =
      option("project", "EXPR", "With --graph: draw the values of this expression.");
  static final Option MAX_DEPTH =
      option("max-depth", "N", "Check the states at depth N, but do not expand them.");
  static final Option MAX_TIME =
      option("max-time", "TIME", "Stop with a checkpoint after this long, such as 90s or 24h.");
  private static final Option CHECKPOINT_EVERY =
      option("checkpoint-every", "TIME", "The time between two checkpoints. Default: 5m.");
  static final Option SEED =
      option("seed", "N", "The seed of the spec's random choices. Default: 0.");
  private static final Option NO_MEMO =
      flag("no-memo", "Do not reuse the results of actions and invariants.");

  static final List<Option> ALL =
      List.of(
          CONFIG,
          LIB,
          CONST,
          INVARIANT,
          REACH,
          NO_DEADLOCK,
          IGNORE_JAVA,
          MAX_DEPTH,
          MAX_TIME,
          CHECKPOINT_EVERY,
          SEED,
          NO_MEMO);

  /** The options that a checkpoint holds the effect of, as it does the spec. */
  static final List<Option> STORED =
      List.of(CONFIG, LIB, CONST, INVARIANT, REACH, NO_DEADLOCK, IGNORE_JAVA, PROJECT, SEED);

  /** Those that need no search. */
  static final List<Option> OF_SPEC =
      List.of(CONFIG, LIB, CONST, INVARIANT, NO_DEADLOCK, IGNORE_JAVA, SEED);

  /** Those that ask for a picture. */
  static final List<Option> OF_PICTURE = List.of(OutputOptions.GRAPH, PROJECT);

  static ModelOptions of(Arguments arguments) throws ParseException {
    return of(arguments, arguments.spec());
  }

  static ModelOptions of(Arguments arguments, Path spec) throws ParseException {
    return new ModelOptions(
        spec,
        arguments.path(CONFIG),
        arguments.all(LIB).stream().map(Path::of).toList(),
        arguments.all(CONST),
        arguments.all(INVARIANT),
        new CheckRequests(arguments.all(REACH), projection(arguments), arguments.has(NO_DEADLOCK)),
        arguments.has(IGNORE_JAVA),
        arguments.count(MAX_DEPTH, Job.UNBOUNDED, Job.UNBOUNDED),
        arguments.number(SEED, Long.MIN_VALUE, Long.MAX_VALUE, 0),
        !arguments.has(NO_MEMO),
        Objects.requireNonNullElse(arguments.time(CHECKPOINT_EVERY), RunPolicy.CHECKPOINT_EVERY),
        arguments.time(MAX_TIME),
        null);
  }

  private static @Nullable String projection(Arguments arguments) throws ParseException {
    String given = arguments.text(PROJECT);
    if (!arguments.has(OutputOptions.GRAPH)) {
      if (given != null) {
        throw new ParseException("--project needs --graph FILE");
      }
      return null;
    }
    return given == null ? "" : given;
  }

  @Nullable Sampling sampling() {
    return simulation == null ? null : simulation.sampling();
  }

  FrontEnd.Parsed read() {
    return FrontEnd.read(spec, config, libs, constants, invariants, requests, ignoresJava);
  }
}
