package fathom.tla.compile.lower;

import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.runtime.FailedCalls;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the body of each definition that has parameters under {@link FailedCalls}, whether it is
 * called or inlined. For the search it adds nothing.
 */
public final class FailedCallCode {
  private static final Primitive RUN = Primitive.of(FailedCalls.class, "run");

  private final Lowering lowering;
  private boolean isOn;

  FailedCallCode(Lowering lowering) {
    this.lowering = lowering;
  }

  public void turnOn() {
    isOn = true;
  }

  public boolean isOn() {
    return isOn;
  }

  /** Takes the code that gives a term's value. */
  Ir ofValue(ScopedExpr term, Ir code) {
    return isOn ? around(term, code, true) : code;
  }

  /** Takes code that also runs whatever comes after the term. */
  public Ir ofAction(ScopedExpr term, Ir code) {
    return isOn ? around(term, code, false) : code;
  }

  private Ir around(ScopedExpr term, Ir code, boolean isValue) {
    Definition definition = term.scope().definition();
    boolean isPrimitive = code.type().isPrimitive();
    if (definition == null
        || definition.arity() == 0
        || definition.body() != term.expr()
        || !(isPrimitive || Value.class.isAssignableFrom(code.type()))) {
      return code;
    }
    CodeSite site = term.site();
    List<ScopedExpr> parameters = new ArrayList<>();
    for (Symbol parameter : definition.parameters()) {
      parameters.add(
          term.at(
              parameter.arity() == 0
                  ? new Expr.Apply(parameter, List.of(), parameter.place())
                  : new Expr.OperatorArgument(parameter, parameter.place())));
    }
    Ir run =
        IrBuilder.invoke(
            site,
            RUN,
            IrBuilder.literal(definition.name()),
            IrBuilder.truth(isValue),
            lowering.explanations.arguments(site, parameters),
            ActionCalls.asClosure(site, code));
    return isPrimitive ? IrBuilder.as(site, code.type(), run) : run;
  }
}
