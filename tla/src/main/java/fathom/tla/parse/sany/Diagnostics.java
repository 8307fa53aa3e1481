package fathom.tla.parse.sany;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tla2sany.semantic.Errors;
import tla2sany.st.Location;
import util.ToolIO;

/** Turns SANY's locations into places, and what it prints or notes into faults. */
final class Diagnostics {
  private static final int MOST_DETAILS = 10;
  private static final String RANGE =
      "line (-?\\d+), col (\\d+) to line (-?\\d+), col (\\d+) of module (\\w+)";

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final Map<String, TextOrigin> origins = new HashMap<>();
  private final Set<String> warnings = new LinkedHashSet<>();

  /** Takes over SANY's output, of which this class loader has its own copy. */
  void captureOutput() {
    ToolIO.out = new PrintStream(printed, true, StandardCharsets.UTF_8);
    ToolIO.err = ToolIO.out;
  }

  /** Says that a module is no file of its own name. */
  void register(String module, TextOrigin origin) {
    origins.put(module, origin);
  }

  Place place(Location location) {
    return origin(location.source()).place(location);
  }

  /** Returns the fault that the parser has just printed. */
  SpecException syntaxError(TextOrigin origin) {
    String[] parts =
        printed.toString(StandardCharsets.UTF_8).split("Residual stack trace follows:\n", 2);
    String report = parts[0].replace("***Parse Error***", "");
    Matcher expecting = Pattern.compile("Was expecting \"(.*)\"\n").matcher(report);
    List<String> details = new ArrayList<>();
    if (expecting.find()) {
      details.add("Expected: " + expecting.group(1));
      report = expecting.replaceFirst("");
    }
    Place place = firstPlace(origin.file(), report);
    if (parts.length > 1 && !parts[1].isBlank()) {
      String innermost = parts[1].lines().findFirst().orElse("");
      place = place == null ? firstPlace(origin.file(), innermost) : place;
      if (origin.fault() == Outcome.MODULE_ERROR) {
        details.add("While reading: " + innermost);
      }
    }
    return new SpecException(origin.fault(), new Problem(syntaxMessage(report), place, details));
  }

  /** Returns the warnings so far. An instance can bring hundreds, so the rest are counted. */
  List<String> warnings() {
    List<String> shown = new ArrayList<>(warnings.stream().limit(MOST_DETAILS).toList());
    if (warnings.size() > shown.size()) {
      shown.add("The parser has " + (warnings.size() - shown.size()) + " more such warnings.");
    }
    return List.copyOf(shown);
  }

  /** Keeps the warnings that SANY has noted, and throws its errors if there are any. */
  void check(Errors errors, TextOrigin current) {
    for (String report : errors.getWarnings()) {
      warnings.add(withPlace(problem(report.replace("Warning: the ", "The "))));
    }
    if (errors.isSuccess()) {
      return;
    }
    List<String> reports = new ArrayList<>(Arrays.asList(errors.getErrors()));
    reports.addAll(Arrays.asList(errors.getAborts()));
    Problem first = problem(reports.get(0));
    List<String> details =
        reports.stream().skip(1).limit(MOST_DETAILS).map(it -> withPlace(problem(it))).toList();
    throw new SpecException(current.fault(), new Problem(first.message(), first.place(), details));
  }

  private static String withPlace(Problem problem) {
    return problem.place() == null ? problem.message() : problem.place() + ": " + problem.message();
  }

  /** Returns the first position that a message of tla2tools mentions. */
  static @Nullable Place firstPlace(String file, String message) {
    Matcher position = Pattern.compile("line (\\d+)(?:,\\s+col(?:umn)? (\\d+))?").matcher(message);
    if (!position.find()) {
      return null;
    }
    int line = Math.max(1, Integer.parseInt(position.group(1)));
    int column = position.group(2) == null ? 1 : Math.max(1, Integer.parseInt(position.group(2)));
    return new Place(file, line, column, line, column);
  }

  /** Puts a message on one line, with a full stop. */
  static String sentence(String message) {
    String line = message.strip().replaceAll("\\s+", " ");
    return line.endsWith(".") ? line : line + ".";
  }

  private String syntaxMessage(String report) {
    Matcher token = Pattern.compile("Encountered \"(.*)\" at line").matcher(report);
    if (token.find()) {
      return switch (token.group(1)) {
        case "<EOF>" -> "The file ends before its module does. A module ends with a line of ====.";
        case "Beginning of definition" ->
            "Syntax error: a definition starts before what precedes it is complete.";
        default -> "Syntax error: unexpected " + token.group(1);
      };
    }
    return "Syntax error: " + sentence(withPlaces(report.replace("in block ", "at ")));
  }

  private Problem problem(String report) {
    String[] parts = report.split("\n\n", 2);
    Matcher range = Pattern.compile(RANGE).matcher(parts[0]);
    return new Problem(
        sentence(withPlaces(parts[1])), range.find() ? place(range) : null, List.of());
  }

  private String withPlaces(String message) {
    return Pattern.compile(RANGE)
        .matcher(message)
        .replaceAll(range -> Matcher.quoteReplacement(place(range).toString()));
  }

  private Place place(MatchResult range) {
    return new Place(
        origin(range.group(5)).file(),
        Math.max(1, Integer.parseInt(range.group(1))),
        Integer.parseInt(range.group(2)),
        Math.max(1, Integer.parseInt(range.group(3))),
        Integer.parseInt(range.group(4)));
  }

  private TextOrigin origin(String module) {
    return origins.computeIfAbsent(module, TextOrigin::ofModule);
  }
}
