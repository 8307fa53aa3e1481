package fathom.tla.memo;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.TlaModels;
import fathom.tla.compile.part.Part;
import fathom.tla.parse.Specs;
import fathom.tla.state.FlatCollection;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Interval;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Counts the runs and the memory that a memo takes, on a flat set {@code s} and a number. */
class MemoTest {
  private StateCursor cursor;
  private Memo memo;
  private int runs;

  @Test
  void aHandlerRunsForEachMessageAndNotForEachState() {
    start("\\E m \\in s : m > x /\\ s' = (s \\ {m}) \\cup {-m} /\\ x' = x", 1 << 24);
    for (int members = 0; members < 1 << 10; members++) {
      assertThat(stepsAt(setOf(members), 0)).isEqualTo(Integer.bitCount(members));
    }
    assertThat(runs).isEqualTo(1 + 10);
  }

  @Test
  void aGuardOverAllMessagesRunsForEachAnswerAndNotForEachState() {
    start("Cardinality({m \\in s : m > x}) > 2 /\\ x' = 1 /\\ s' = s", 1 << 24);
    for (int members = 0; members < 1 << 10; members++) {
      assertThat(stepsAt(setOf(members), 0)).isEqualTo(Integer.bitCount(members) > 2 ? 1 : 0);
    }
    assertThat(runs).isEqualTo(11);
  }

  /** The product is 0 without a look at the set only in the first run. */
  @Test
  void aRunThatReadsOtherwiseThanBeforeIsNotKeptUnderItsOldReads() {
    start("UNCHANGED <<s, x>>", 1 << 24);
    Memo.Runner product =
        (part, output) -> {
          int size = runs++ == 0 ? 0 : Values.asSet(cursor.view.variable(0, false)).size();
          output.add(size * Values.asInt(cursor.view.variable(1, false)));
        };
    memo = new Memo(1, cursor.view, product, 1 << 24);
    for (int x = 0; x < 3; x++) {
      for (int size = 0; size < 3; size++) {
        cursor.load(new Value[] {new Interval(1, size), IntValue.of(x)}, 1);
        IntList output = new IntList();
        memo.collect(output);
        assertThat(Arrays.copyOf(output.items, output.size)).containsExactly(size * x);
      }
    }
  }

  @Test
  void thePairsOfOneLargeSetDoNotFillTheTree() {
    start("\\E a, b \\in s : x + a = b /\\ x' = a /\\ s' = s", 1 << 16);
    assertThat(stepsAt(new Interval(1, 400).explicit(), 1)).isEqualTo(399);
    assertThat(runs).isLessThan(400 * 400 / 10);
  }

  @Test
  void theResultsOfOneQueryAreDroppedWhenTheyOutgrowTheBudget() {
    start("(\\A m \\in s : m + x > 0) /\\ UNCHANGED <<s, x>>", 1 << 16);
    stepsAt(setOf(255), 0);
    long epoch = cursor.view.reads.epoch();
    for (int x = 1; x < 500; x++) {
      assertThat(stepsAt(setOf(255), x)).isEqualTo(1);
    }
    assertThat(cursor.view.reads.epoch()).isGreaterThan(epoch);
  }

  @Test
  void aLargeArgumentOfAQueryCountsInTheBudget() {
    start(
        "(LET t == {x + i : i \\in 1..9000} IN t # {} /\\ \\A m \\in s : m \\in t) = TRUE"
            + " /\\ UNCHANGED <<s, x>>",
        1 << 16);
    stepsAt(setOf(1), 0);
    long epoch = cursor.view.reads.epoch();
    for (int x = 1; x < 4; x++) {
      assertThat(stepsAt(setOf(1), x)).isZero();
    }
    assertThat(cursor.view.reads.epoch()).isGreaterThan(epoch);
  }

  @Test
  void aKeyFromAnotherThreadCountsInTheTable() {
    start("UNCHANGED <<s, x>>", 1 << 16);
    FlatCollection set = cursor.view.flatSlots().flatten(0, true);
    cursor.view.flatSlots().key(set, FunctionValue.tuple(new Interval(1, 9000).explicit()));
    assertThat(cursor.table.bytes()).isGreaterThan(9000 * Integer.BYTES);
  }

  private void start(String next, long budgetBytes) {
    String body =
        "EXTENDS Integers, FiniteSets\nVARIABLES s, x\nInit == s = {} /\\ x = 0\nNext == " + next;
    ExplorationPlan plan =
        TlaModels.compile(
                Specs.parse(body, "INIT Init NEXT Next"),
                new TlaModels.Settings(0, true, line -> {}))
            .plan();
    List<Part> parts = plan.parts(Part.Role.ACTION);
    cursor = new StateCursor(plan, budgetBytes);
    cursor.view.flatSlots().flatten(0, true);
    Memo.Runner runner =
        (part, output) -> {
          runs++;
          cursor.takeSteps(parts.get(part), output);
        };
    memo = new Memo(parts.size(), cursor.view, runner, budgetBytes).forking(cursor.context, parts);
  }

  /** Returns the set of the numbers from 1 that have a bit. */
  private static FiniteSet setOf(int bits) {
    return FiniteSet.of(
        IntStream.rangeClosed(1, Integer.SIZE - 1)
            .filter(number -> (bits >> (number - 1) & 1) != 0)
            .mapToObj(IntValue::of)
            .toArray(Value[]::new));
  }

  private int stepsAt(FiniteSet set, int number) {
    cursor.load(new Value[] {set, IntValue.of(number)}, 1);
    IntList steps = new IntList();
    memo.collect(steps);
    int count = 0;
    for (int at = 0; at < steps.size; at = StateCursor.end(steps.items, at)) {
      count++;
    }
    return count;
  }
}
