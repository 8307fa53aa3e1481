package fathom.tla.compile.lower;

import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.syntax.Expr;
import java.util.List;
import java.util.Objects;

/** Lowers an expression for its value. */
public record Expressions(Lowering lowering) {

  Ir lower(ScopedExpr term) {
    return IrBuilder.constantIfPure(
        term.site(), lowering.failedCalls.ofValue(term, dispatch(term)));
  }

  private Ir dispatch(ScopedExpr term) {
    Expr expr = term.expr();
    if (expr instanceof Expr.Apply apply) {
      return lowering.calls.apply(term, apply);
    } else if (expr instanceof Expr.Builtin builtin) {
      return lowering.builtins.lower(term, builtin.operator());
    } else if (expr instanceof Expr.Int integer) {
      return IrBuilder.integer(integer.value());
    } else if (expr instanceof Expr.Text text) {
      return IrBuilder.literal(lowering.names.string(text.value()));
    } else if (expr instanceof Expr.ModelValue model) {
      return IrBuilder.literal(lowering.names.modelValue(model.name()));
    } else if (expr instanceof Expr.Binding binding) {
      return QuantifierScreen.around(lowering, term, lowering.binders.lower(term, binding));
    } else if (expr instanceof Expr.RecursiveFunction) {
      return lowering.binders.lazyFunction(term);
    } else if (expr instanceof Expr.Except except) {
      return lowering.accesses.except(term, except);
    } else if (expr instanceof Expr.At) {
      return lowering.accesses.oldValue(term);
    } else if (expr instanceof Expr.OperatorArgument operator) {
      return lowering.calls.closure(term, operator.symbol());
    } else if (expr instanceof Expr.Invalid invalid) {
      return Primitives.fail(term.site(), invalid.reason());
    }
    Resolver.Entered entered =
        Objects.requireNonNull(lowering.resolver.enter(term, EvaluationMode.VALUE));
    return entered.bind(lower(entered.term()));
  }

  /** Lowers {@code IF} or {@code CASE}, with the given meaning for what stands in the arms. */
  public Ir conditional(ScopedExpr term, Class<?> type, Arm arm) {
    List<ScopedExpr> operands = term.operands();
    int guarded = operands.size() / 2 * 2;
    Ir rest =
        guarded < operands.size()
            ? arm.lower(operands.get(guarded))
            : IrBuilder.as(
                term.site(), type, Primitives.fail(term.site(), "no arm of a CASE is true"));
    for (int i = guarded - 2; i >= 0; i -= 2) {
      Ir test = lowering.truth(operands.get(i));
      rest = IrBuilder.choice(term.site(), test, arm.lower(operands.get(i + 1)), rest);
    }
    return rest;
  }

  /** Lowers part of an expression. */
  public interface Arm {
    Ir lower(ScopedExpr term);
  }
}
