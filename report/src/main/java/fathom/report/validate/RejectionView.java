package fathom.report.validate;

import fathom.model.LogResult;
import fathom.model.Trace;
import fathom.report.text.ProblemView;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import java.util.List;

/** Shows why a log is not accepted: the line, the last matching state, and each false conjunct. */
public final class RejectionView {
  private static final int MAX_LINE_CHARS = 2000;
  private static final int MAX_VALUE_CHARS = 300;
  private static final int MAX_CANDIDATES = 5;

  private final StringBuilder out = new StringBuilder();
  private final boolean showsAll;

  private RejectionView(boolean showsAll) {
    this.showsAll = showsAll;
  }

  /**
   * Shows a log's result.
   *
   * @param showsAll whether long values and all candidates are shown
   */
  public static String render(ValidatedLog log, boolean showsAll) {
    var view = new RejectionView(showsAll);
    view.write(log);
    return view.out.toString();
  }

  private void write(ValidatedLog log) {
    LogResult result = log.result();
    LogResult.Line at = result.line();
    String heading =
        result.status() == LogResult.Status.FAILED ? "there is no answer" : log.reason();
    line(0, log.file() + (at == null ? "" : ":" + at.number()) + ": " + heading);
    if (at != null) {
      out.append('\n');
      line(2, "line " + at.number() + ": " + cut(at.text(), MAX_LINE_CHARS));
    }
    if (result.problem() != null) {
      out.append('\n').append(ProblemView.render(result.problem()).indent(2));
    }
    if (!result.reasons().isEmpty()) {
      out.append('\n');
      reasons(2, result.reasons());
    }
    if (result.mismatch() != null) {
      mismatch(result.mismatch());
    }
  }

  private void mismatch(LogResult.Mismatch mismatch) {
    out.append('\n');
    if (mismatch.state().isEmpty()) {
      line(2, "The spec has no initial state for this log.");
      return;
    }
    line(2, "The last matching state:");
    mismatch.state().forEach(it -> line(4, it.name() + " = " + cut(it.text(), MAX_VALUE_CHARS)));
    List<LogResult.Candidate> all = mismatch.candidates();
    int shown = showsAll ? all.size() : Math.min(all.size(), MAX_CANDIDATES);
    if (shown > 0) {
      out.append('\n');
      line(2, "Where each action stops, from the one that gets furthest:");
    }
    all.subList(0, shown).forEach(this::candidate);
    if (shown < all.size()) {
      line(4, "And " + (all.size() - shown) + " more, which --states shows.");
    }
  }

  private void candidate(LogResult.Candidate candidate) {
    line(4, String.join(" > ", candidate.definitions()));
    if (candidate.error() != null) {
      line(6, candidate.conjunct() + " has no value  at " + candidate.place());
      line(8, candidate.error());
    } else if (candidate.reasons().isEmpty()) {
      line(6, candidate.conjunct() + " is false  at " + candidate.place());
    }
    reasons(6, candidate.reasons());
  }

  private void reasons(int indent, List<Trace.Reason> reasons) {
    for (Trace.Reason reason : reasons) {
      int own = indent + 2 * reason.depth();
      if (reason.formula().isEmpty()) {
        line(own, TraceView.describe(reason));
      } else {
        line(own, TraceView.describe(reason) + "  at " + reason.place());
        reason.values().forEach(term -> line(own + 2, "where " + TraceView.describe(term)));
      }
    }
  }

  private String cut(String text, int most) {
    return showsAll ? text : shorten(text, most);
  }

  static String shorten(String text, int most) {
    return text.length() <= most ? text : text.substring(0, most) + " ...";
  }

  private void line(int indent, String text) {
    out.append(" ".repeat(indent)).append(TextFormat.line(text)).append('\n');
  }
}
