package fathom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.runner.ModelOptions;
import fathom.runner.eval.EvalPrompt;
import fathom.runner.eval.EvalSession;
import fathom.tla.parse.ExpressionReader;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The arguments of {@code fathom eval}. */
final class EvalCommand {
  private EvalCommand() {}

  /** Keeps an expression that starts with a minus sign from being taken for an option. */
  static List<String> withPlainOperands(List<String> words) {
    return words.stream()
        .map(word -> word.matches("(?s)-(?!-|\\d+$|[a-z][a-z-]*(=.*)?$).+") ? " " + word : word)
        .toList();
  }

  /** The expression and the spec may come in either order, and either may be left out. */
  static int run(ParsedArguments arguments) throws UsageException {
    List<String> operands = new ArrayList<>(arguments.operands());
    String spec = operands.stream().filter(word -> word.endsWith(".tla")).findFirst().orElse(null);
    operands.remove(spec);
    if (operands.size() > 1) {
      throw new UsageException(
          "one expression is needed, in quotes, and a spec's name ends in .tla");
    }
    ModelOptions model =
        CheckArguments.search(arguments, spec == null ? ExpressionReader.NO_SPEC : Path.of(spec));
    if (spec == null && (model.config() != null || !model.constants().isEmpty())) {
      throw new UsageException("--config and --const need a spec");
    } else if (!operands.isEmpty()) {
      return EvalSession.evaluateOne(model, operands.get(0), System.out, System.err);
    }
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    // The start script tells, since no one way to ask works in every version of Java.
    boolean isTyped = Boolean.getBoolean("fathom.typed");
    return new EvalPrompt(in, System.out, System.err, isTyped).run(model);
  }
}
