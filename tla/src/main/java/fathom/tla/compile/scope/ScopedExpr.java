package fathom.tla.compile.scope;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.ir.CodeSite;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.ArrayList;
import java.util.List;

/** An expression with the scope in which to read it. */
public record ScopedExpr(Expr expr, Scope scope) {
  public ScopedExpr at(Expr other) {
    return new ScopedExpr(other, scope);
  }

  public CodeSite site() {
    return scope.site(expr);
  }

  public boolean is(Operator operator) {
    return expr instanceof Expr.Builtin builtin && builtin.operator() == operator;
  }

  /** Whether it is an {@code IF} or a {@code CASE}. */
  public boolean isConditional() {
    return is(Operator.IF) || is(Operator.CASE);
  }

  public boolean binds(Expr.Binder binder) {
    return expr instanceof Expr.Binding binding && binding.binder() == binder;
  }

  /** Returns the operands of a built-in operator. */
  public List<ScopedExpr> operands() {
    List<ScopedExpr> operands = new ArrayList<>();
    for (Expr argument : ((Expr.Builtin) expr).arguments()) {
      operands.add(at(argument));
    }
    return operands;
  }

  /** Returns the body of a quantifier or constructor, without binding its names. */
  public ScopedExpr body() {
    return at(((Expr.Binding) expr).body());
  }

  /** Returns the error that refuses something at this place. */
  public SpecException unsupported(String what) {
    return new SpecException(Outcome.UNSUPPORTED, what + " is not supported", expr.place());
  }

  /** Returns the arguments of an applied symbol. */
  public List<ScopedExpr> arguments() {
    return ((Expr.Apply) expr).arguments().stream().map(this::at).toList();
  }

  public ScopedExpr operand(int index) {
    return at(((Expr.Builtin) expr).arguments().get(index));
  }
}
