package fathom.coordinator.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.progress.OperatorLog;
import fathom.report.text.ProblemView;
import fathom.report.text.Summary;
import fathom.report.text.TextFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The few lines in which a scheduler shows how a check has ended, with the verdict first.
 *
 * @param file null if none is asked for
 */
public record TerminationLog(@Nullable Path file) {
  /** Of a longer one, Kubernetes would keep the end. */
  private static final int MAX_BYTES = 4096;

  void write(CheckReport report) {
    if (file == null) {
      return;
    }
    Result result = report.result();
    var text = new StringBuilder(Summary.verdict(report)).append('\n');
    Summary.facts(report).stream()
        .filter(fact -> fact.label().equals("States"))
        .forEach(fact -> text.append(fact.text()).append('\n'));
    if (result.problem() != null) {
      text.append(ProblemView.render(result.problem()));
    }
    // The encoder stops before the first character that does not fit.
    ByteBuffer bytes = ByteBuffer.allocate(MAX_BYTES);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(CharBuffer.wrap(TextFormat.lines(text.toString())), bytes, true);
    try {
      Files.write(file, Arrays.copyOf(bytes.array(), bytes.position()));
    } catch (IOException e) {
      OperatorLog.line("cannot write " + file + ": " + TextFormat.reason(e));
    }
  }
}
