package fathom.model.compile;

import fathom.model.ir.Site;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Operator;
import java.util.ArrayList;
import java.util.List;

/** An expression with the scope in which to read it. */
record Term(Expr expr, Scope scope) {
  Term at(Expr other) {
    return new Term(other, scope);
  }

  Site site() {
    return scope.site(expr);
  }

  boolean is(Operator operator) {
    return expr instanceof Expr.Builtin builtin && builtin.operator() == operator;
  }

  boolean binds(Expr.Binder binder) {
    return expr instanceof Expr.Binding binding && binding.binder() == binder;
  }

  /** Returns the operands of a built-in operator. */
  List<Term> operands() {
    List<Term> operands = new ArrayList<>();
    for (Expr argument : ((Expr.Builtin) expr).arguments()) {
      operands.add(at(argument));
    }
    return operands;
  }

  Term operand(int index) {
    return at(((Expr.Builtin) expr).arguments().get(index));
  }
}
