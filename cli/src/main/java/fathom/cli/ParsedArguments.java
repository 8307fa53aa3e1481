package fathom.cli;

import fathom.cli.CliOption.OptionGroup;
import fathom.runner.Times;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** What picocli has found in a command's arguments, with each value checked as it is asked for. */
final class ParsedArguments {
  static {
    // Picocli would otherwise look for Groovy, and load classes of java.sql, at every start.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.*");
  }

  private final ParseResult parsed;
  private final List<String> operands;

  private ParsedArguments(ParseResult parsed) {
    this.parsed = parsed;
    PositionalParamSpec rest = parsed.matchedPositional(0);
    operands = rest == null ? List.of() : rest.originalStringValues();
  }

  static ParsedArguments parse(List<String> words, List<OptionGroup> groups) throws UsageException {
    CommandSpec spec = CommandSpec.create().interpolateVariables(false);
    // A TLA+ expression may start with an @ or a dash.
    spec.parser()
        .expandAtFiles(false)
        .posixClusteredShortOptionsAllowed(false)
        .overwrittenOptionsAllowed(true)
        .unmatchedArgumentsAllowed(true);
    // If -h were declared too, picocli would refuse a value such as "-height < 0".
    spec.addOption(OptionSpec.builder("--help").arity("0").build());
    spec.addPositional(
        PositionalParamSpec.builder().index("0..*").arity("0..*").type(String[].class).build());
    for (OptionGroup group : groups) {
      for (CliOption option : group.options()) {
        spec.addOption(option.spec());
      }
    }
    ParseResult parsed;
    try {
      parsed = new CommandLine(spec).parseArgs(words.toArray(new String[0]));
    } catch (MissingParameterException e) {
      throw new UsageException(
          ((OptionSpec) e.getMissing().get(0)).longestName() + " needs a value");
    } catch (ParameterException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
    for (String word : parsed.unmatched()) {
      String doubled = "-" + word.split("=", 2)[0];
      if (spec.optionsMap().containsKey(doubled)) {
        throw new UsageException("write " + doubled + ", with two dashes");
      } else if (!word.equals("-h")) {
        throw new UsageException("there is no option " + word);
      }
    }
    return new ParsedArguments(parsed);
  }

  /** The arguments as they were typed. */
  List<String> words() {
    return parsed.originalArgs();
  }

  boolean asksForHelp() {
    return parsed.hasMatchedOption("--help") || parsed.unmatched().contains("-h");
  }

  boolean has(CliOption option) {
    return !all(option).isEmpty();
  }

  boolean hasAny(OptionGroup group) {
    return group.options().stream().anyMatch(this::has);
  }

  /** The arguments that are not options. */
  List<String> operands() {
    return operands;
  }

  void requireNoOperand() throws UsageException {
    if (!operands.isEmpty()) {
      throw new UsageException("'" + operands.get(0) + "' is not an option");
    }
  }

  String operand(String noun) throws UsageException {
    return only(operands, noun);
  }

  static String only(List<String> operands, String noun) throws UsageException {
    if (operands.size() != 1) {
      throw new UsageException(
          operands.isEmpty()
              ? "a " + noun + " is needed"
              : "one " + noun + " is needed, not " + String.join(", ", operands));
    }
    return operands.get(0);
  }

  /** A value for each time that the option is given. */
  List<String> all(CliOption option) {
    OptionSpec spec = parsed.commandSpec().optionsMap().get(option.flag);
    return spec == null ? List.of() : List.copyOf(spec.stringValues());
  }

  /** The value of an option; the last, if it is given more than once. */
  @Nullable String text(CliOption option) {
    List<String> values = all(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }

  @Nullable Path path(CliOption option) {
    String text = text(option);
    return text == null ? null : Path.of(text);
  }

  /** The file that an option writes. */
  @Nullable Path outputFile(CliOption option) throws UsageException {
    String name = text(option);
    if (name != null && name.matches("(?s).*\\.(tla|cfg|ya?ml)")) {
      throw new UsageException(option.flag + " would overwrite an input: " + name);
    }
    return path(option);
  }

  /** The location of a checkpoint store, made absolute. */
  @Nullable String store(CliOption option) throws UsageException {
    String text = text(option);
    try (Store store = text == null ? null : Stores.at(text)) {
      return store == null ? null : store.location();
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  @Nullable Duration time(CliOption option) throws UsageException {
    String text = text(option);
    try {
      return text == null ? null : Times.parse(option.flag, text);
    } catch (IllegalArgumentException e) {
      throw new UsageException(String.valueOf(e.getMessage()));
    }
  }

  /** The bytes in an option's size, which is at least so many MiB; 0 if it is not given. */
  long size(CliOption option, int leastMib) throws UsageException {
    String text = text(option);
    return text == null ? 0 : Sizes.parse(option.flag, text, leastMib);
  }

  /** The value of an option that counts something, and so is at least 1. */
  int count(CliOption option, int most, int otherwise) throws UsageException {
    return (int) number(option, 1, most, otherwise);
  }

  long number(CliOption option, long least, long most, long otherwise) throws UsageException {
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
    throw new UsageException(
        "%s needs a whole number from %s to %s, not '%s'"
            .formatted(option.flag, least, most, text));
  }
}
