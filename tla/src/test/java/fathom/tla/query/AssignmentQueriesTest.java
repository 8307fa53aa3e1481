package fathom.tla.query;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.TlaModels;
import fathom.tla.compile.part.Part;
import fathom.tla.parse.Specs;
import fathom.tla.runtime.DeferredAssignment;
import fathom.tla.runtime.EvalContext;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepSource;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import java.util.BitSet;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Deferred assignments keep to their budgets, however many one state has, and to their epoch. */
class AssignmentQueriesTest {
  private static final int BUDGET_BYTES = 1 << 17;

  private ExplorationPlan plan;
  private Part action;
  private StateCursor cursor;
  private AssignmentQueries assignments;

  @Test
  void noMoreAreDeferredOnceTheirArgumentsFillTheBudget() {
    start("\\E i \\in x..200 : \\E t \\in {[k \\in 1..300 |-> i + x]} : x' = t[1 + x]");
    assertThat(deferAt(0).size).isPositive();
    assertThat(assignments.keyBytes()).isLessThan(2 * BUDGET_BYTES);
  }

  @Test
  void theTreesAreEmptiedBetweenTheStepsOfOneState() {
    start("\\E i \\in x..100 : x' = x + i");
    assignments.limit(1 << 10);
    IntList numbers = deferAt(1);
    assertThat(numbers.size).isEqualTo(100);
    for (int i = 0; i < numbers.size; i++) {
      assertThat(assignments.evaluate(numbers.items[i])).isBetween(0, 1 << 7);
    }
  }

  @Test
  void theTreesAreEmptiedWithTheTable() {
    start("x' = x + 1");
    for (int x : new int[] {0, 5}) {
      cursor.clearTable();
      int written = assignments.evaluate(deferAt(x).items[0]);
      assertThat(cursor.table.value(assignments.writes.items[written + 1]))
          .isEqualTo(IntValue.of(x + 1));
    }
  }

  @Test
  void completingStepsEndsWhenTheirValuesFillTheTable() {
    start("\\E i \\in x..200 : x' = [k \\in 1..300 |-> i + x]");
    cursor = new StateCursor(plan, 1 << 24);
    cursor.load(new Value[] {IntValue.of(0)}, 1);
    cursor.context.pending().allow(true);
    var source = new StepSource(plan, cursor, BUDGET_BYTES);
    IntList steps = new IntList();
    source.begin();
    source.list(action, steps);
    assertThat(source.hasOverflowed()).isFalse();
    assertThat(source.complete(steps.items, 0, steps.size, new IntList())).isFalse();
    assertThat(cursor.table.bytes()).isLessThan(2 * BUDGET_BYTES);
  }

  private void start(String next) {
    String body = "EXTENDS Integers\nVARIABLE x\nInit == x = 0\nNext == " + next;
    plan =
        TlaModels.compile(
                Specs.parse(body, "INIT Init NEXT Next"),
                new TlaModels.Settings(0, true, line -> {}))
            .plan();
    action = plan.parts(Part.Role.ACTION).get(0);
    cursor = new StateCursor(plan, 0);
    assignments =
        Objects.requireNonNull(Queries.install(cursor.context, BUDGET_BYTES)).assignments();
    assignments.limit(BUDGET_BYTES);
  }

  /** Runs the action, and returns the numbers of the assignments that it defers. */
  private IntList deferAt(int x) {
    IntList numbers = new IntList();
    EvalContext context = cursor.context;
    cursor.load(new Value[] {IntValue.of(x)}, 1);
    context.pending().allow(true);
    context.takeSteps(
        action.code(),
        () -> {
          for (var pending : context.pending().all()) {
            numbers.add(assignments.numberOf((DeferredAssignment) pending, new BitSet()));
          }
          context.pending().cover();
        });
    return numbers;
  }
}
