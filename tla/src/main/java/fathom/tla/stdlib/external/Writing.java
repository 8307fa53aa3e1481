package fathom.tla.stdlib.external;

import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.value.EvalError;
import java.io.IOException;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** What the operators that write files share. */
final class Writing {
  static final List<StandardOpenOption> REPLACE = List.of();
  static final List<StandardOpenOption> APPEND =
      List.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND);

  private Writing() {}

  static void attempt(
      EvalContext context, String path, byte[] content, List<StandardOpenOption> options)
      throws IOException {
    EvalEnvironment environment = context.environment();
    environment.externals().data.write(path, content, options, !environment.writesFiles());
  }

  /** Writes a file and returns true, or fails. */
  static boolean write(
      EvalContext context, String path, byte[] content, List<StandardOpenOption> options) {
    try {
      attempt(context, path, content, options);
      return true;
    } catch (IOException | IllegalArgumentException | UnsupportedOperationException e) {
      throw failure(path, e);
    }
  }

  static EvalError failure(String path, Exception cause) {
    return EvalError.inData("cannot write " + path + ": " + cause);
  }
}
