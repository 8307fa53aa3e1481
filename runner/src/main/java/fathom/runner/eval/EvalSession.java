package fathom.runner.eval;

import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.report.text.ProblemView;
import fathom.report.text.TextFormat;
import fathom.runner.ModelOptions;
import fathom.tla.ExpressionValue;
import fathom.tla.TlaModels;
import fathom.tla.data.LocalData;
import fathom.tla.parse.ExpressionReader;
import fathom.tla.parse.text.SourceText;
import fathom.tla.syntax.Spec;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Evaluates expressions one after another, each in a {@code LET} of the definitions so far. */
public final class EvalSession {
  /** The left side of a definition, whose first group has the name or the infix operator. */
  private static final Pattern DEFINITION =
      Pattern.compile(
          "\\s*+(?:RECURSIVE\\s++\\w++\\s*+(?:\\([_,\\s]*+\\))?+\\s*+)?+(?!LET\\b)"
              + "(?:(\\w++)\\s*+(?:\\([\\w,\\s()]*\\)|\\[[^=]*])?|\\w++\\s*+([^\\w\\s=]++|\\\\\\w++)\\s*+\\w++)"
              + "\\s*+(?:==|≜)");

  private static final Pattern OWN_PLACE =
      Pattern.compile("(, |^)" + ExpressionReader.LABEL + ":\\d+:\\d+(: )?");

  private final ExpressionReader reader;
  private final ModelOptions model;
  private final PrintStream out;
  private Map<String, String> definitions = new LinkedHashMap<>();

  /** The text that was read last, to which the places of its errors refer. */
  private String text = "";

  private EvalSession(ExpressionReader reader, ModelOptions model, PrintStream out) {
    this.reader = reader;
    this.model = model;
    this.out = out;
  }

  /**
   * Runs a session, and returns its exit code.
   *
   * @param model names {@link ExpressionReader#NO_SPEC} if there is no spec
   */
  static int run(ModelOptions model, PrintStream out, ToIntFunction<EvalSession> work) {
    var context =
        new ExpressionReader.Context(
            model.spec(), model.config(), model.libs(), model.constants(), model.java());
    return ExpressionReader.with(
        context, reader -> work.applyAsInt(new EvalSession(reader, model, out)));
  }

  /** Prints the value of one expression, and returns the exit code. */
  public static int evaluateOne(
      ModelOptions model, String expression, PrintStream out, PrintStream err) {
    return run(
        model,
        out,
        session -> {
          try {
            session.evaluate(expression);
            return 0;
          } catch (SpecException e) {
            return session.report(e, err);
          }
        });
  }

  /** Throws what is wrong with the spec or its config, if anything is. */
  void checkContext() {
    read(definitions, "TRUE");
  }

  /** Keeps a definition, or prints the value of an expression. */
  void enter(String input) {
    Matcher head = DEFINITION.matcher(input);
    if (!head.lookingAt()) {
      evaluate(input);
      return;
    }
    String name = head.group(1) != null ? head.group(1) : head.group(2);
    Map<String, String> changed = new LinkedHashMap<>(definitions);
    boolean replaces = changed.put(name, input) != null;
    try {
      read(changed, "TRUE");
    } catch (SpecException e) {
      if (!replaces) {
        throw e;
      }
      // It may use a definition that came after the one that it replaces.
      changed.put(name, changed.remove(name));
      read(changed, "TRUE");
    }
    definitions = changed;
  }

  private void evaluate(String expression) {
    Spec spec = read(definitions, expression);
    var data = new LocalData(model.spec(), model.data());
    Spec withData = spec.with(TlaModels.gather(spec, data, model.seed()));
    print(ExpressionValue.text(withData, model.seed(), this::print));
  }

  private void print(String line) {
    out.println(TextFormat.lines(line));
  }

  private Spec read(Map<String, String> known, String expression) {
    text =
        known.isEmpty()
            ? expression
            : "LET\n" + String.join("\n", known.values()) + "\nIN\n" + expression;
    return reader.read(text);
  }

  /** Whether an error says only that what was entered needs more lines. */
  boolean isIncomplete(SpecException error) {
    String message = error.problem().message();
    return message.endsWith("the expression is not complete.") || message.endsWith("unexpected IN");
  }

  /** Shows an error, and returns its exit code. What was typed has no file, and is shown itself. */
  int report(SpecException error, PrintStream err) {
    Problem problem = error.problem();
    Place place = problem.place();
    boolean isOwn = place != null && place.file().equals(ExpressionReader.LABEL);
    List<String> details = new ArrayList<>();
    List<String> lines = SourceText.lines(text);
    if (place != null && isOwn && !isIncomplete(error) && place.line() <= lines.size()) {
      String line = lines.get(place.line() - 1);
      int end = place.endLine() == place.line() ? place.endColumn() : line.length();
      details.add(line);
      details.add(
          " ".repeat(place.column() - 1) + "^".repeat(Math.max(1, end - place.column() + 1)));
    }
    for (String detail : problem.details()) {
      if (!(isOwn && detail.startsWith("at "))) {
        details.add(OWN_PLACE.matcher(detail).replaceAll(""));
      }
    }
    String message =
        isIncomplete(error) ? "Syntax error: this is not complete." : problem.message();
    err.print(ProblemView.render(new Problem(message, isOwn ? null : place, details)));
    return error.outcome().exitCode();
  }
}
