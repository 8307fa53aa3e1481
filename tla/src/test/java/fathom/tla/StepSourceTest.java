package fathom.tla;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Outcome;
import fathom.model.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** States with more steps than a small budget can list come to the same as with a large one. */
class StepSourceTest {
  private static final long STREAMS = 1 << 16;
  private static final long LISTS = 1 << 28;
  private static final String PLAIN = "INIT Init NEXT Next CHECK_DEADLOCK FALSE ";

  @TempDir Path folder;
  private final List<String> printed = new ArrayList<>();

  @Test
  void theMemoKeepsNoListWithStepsMissing() throws IOException {
    // Wide reads only x, so the second initial state would find the first one's list.
    assertSpace(
        """
        VARIABLES x, y
        Init == x = 0 /\\ y \\in 1..2
        Wide == x = 0 /\\ x' \\in 1..5000 /\\ y' = y
        Narrow == x = 0 /\\ x' = -1 /\\ y' = y
        Next == Narrow \\/ Wide
        """,
        PLAIN,
        10_004,
        10_004);
  }

  @Test
  void streamedStepsKeepTheirWeightsAndMeetTheConstraints() throws IOException {
    assertSpace(
        """
        VARIABLES f, n
        Init == f = <<0, 0>> /\\ n = 0
        Next == (n = 0 \\/ n < 1) /\\ n' \\in 1..6000 /\\ f' = [f EXCEPT ![1 + (n' % 2)] = n']
        Small == f[1] <= 4000
        Skip == n' # 7
        """,
        PLAIN + "CONSTRAINT Small ACTION_CONSTRAINT Skip", 5000, 12_001);
  }

  @Test
  void aSymmetryMergesStreamedSteps() throws IOException {
    assertSpace(
        """
        CONSTANT P
        VARIABLES f, done
        Init == f = [p \\in P |-> 0] /\\ done = FALSE
        Next == ~done /\\ done' = TRUE /\\ f' \\in [P -> 1..70]
        Perms == Permutations(P)
        """,
        PLAIN + "CONSTANT P = {a, b} SYMMETRY Perms",
        1 + 70 * 71 / 2,
        4901);
  }

  @Test
  void eachLineIsPrintedOnce() throws IOException {
    check(
        """
        VARIABLE x
        Init == x = 0
        Next == x = 0 /\\ x' \\in 1..3000 /\\ PrintT(x')
        """,
        PLAIN,
        STREAMS);
    assertThat(printed).isEqualTo(IntStream.rangeClosed(1, 3000).mapToObj(i -> "" + i).toList());
  }

  @Test
  void aTraceLeadsThroughAStateWithManySteps() throws IOException {
    PlainSearch.Result result =
        check(
            """
            VARIABLE x
            Init == x = 0
            Next == (x = 0 /\\ x' \\in 1..40000) \\/ (x = 39999 /\\ x' = -1)
            Inv == x >= 0
            """,
            PLAIN + "INVARIANT Inv",
            STREAMS);
    assertThat(result.outcome()).isEqualTo(Outcome.INVARIANT);
    assertThat(result.trace())
        .map(step -> step.state().get(0))
        .map(Trace.Variable::text)
        .containsExactly("0", "39999", "-1");
  }

  @Test
  void anErrorInALateStepIsFound() throws IOException {
    String body =
        """
        VARIABLE x
        Init == x = 0
        Next == x = 0 /\\ x' \\in 1..40000 /\\ 1 \\div (39000 - x') < 2
        """;
    PlainSearch.Result result = check(body, PLAIN, STREAMS);
    assertThat(result.outcome()).isEqualTo(Outcome.SPEC_ERROR);
    assertThat(result.trace()).hasSize(1);
  }

  @Test
  void fairnessSeesEveryStreamedStep() throws IOException {
    // Only the very last step of the first state changes anything.
    String body =
        """
        VARIABLE x
        Init == x = 0
        Next == \\E i \\in (x + 1)..3000 : x' = IF i = 3000 THEN i ELSE x
        Spec == Init /\\ [][Next]_x /\\ WF_x(Next)
        Leaves == <>(x = 3000)
        Stays == <>[](x = 0)
        """;
    String config = "SPECIFICATION Spec CHECK_DEADLOCK FALSE PROPERTY ";
    assertThat(check(body, config + "Leaves", STREAMS).outcome()).isNull();
    assertThat(check(body, config + "Stays", STREAMS).outcome()).isEqualTo(Outcome.LIVENESS);
  }

  private void assertSpace(String body, String config, long distinct, long generated)
      throws IOException {
    for (long budgetBytes : new long[] {STREAMS, LISTS}) {
      PlainSearch.Result result = check(body, config, budgetBytes);
      assertThat(result.outcome()).as("%s", result.problem()).isNull();
      assertThat(List.of(result.distinct(), result.generated()))
          .isEqualTo(List.of(distinct, generated));
    }
  }

  private PlainSearch.Result check(String body, String config, long budgetBytes)
      throws IOException {
    String text = "---- MODULE M ----\nEXTENDS Integers, TLC\n" + body + "====\n";
    return PlainSearch.check(
        Files.writeString(folder.resolve("M.tla"), text),
        Files.writeString(folder.resolve("M.cfg"), config),
        List.of(),
        new TlaModels.Settings(0, true, printed::add),
        budgetBytes);
  }
}
