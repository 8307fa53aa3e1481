package fathom.tla.compile.lower;

import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Functions;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Recognises {@code [k \in S |-> f[k]]} and {@code [k \in S |-> IF k = x THEN e ELSE f[k]]}, which
 * is how specs add a key to a function or take one away. Where f is part of the state, and S is
 * nearly its domain, the result is a change of f, and the other keys are not read.
 */
record FunctionPatches(Lowering lowering) {
  private static final Primitive CAN_PATCH = Primitive.of(Functions.class, "canPatch");
  private static final Primitive IS_CHEAP = Primitive.of(Sets.class, "isCheap");
  private static final Primitive PATCH = Primitives.operation("patch");

  /**
   * Returns code that tries that before the plain code, or the plain code itself.
   *
   * @param rule computes the value at a key
   */
  Ir lower(ScopedExpr term, Ir set, Routine rule, Ir plain) {
    Expr.Binding binding = (Expr.Binding) term.expr();
    Expr.Bound bound = binding.bounds().get(0);
    if (binding.bounds().size() > 1 || bound.isTuple() || rule.facts().has(CodeFacts.IMPURE)) {
      return plain;
    }
    Symbol key = bound.names().get(0);
    ScopedExpr copy = term.at(binding.body());
    List<ScopedExpr> exceptions = new ArrayList<>();
    while (copy.is(Operator.IF)) {
      ScopedExpr exception = comparedWith(copy.operand(0), key);
      if (exception == null) {
        return plain;
      }
      exceptions.add(exception);
      copy = copy.operand(2);
    }
    if (!copy.is(Operator.APPLY)
        || !isName(copy.operand(1), key)
        || !isOtherName(copy.operand(0), key)) {
      return plain;
    }
    Ir function = lowering.value(copy.operand(0));
    if (!FlatLoops.mayBeFlat(function)) {
      return plain;
    }
    CodeSite site = term.site();
    Ir keys = IrBuilder.values(site, exceptions.stream().map(lowering::value).toList());
    Ir patched =
        lowering.locals.with(
            site,
            function,
            known ->
                IrBuilder.choice(
                    site,
                    IrBuilder.invoke(site, CAN_PATCH, known),
                    IrBuilder.invoke(site, PATCH, known, set, keys, IrBuilder.closure(rule)),
                    IrBuilder.literal(BoolValue.FALSE)));
    // The plain code may never evaluate what fails here. FALSE stands for no result.
    Ir none = IrBuilder.literal(BoolValue.FALSE);
    Ir tried = lowering.locals.attempt(site, IrBuilder.as(site, Value.class, patched), none);
    return lowering.locals.with(
        site,
        IrBuilder.choice(site, IrBuilder.invoke(site, IS_CHEAP, set), tried, none),
        result -> IrBuilder.choice(site, IrBuilder.invoke(site, CAN_PATCH, result), result, plain));
  }

  /** Returns x, if a test is {@code key = x} or {@code x = key} and x is free of the key. */
  private static @Nullable ScopedExpr comparedWith(ScopedExpr test, Symbol key) {
    for (int side = 0; side < 2 && test.is(Operator.EQUAL); side++) {
      ScopedExpr other = test.operand(1 - side);
      if (isName(test.operand(side), key) && !SyntaxQueries.mentions(other.expr(), key)) {
        return other;
      }
    }
    return null;
  }

  private static boolean isName(ScopedExpr term, Symbol name) {
    return term.expr() instanceof Expr.Apply apply && apply.symbol() == name;
  }

  private static boolean isOtherName(ScopedExpr term, Symbol name) {
    return term.expr() instanceof Expr.Apply apply
        && apply.arguments().isEmpty()
        && apply.symbol() != name;
  }
}
