package fathom.runner.remote;

import fathom.coordinator.node.JobDocuments;
import fathom.protocol.Engine;
import fathom.protocol.api.Document;
import fathom.report.CheckReport;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.text.TextFormat;
import fathom.runner.OutputOptions;
import java.io.IOException;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Where a command shows and writes the result of a check that ran elsewhere. */
record ResultOutput(Console console, @Nullable ResultFile file, OutputOptions output) {

  /** Fetches what is kept of a check. */
  interface Documents {
    String text(Document document) throws IOException;
  }

  /** Opens the file at once, so that a bad path changes no job. */
  static ResultOutput open(OutputOptions output, PrintStream out) throws IOException {
    output.exports().prepare();
    String json = output.json();
    return new ResultOutput(
        output.console(out), json == null ? null : ResultFile.open(json), output);
  }

  /** Tells the user, if a stored result is not this engine's. */
  static void noteIfOtherEngine(Engine ofResult) {
    if (!ofResult.equals(Engine.current())) {
      System.err.println(
          TextFormat.line(
              "This result was given by %s. This is %s, whose verdict may differ."
                  .formatted(ofResult, Engine.current())));
    }
  }

  /** Shows a result, and after it a hint. */
  void show(Documents documents, String hint) throws IOException {
    if (output.isPlain() && console.columns() == 0) {
      console.end(documents.text(Document.SUMMARY) + hint);
    } else {
      CheckReport report = JobDocuments.accountIn(documents.text(Document.ACCOUNT));
      output.summarize(report, hint, console);
      System.err.print(output.exports().write(report));
    }
    if (file != null) {
      file.write(documents.text(Document.RESULT));
    }
  }
}
