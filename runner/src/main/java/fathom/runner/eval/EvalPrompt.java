package fathom.runner.eval;

import fathom.model.SpecException;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Set;

/**
 * Reads expressions and definitions a line at a time. One that is not complete goes on in the next
 * line, and an empty line gives it up.
 *
 * @param err takes the prompts too, so that {@code out} has the values alone
 * @param isInteractive whether someone types. Otherwise there are no prompts, and an error decides
 *     the exit code.
 */
public record EvalPrompt(
    BufferedReader in, PrintStream out, PrintStream err, boolean isInteractive) {
  private static final Set<String> LAST_WORDS = Set.of("exit", "quit");

  /** Runs to the end of the input, and returns the exit code. */
  public int run(ModelOptions model) {
    return EvalSession.run(
        model,
        out,
        session -> {
          try {
            session.checkContext();
            show("Type an expression, or a definition such as Double(n) == 2 * n. Ctrl-D ends.\n");
            int firstFailure = readAll(session);
            return isInteractive ? 0 : firstFailure;
          } catch (SpecException e) {
            return session.report(e, err);
          } catch (IOException e) {
            return FailureMessages.report(e);
          }
        });
  }

  private int readAll(EvalSession session) throws IOException {
    int firstFailure = 0;
    String begun = "";
    for (boolean hasMore = true; hasMore; ) {
      show(begun.isEmpty() ? "tla> " : "...> ");
      String typed = in.readLine();
      show(typed == null ? "\n" : "");
      hasMore = typed != null && !LAST_WORDS.contains(typed.strip());
      String line = typed != null && hasMore ? typed.replaceFirst("^\ufeff", "") : "";
      String input = begun + line;
      begun = "";
      int code = 0;
      try {
        if (!line.isBlank() && input.matches("\\s*RECURSIVE\\s[\\w\\s(),]*")) {
          begun = input + "\n";
        } else if (!input.isBlank() && !input.matches("\\s*\\\\\\*.*")) {
          session.enter(input);
        }
      } catch (SpecException e) {
        if (session.isIncomplete(e) && !line.isBlank()) {
          begun = input + "\n";
        } else {
          code = session.report(e, err);
        }
      } catch (OutOfMemoryError e) {
        code = FailureMessages.report(e);
      }
      firstFailure = firstFailure == 0 ? code : firstFailure;
    }
    return firstFailure;
  }

  private void show(String prompt) {
    if (isInteractive) {
      err.print(prompt);
      err.flush();
    }
  }
}
