package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;

import fathom.protocol.Sampling;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;

/**
 * The arguments that make a check a simulation.
 *
 * @param isSeeded whether the user chose the seed
 */
record SimulationOptions(Sampling sampling, boolean isSeeded) {
  /** With no bound of the user's, a simulation ends at the first of these. */
  private static final long USUAL_BEHAVIOURS = 100_000;

  private static final Duration USUAL_TIME = Duration.ofMinutes(1);

  private static final Option SIMULATE =
      flag("simulate", "Run random behaviours, as 'fathom simulate'.");
  private static final Option BEHAVIOURS = option("behaviours", "N", "End after N behaviours.");
  private static final Option FIRST =
      option("first", "N", "Start at behaviour number N. Default: 1.");

  static final List<Option> ALL = List.of(BEHAVIOURS, FIRST);

  /** What {@link #ifAsked} reads beside the model's options. */
  static final List<Option> OPTIONAL = List.of(SIMULATE, BEHAVIOURS, FIRST);

  /** The options of {@code check} that a simulation words otherwise. */
  static final List<Option> REWORDED =
      List.of(
          option("max-time", "TIME", "End after this long, such as 90s or 24h."),
          option("max-depth", "N", "The most states of a behaviour. Default: 100."),
          option("seed", "N", "The seed of every random choice. Default: a new one."));

  /** Reads the model's options, for a command that simulates only under {@code --simulate}. */
  static ModelOptions ifAsked(Arguments arguments, long drawnSeed) throws ParseException {
    ModelOptions model = ModelOptions.of(arguments);
    if (arguments.has(SIMULATE)) {
      return read(arguments, model, drawnSeed);
    } else if (ALL.stream().anyMatch(arguments::has)) {
      throw new ParseException("--behaviours and --first need --simulate");
    }
    return model;
  }

  /** Makes a simulation of a check, with the defaults that a simulation has. */
  static ModelOptions read(Arguments arguments, ModelOptions model, long drawnSeed)
      throws ParseException {
    Duration maxTime = model.maxTime();
    Long behaviours = arguments.number(BEHAVIOURS, 1, Sampling.MAX_NUMBER, USUAL_BEHAVIOURS);
    if (!arguments.has(BEHAVIOURS) && maxTime != null) {
      behaviours = null;
    } else if (!arguments.has(BEHAVIOURS)) {
      maxTime = USUAL_TIME;
    }
    var sampling = new Sampling(arguments.number(FIRST, 1, Sampling.MAX_NUMBER, 1), behaviours);
    boolean isSeeded = arguments.has(ModelOptions.SEED);
    return new ModelOptions(
        model.spec(),
        model.config(),
        model.libs(),
        model.constants(),
        model.invariants(),
        model.requests(),
        model.ignoresJava(),
        arguments.count(ModelOptions.MAX_DEPTH, Sampling.MAX_DEPTH, Sampling.DEFAULT_DEPTH),
        isSeeded ? model.seed() : drawnSeed,
        model.memoizes(),
        model.checkpointEvery(),
        maxTime,
        new SimulationOptions(sampling, isSeeded));
  }

  /** Returns a new seed that is short enough to type, and that any reader of JSON keeps exact. */
  static long drawSeed() {
    return new SplittableRandom().nextInt(1_000_000_000);
  }
}
