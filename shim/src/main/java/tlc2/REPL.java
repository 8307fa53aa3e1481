package tlc2;

import fathom.shim.OriginalTool;

/**
 * Starts the real evaluator of expressions, under the name by which editors and scripts know it.
 */
public final class REPL {
  private REPL() {}

  public static void main(String[] args) {
    System.exit(OriginalTool.run("tlc2.REPL", args));
  }
}
