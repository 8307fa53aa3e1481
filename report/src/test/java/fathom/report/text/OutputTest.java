package fathom.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.Trace;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Usage;
import fathom.protocol.Verdict;
import fathom.protocol.WorkerStatus;
import fathom.report.CheckReport;
import fathom.report.json.ResultJson;
import fathom.report.progress.Console;
import fathom.report.progress.PrintLimit;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import org.junit.jupiter.api.Test;

class OutputTest {
  private static final String STEERING = "[\\p{Cc}&&[^\\n\\t]]";

  @Property(tries = 100, seed = "1")
  void aSpecsTextNeverSteersTheTerminal(@ForAll @CharRange(to = 0xA0) String text)
      throws Exception {
    var bytes = new ByteArrayOutputStream();
    Console console = console(bytes);
    console.print(printed(text));
    console.end(Summary.render(accountOf(text)));
    assertThat(bytes.toString(UTF_8)).doesNotContainPattern(STEERING).contains("Verdict");

    String json = TextFormat.lines(ResultJson.render(accountOf(text)));
    assertThat(json).doesNotContainPattern(STEERING);
    JsonNode violation = new ObjectMapper().readTree(json).at("/violations/0");
    assertThat(violation.at("/error/message").asText()).isEqualTo(text);
    assertThat(violation.at("/trace/0/state/x").asText()).isEqualTo(text);
  }

  @Test
  void aLassoSaysWhereItGoesOn() {
    var step = new Trace.Step("Next", List.of());
    assertThat(
            TraceView.render(
                new Trace(List.of(step, step), null, List.of(), 0, null, null), false, 0))
        .endsWith("Back to state 1, for ever.\n");
    assertThat(
            TraceView.render(
                new Trace(List.of(step, step), null, List.of(), 1, null, null), false, 0))
        .endsWith("This state repeats for ever.\n");
  }

  @Test
  void aFloodOfPrintingIsThinnedOut() {
    var limit = new PrintLimit();
    assertThat(admitted(limit, 0)).isEqualTo(PrintLimit.FREE_LINES);
    assertThat(admitted(limit, 999_000_000)).isZero();
    assertThat(admitted(limit, 1_000_000_000)).isEqualTo(PrintLimit.LINES_PER_SECOND);
  }

  private static long admitted(PrintLimit limit, long nowNanos) {
    return IntStream.range(0, 50_000).filter(line -> limit.admits(nowNanos)).count();
  }

  private static Console console(ByteArrayOutputStream bytes) {
    var stream = new PrintStream(bytes, true, UTF_8);
    return new Console(stream, stream, false);
  }

  private static WorkerStatus printed(String line) {
    return new WorkerStatus(1, List.of(line), 0, Usage.NONE);
  }

  private static CheckReport accountOf(String text) throws Exception {
    var problem = new Problem(text, null, List.of(text));
    var value = new Trace.Variable("x", text, new ObjectMapper().writeValueAsString(text));
    var violation =
        new Result.Violation(
            new Finding(Outcome.INVARIANT, text, text, true),
            new Trace(List.of(new Trace.Step(text, List.of(value))), problem));
    var result =
        new Result(
            Verdict.of(Outcome.INVARIANT),
            problem,
            List.of(violation),
            List.of(1L),
            1,
            null,
            List.of(),
            List.of(new Recovery(1, text)),
            Coverage.NONE,
            List.of(),
            null,
            List.of(),
            null,
            false);
    return new CheckReport(result, Path.of("M.tla"), null, "1", Duration.ZERO);
  }
}
