package fathom.tla.compile.lower;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.runtime.Operations;
import fathom.tla.value.Value;
import java.util.List;

/**
 * Lowers {@code x' = e} in a step, so that the memo can {@linkplain DeferredAssignment defer} it.
 */
final class Assignments {
  static final Primitive ASSIGN = Primitives.context("assign");
  private static final Primitive MAY_DEFER = Primitives.context("mayDefer");
  private static final Primitive DEFER =
      Primitive.of(Operations.class, "defer", CodeFacts.STATEFUL);

  private Assignments() {}

  static Ir deferrable(CodeSite site, Ir variable, Ir value) {
    Ir assignment = IrBuilder.invoke(site, ASSIGN, variable, value);
    if (value.facts().has(CodeFacts.IMPURE | CodeFacts.TRIES_STEPS) || !readsState(value)) {
      return assignment;
    }
    Routine routine = Routine.of(List.of(), IrBuilder.as(site, Value.class, assignment));
    Ir isDeferred =
        IrBuilder.and(
            site,
            IrBuilder.invoke(site, MAY_DEFER),
            IrBuilder.invoke(site, DEFER, variable, IrBuilder.closure(routine)));
    return IrBuilder.unless(site, isDeferred, IrBuilder.call(site, routine, List.of()));
  }

  /** An {@code EXCEPT} that only overwrites keys reads nothing. */
  private static boolean readsState(Ir code) {
    if (code instanceof Ir.Invoke invoke) {
      return invoke.primitive() == Accesses.UPDATE_FIND
          || (invoke.primitive() != Accesses.START_EXCEPT
              && (invoke.primitive().effects() & CodeFacts.STATEFUL) != 0)
          || invoke.arguments().stream().anyMatch(Assignments::readsState);
    } else if (code instanceof Ir.Let let) {
      return readsState(let.value()) || readsState(let.body());
    } else if (code instanceof Ir.If choice) {
      return readsState(choice.test())
          || readsState(choice.then())
          || readsState(choice.otherwise());
    }
    return code.facts().has(CodeFacts.STATEFUL);
  }
}
