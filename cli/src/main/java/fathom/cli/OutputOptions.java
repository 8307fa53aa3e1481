package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;

import fathom.report.export.Exports;
import fathom.report.text.Summary;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** The arguments that say how a result is shown and passed on, wherever the check ran. */
record OutputOptions(Summary.Detail detail, Exports exports) {
  static final Option STATES =
      flag("states", "Show whole states in a trace, not only what changed.");
  private static final Option COVERAGE =
      flag("coverage", "Show each action's steps and new states.");
  private static final Option HTML = option("html", "FILE", "Write the result as one page.");
  private static final Option ITF =
      option("itf", "FILE", "Write a trace as ITF, for 'fathom replay'.");
  private static final Option MERMAID =
      option("mermaid", "FILE", "Write a trace as a Mermaid diagram.");
  static final Option PICK = option("pick", "N", "Take trace N, of several. Default: 1.");

  /** It is among the model's options, since the search has to know of it. */
  static final Option GRAPH =
      option("graph", "FILE", "Draw the states: DOT in a .dot file, else Mermaid.");

  static final List<Option> ALL = List.of(STATES, COVERAGE, HTML, ITF, MERMAID, PICK);

  /** None of them is given. */
  static final OutputOptions PLAIN =
      new OutputOptions(new Summary.Detail(false, false), new Exports(null, null, null, null, 1));

  static OutputOptions of(Arguments arguments) throws ParseException {
    return new OutputOptions(
        new Summary.Detail(arguments.has(STATES), arguments.has(COVERAGE)),
        new Exports(
            target(arguments, HTML),
            target(arguments, ITF),
            target(arguments, MERMAID),
            target(arguments, GRAPH),
            arguments.count(PICK, Integer.MAX_VALUE, 1)));
  }

  /** Returns the file that an option writes. */
  static @Nullable Path target(Arguments arguments, Option option) throws ParseException {
    String name = arguments.text(option);
    if (name != null && name.matches("(?s).*\\.(tla|cfg|ya?ml)")) {
      throw new ParseException("--" + option.getLongOpt() + " would overwrite an input: " + name);
    }
    return arguments.path(option);
  }
}
