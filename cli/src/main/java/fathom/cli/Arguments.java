package fathom.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.jspecify.annotations.Nullable;

/**
 * A command's arguments, read by Commons CLI. A parser that works from annotations, such as
 * picocli, takes longer to start than a small check takes to run.
 */
public final class Arguments {
  private static final Option HELP = new Option("h", "help", false, "Show this help.");

  private final CommandLine line;

  Arguments(List<String> words, List<Option> known) throws ParseException {
    var options = new Options().addOption(HELP);
    for (Option option : known) {
      options.addOption(option);
      // The parser would take a single dash too, but the launcher would not see it.
      if (words.stream().anyMatch(word -> word.startsWith("-" + option.getLongOpt()))) {
        throw new ParseException("write --" + option.getLongOpt() + ", with two dashes");
      }
    }
    // A TLA+ expression may be a string, and an abbreviation would block later options.
    DefaultParser parser =
        DefaultParser.builder()
            .setStripLeadingAndTrailingQuotes(false)
            .setAllowPartialMatching(false)
            .get();
    try {
      line = parser.parse(options, words.toArray(new String[0]));
    } catch (MissingArgumentException e) {
      throw new ParseException("--" + e.getOption().getLongOpt() + " needs a value");
    } catch (UnrecognizedOptionException e) {
      throw new ParseException("there is no option " + e.getOption());
    }
  }

  static Option flag(String name, String description) {
    return Option.builder().longOpt(name).desc(description).get();
  }

  static Option option(String name, String value, String description) {
    return Option.builder().longOpt(name).hasArg().argName(value).desc(description).get();
  }

  public static <T> List<T> join(List<T> first, List<T> second) {
    List<T> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  /** The lines of a help text that list these options. */
  static String describe(List<Option> options) {
    var text = new StringBuilder();
    for (Option option : options) {
      String usage =
          "--" + option.getLongOpt() + (option.hasArg() ? " " + option.getArgName() : "");
      text.append(String.format("  %-23s %s%n", usage, option.getDescription()));
    }
    return text.toString();
  }

  boolean asksForHelp() {
    return has(HELP);
  }

  boolean has(Option option) {
    return line.hasOption(option);
  }

  boolean hasOperands() {
    return !line.getArgList().isEmpty();
  }

  Path spec() throws ParseException {
    return Path.of(operand("spec"));
  }

  /** Refuses any argument that is not an option. */
  void noOperand() throws ParseException {
    if (hasOperands()) {
      throw new ParseException("'" + line.getArgList().get(0) + "' is not an option");
    }
  }

  /** The one argument that is not an option. */
  String operand(String noun) throws ParseException {
    List<String> rest = line.getArgList();
    if (rest.size() != 1) {
      throw new ParseException(
          rest.isEmpty()
              ? "a " + noun + " is needed"
              : "one " + noun + " is needed, not " + String.join(", ", rest));
    }
    return rest.get(0);
  }

  List<String> all(Option option) {
    return has(option) ? List.of(line.getOptionValues(option)) : List.of();
  }

  /** The value of an option; the last, if it is given more than once. */
  @Nullable String text(Option option) {
    List<String> values = all(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }

  @Nullable Path path(Option option) {
    String text = text(option);
    return text == null ? null : Path.of(text);
  }

  /** The value of an option that counts something, and so is at least 1. */
  int count(Option option, int most, int otherwise) throws ParseException {
    return (int) number(option, 1, most, otherwise);
  }

  /** The value of an option such as {@code 90s}, {@code 1.5h} or {@code 1h30m}. */
  @Nullable Duration time(Option option) throws ParseException {
    String text = text(option);
    return text == null ? null : Times.parse("--" + option.getLongOpt(), text);
  }

  long number(Option option, long least, long most, long otherwise) throws ParseException {
    String text = text(option);
    if (text == null) {
      return otherwise;
    }
    try {
      long number = Long.parseLong(text);
      if (number >= least && number <= most) {
        return number;
      }
    } catch (NumberFormatException e) {
      // It gets the same message as a number that is out of range.
    }
    throw new ParseException(
        "--%s needs a whole number from %s to %s, not '%s'"
            .formatted(option.getLongOpt(), least, most, text));
  }
}
