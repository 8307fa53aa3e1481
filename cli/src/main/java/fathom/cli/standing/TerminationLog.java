package fathom.cli.standing;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.cli.output.Account;
import fathom.cli.output.ProblemView;
import fathom.cli.output.Summary;
import fathom.cli.output.Text;
import fathom.protocol.Result;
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

  void write(Account account) {
    if (file == null) {
      return;
    }
    Result result = account.result();
    var text = new StringBuilder(Summary.verdict(account)).append('\n');
    Summary.facts(account).stream()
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
        .encode(CharBuffer.wrap(Text.lines(text.toString())), bytes, true);
    try {
      Files.write(file, Arrays.copyOf(bytes.array(), bytes.position()));
    } catch (IOException e) {
      Log.line("cannot write " + file + ": " + Text.reason(e));
    }
  }
}
