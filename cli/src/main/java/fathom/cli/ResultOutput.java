package fathom.cli;

import fathom.coordinator.node.JobDocuments;
import fathom.protocol.api.Document;
import fathom.report.CheckReport;
import fathom.report.json.ResultFile;
import fathom.report.progress.Console;
import fathom.report.text.Summary;
import fathom.worker.node.LaunchSettings;
import java.io.IOException;
import java.io.PrintStream;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/** Where a command shows and writes the result of a check that ran elsewhere. */
record ResultOutput(
    Console console, @Nullable ResultFile file, boolean jsonHasOut, OutputOptions output) {

  /** Fetches what is kept of a check. */
  interface Documents {
    String text(Document document) throws IOException;
  }

  /** Opens the file at once, so that a bad path changes no job. */
  static ResultOutput open(Arguments arguments, PrintStream out)
      throws ParseException, IOException {
    OutputOptions output = OutputOptions.of(arguments);
    output.exports().prepare();
    String json = RunOptions.json(arguments);
    boolean jsonHasOut = ResultFile.STANDARD_OUTPUT.equals(json);
    return new ResultOutput(
        new Console(
            jsonHasOut ? System.err : out, System.err, LaunchSettings.current().onTerminal()),
        json == null ? null : ResultFile.open(json),
        jsonHasOut,
        output);
  }

  /** Shows a result, and after it a hint. */
  void show(Documents documents, String hint) throws IOException {
    if (output.equals(OutputOptions.PLAIN)) {
      console.end(documents.text(Document.SUMMARY) + hint);
    } else {
      CheckReport account = JobDocuments.accountIn(documents.text(Document.ACCOUNT));
      console.endInPieces(
          sink -> {
            Summary.write(account, output.detail(), sink);
            sink.accept(hint);
          });
      System.err.print(output.exports().write(account));
    }
    if (file != null) {
      file.write(documents.text(Document.RESULT));
    }
  }
}
