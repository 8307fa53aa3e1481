package fathom.tla.analysis.proof;

import static fathom.tla.analysis.proof.PartNames.line;

import fathom.tla.analysis.Node;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import org.jspecify.annotations.Nullable;

/**
 * Something that may break a symmetry.
 *
 * @param cause a model value or a string, a {@code CHOOSE}, a quantifier, a comparison, an
 *     operator, or the level
 * @param use the outermost constant around it, if it is in one
 */
record Asymmetry(Node cause, @Nullable Node use) {
  boolean isOfLevel() {
    return cause instanceof Node.Level;
  }

  /** Returns a clause that says what it is, and where. */
  String describe() {
    String constant =
        use instanceof Node.Call call ? call.target().name() : "a constant expression";
    String at = " at " + line(cause.place());
    if (cause instanceof Node.Literal literal) {
      String name =
          literal.expr() instanceof Expr.ModelValue model
              ? model.name()
              : "\"" + cause.literal() + "\"";
      String where = line(use == null ? cause.place() : use.place());
      return "%s, which is read at %s, singles out %s".formatted(constant, where, name);
    } else if (isOfLevel()) {
      return "TLCGet(\"level\") is read" + at + ", and the initial states may not be symmetric";
    } else if (cause instanceof Node.Opaque opaque) {
      return opaque.name() + at + " may give other results in a permuted state";
    } else if (cause.is(Operator.ENABLED)) {
      return "whether the ENABLED"
          + at
          + " reaches an Assert or an error depends on the order of values";
    } else if (cause instanceof Node.Builtin) {
      return "whether the comparison" + at + " meets an error depends on the order of values";
    } else if (cause instanceof Node.Binding binding && binding.binder() != Expr.Binder.CHOOSE) {
      boolean isSet = binding.binder() == Expr.Binder.FILTER || binding.binder() == Expr.Binder.MAP;
      return (isSet ? "whether the set" : "whether the quantifier")
          + at
          + " reaches an Assert or an error depends on the order of values";
    }
    String what =
        cause instanceof Node.Native operator
            ? operator.name() + at + " may show the order or the names of the permuted values"
            : "the CHOOSE" + at + " may single out one of the permuted values";
    return use == null || use.place().equals(cause.place())
        ? what
        : what + ", in " + constant + ", which is read at " + line(use.place());
  }
}
