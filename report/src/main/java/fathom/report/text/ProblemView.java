package fathom.report.text;

import fathom.model.Problem;

/** Shows an error as compilers do, so that an editor can jump to its place. */
public final class ProblemView {
  private ProblemView() {}

  public static String render(Problem problem) {
    var out = new StringBuilder();
    if (problem.place() != null) {
      out.append(problem.place()).append(": ");
    }
    out.append(problem.message().replace("\n", "\n  ")).append('\n');
    for (String detail : problem.details()) {
      out.append("  ").append(detail.replace("\n", "\n  ")).append('\n');
    }
    return TextFormat.lines(out.toString());
  }
}
