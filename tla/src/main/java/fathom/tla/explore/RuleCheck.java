package fathom.tla.explore;

import fathom.model.Finding;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.tla.compile.part.Part;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What the config's safety rules and constraints say of a state and of the step to it. Unlike a
 * search, a person may go on past either.
 *
 * @param excludedBy the constraints that are false
 * @param errors of the rules and constraints that have no value
 */
public record RuleCheck(List<Finding> broken, List<String> excludedBy, List<Problem> errors) {

  /** Evaluates each rule up to its first conjunct that is not true. */
  static RuleCheck of(
      Visit visit, ExplorationPlan plan, StateCursor cursor, Predicate<Part> mayRun) {
    var check = new RuleCheck(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    Visit before = visit.before;
    cursor.clearTable();
    cursor.load(visit.state, visit.depth);
    check.test(Part.Role.INVARIANT, plan, cursor, mayRun);
    check.test(Part.Role.CONSTRAINT, plan, cursor, mayRun);
    if (before == null) {
      check.test(Part.Role.INITIAL_PROPERTY, plan, cursor, mayRun);
    } else {
      cursor.loadStep(before.state, visit.state, before.depth);
      check.test(Part.Role.STEP_PROPERTY, plan, cursor, mayRun);
      check.test(Part.Role.ACTION_CONSTRAINT, plan, cursor, mayRun);
    }
    return check;
  }

  private void test(
      Part.Role role, ExplorationPlan plan, StateCursor cursor, Predicate<Part> mayRun) {
    Set<String> decided = new HashSet<>();
    for (Part part : plan.parts(role)) {
      try {
        if (decided.contains(part.name()) || !mayRun.test(part) || cursor.holds(part)) {
          continue;
        } else if (role.isRule()) {
          Outcome kind = role == Part.Role.INVARIANT ? Outcome.INVARIANT : Outcome.PROPERTY;
          broken.add(new Finding(kind, part.name(), "", true));
        } else {
          excludedBy.add(part.name());
        }
      } catch (EvalError | StackOverflowError e) {
        errors.add(plan.errors().of(e, part));
      }
      decided.add(part.name());
    }
  }
}
