package fathom.runner;

import fathom.report.CheckReport;
import fathom.report.export.Exports;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.text.Summary;
import fathom.worker.node.LaunchSettings;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/**
 * How a result is shown and written, wherever the check ran.
 *
 * @param json the result file's name, or {@link ResultFile#STANDARD_OUTPUT}
 */
public record OutputOptions(@Nullable String json, Summary.Detail detail, Exports exports) {
  public boolean hasJsonOnStdout() {
    return ResultFile.STANDARD_OUTPUT.equals(json);
  }

  /** Whether the default summary is all that is wanted, apart from the result file. */
  public boolean isPlain() {
    return detail.equals(Summary.Detail.NONE) && exports.equals(Exports.NONE);
  }

  /** Returns a console that prints to {@code out}, unless the result file is printed instead. */
  public Console console(PrintStream out) {
    return new Console(
        hasJsonOnStdout() ? System.err : out, System.err, LaunchSettings.current().onTerminal());
  }

  /** Prints the summary, and after it a hint. */
  public void summarize(CheckReport report, String hint, Console console) {
    console.endInPieces(
        sink -> {
          Summary.write(report, detail, console.columns(), sink);
          sink.accept(hint);
        });
  }
}
