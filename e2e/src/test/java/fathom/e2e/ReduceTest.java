package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.e2e.Fathom.Ended;
import org.junit.jupiter.api.Test;

/** {@code --reduce} from the command line, through a checkpoint and onto other processes. */
class ReduceTest extends CommandTestBase {
  @Test
  void isPointedToAndGoesOnFromACheckpointOnTwoNodes() throws Exception {
    String ring =
        fathom.spec(
            "Ring",
            """
            VARIABLES x, steps
            Init == x = 0 /\\ steps = 0
            Next == x' = (x + 1) % 20 /\\ steps' = steps + 1
            Small == x * x < 400
            """,
            "INIT Init NEXT Next INVARIANT Small");

    Ended plain = fathom.check(ring, "--max-depth=3", "--dir=plain");
    assertThat(plain.err()).contains("Hint: --reduce can merge states that differ only in steps.");

    fathom.check(ring, "--reduce", "--max-depth=5", "--dir=run");
    Ended refused = fathom.check(ring, "--dir=run", "--resume");
    assertThat(refused.out() + refused.err()).contains("--reduce was given, and is now not given.");

    Ended ended =
        fathom.check(ring, "--reduce", "--dir=run", "--resume", "--nodes=2", "--memory=512m");
    assertThat(ended.result().get("verdict").asText()).isEqualTo("ok");
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(20);
    assertThat(ended.result().at("/checked/merged/0").asText()).endsWith(": steps.");
    assertThat(ended.out()).containsPattern("Merged +Dropped, .*: steps\\.");
  }

  @Test
  void tlcShowsATraceThoughADroppedFieldOrdersTheSteps() throws Exception {
    String spec =
        fathom.spec(
            "Twins",
            """
            CONSTANT Procs
            VARIABLES msgs, pc, owner, tmp
            Init == LET f == CHOOSE q \\in Procs : TRUE IN
                    /\\ msgs = {[at |-> IF q = f THEN 2 ELSE 1, to |-> q] : q \\in Procs}
                    /\\ pc = 0 /\\ owner = {} /\\ tmp = [q \\in Procs |-> IF q = f THEN 0 ELSE 1]
            Take == /\\ pc = 0 /\\ tmp' = [q \\in Procs |-> 5]
                    /\\ \\E m \\in msgs : owner' = {m.to}
            Test == pc = 1 /\\ (\\A q \\in Procs : tmp[q] = 5) /\\ UNCHANGED <<owner, tmp>>
            Wait == pc = 2 /\\ UNCHANGED <<owner, tmp>>
            Next == (Take \\/ Test \\/ Wait) /\\ pc' = (pc + 1) % 4 /\\ UNCHANGED msgs
            Free == pc = 3 => \\A p \\in Procs : p \\notin owner
            """,
            "INIT Init NEXT Next INVARIANT Free CONSTANT Procs = {p1, p2}");
    Ended ended = fathom.await(fathom.start("tlc", spec, "--reduce"));
    assertThat(ended.exitCode()).isEqualTo(12);
    assertThat(ended.out()).contains("State 4:");
  }

  @Test
  void keepsTheViewByWhichAPostconditionCountsStutteringSteps() throws Exception {
    String spec =
        fathom.spec(
            "Stutter",
            """
            VARIABLE x
            Init == x = 0
            Next == TLCGet("level") < 5 /\\ x' = x
            View == <<x, TLCGet("level")>>
            AllTaken == TLCGet("stats").diameter = 5
            """,
            "INIT Init NEXT Next VIEW View POSTCONDITION AllTaken CHECK_DEADLOCK FALSE");
    Ended ended = fathom.check(spec, "--reduce");
    ended.assertVerdict("ok", 0);
    assertThat(ended.out()).contains("--reduce changes nothing, because the postcondition");
  }

  @Test
  void keepsTheViewOfASpecThatReadsTheQueue() throws Exception {
    String spec =
        fathom.spec(
            "Queue",
            """
            VARIABLES x, unread
            Init == x = 0 /\\ unread = 0
            Next == x < 4 /\\ x' = x + 1 /\\ unread' \\in 0..2
            View == x
            Narrow == TLCGet("queue") <= 1
            """,
            "INIT Init NEXT Next VIEW View INVARIANT Narrow CHECK_DEADLOCK FALSE");
    Ended ended = fathom.check(spec, "--reduce");
    assertThat(ended.exitCode()).isZero();
    assertThat(ended.result().get("distinct").asLong()).isEqualTo(5);
    assertThat(ended.out()).contains("changes nothing, because Narrow", "the order of the search");
  }

  @Test
  void keepsAnUnprovedViewThatHoldsTheDepthWhichARuleReads() throws Exception {
    String spec =
        fathom.spec(
            "Deep",
            """
            VARIABLES x, y
            Init == x = 0 /\\ y = 0
            Next == y = 0 /\\ UNCHANGED <<x, y>>
            View == <<x, TLCGet("level")>>
            Shallow == TLCGet("level") < 5
            """,
            "INIT Init NEXT Next VIEW View INVARIANT Shallow");
    fathom.check(spec, "--reduce").assertVerdict("invariant", 12);
  }
}
