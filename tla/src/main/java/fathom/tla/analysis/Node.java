package fathom.tla.analysis;

import fathom.model.Place;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression in which every name is resolved as the compiler resolves it. {@code LET}, instances
 * and the config's overrides are gone: each has become a call of a {@link Subroutine}. Nothing is
 * inlined, so the graph is about as large as the text. Look nodes up by identity.
 */
public sealed interface Node {
  Place place();

  /** An integer, a string, a model value or an {@link Expr.Invalid}. */
  record Literal(Expr expr) implements Node {
    @Override
    public Place place() {
      return expr.place();
    }
  }

  /** A variable of the root module. */
  record Variable(int index, Place place) implements Node {}

  /** {@code TLCGet("level")}. */
  record Level(Place place) implements Node {}

  /** A parameter, a bound name or {@code @}. Only an operator parameter takes arguments. */
  record Local(Symbol.Declared symbol, List<Node> arguments, Place place) implements Node {}

  /** A use of a subroutine. */
  record Call(Subroutine target, List<Node> arguments, Place place) implements Node {}

  /** A subroutine that is passed as an argument. */
  record Reference(Subroutine target, Place place) implements Node {}

  /** An operator of the language. */
  record Builtin(Operator operator, List<Node> arguments, Place place) implements Node {}

  /**
   * A library operator that runs as Java code, and whose result follows from its arguments.
   *
   * @param name as in {@code Sequences!Append}
   * @param dependsOnOrder whether the result may show the order or the names of model values
   */
  record Native(String name, boolean dependsOnOrder, List<Node> arguments, Place place)
      implements Node {}

  /** An operator of which nothing is known, such as one that draws at random. */
  record Opaque(String name, Place place) implements Node {}

  /**
   * A construct that binds names.
   *
   * @param self the name under which a recursive function refers to itself
   */
  record Binding(
      Expr.Binder binder,
      List<Range> ranges,
      Symbol.@Nullable Declared self,
      Node body,
      Place place)
      implements Node {}

  /** {@code [base EXCEPT ![a][b] = value]}. Several updates are nested. */
  record Except(Node base, List<Node> path, Symbol.Declared at, Node value, Place place)
      implements Node {}

  /** As {@link Expr.Bound}. */
  record Range(List<Symbol.Declared> names, boolean isTuple, @Nullable Node set) {}

  /** Returns the nodes directly inside this one, without the body of a subroutine. */
  default List<Node> children() {
    if (this instanceof Local local) {
      return local.arguments();
    } else if (this instanceof Call call) {
      return call.arguments();
    } else if (this instanceof Builtin builtin) {
      return builtin.arguments();
    } else if (this instanceof Native operator) {
      return operator.arguments();
    }
    List<Node> all = new ArrayList<>();
    if (this instanceof Binding binding) {
      for (Range range : binding.ranges()) {
        if (range.set() != null) {
          all.add(range.set());
        }
      }
      all.add(binding.body());
    } else if (this instanceof Except except) {
      all.add(except.base());
      all.addAll(except.path());
      all.add(except.value());
    }
    return all;
  }

  /** Returns the subroutine that this node calls or passes, if it does. */
  default @Nullable Subroutine subroutine() {
    return this instanceof Call call
        ? call.target()
        : this instanceof Reference reference ? reference.target() : null;
  }

  /** Steps through names without arguments, but not for ever if they are circular. */
  default Node unfolded() {
    Node node = this;
    for (int i = 0; i < 100 && node instanceof Call call && call.arguments().isEmpty(); i++) {
      node = call.target().body();
    }
    return node;
  }

  default boolean is(Operator operator) {
    return this instanceof Builtin builtin && builtin.operator() == operator;
  }

  /** Whether this is a use of the parameter or bound name. */
  default boolean is(Symbol.Declared name) {
    return this instanceof Local local && local.symbol() == name && local.arguments().isEmpty();
  }

  /** Whether two nodes of one scope are the same expression, one that binds no names. */
  default boolean isWrittenAs(Node other) {
    Node a = unfolded();
    Node b = other.unfolded();
    boolean isSameKind;
    if (a instanceof Variable x) {
      isSameKind = b instanceof Variable y && x.index() == y.index();
    } else if (a instanceof Local x) {
      isSameKind = b instanceof Local y && x.symbol() == y.symbol();
    } else if (a instanceof Builtin x) {
      isSameKind = b.is(x.operator());
    } else if (a instanceof Native x) {
      isSameKind = b.nativeName().equals(x.name());
    } else if (a.subroutine() != null) {
      isSameKind = a.subroutine() == b.subroutine();
    } else {
      isSameKind = a.literal() != null && a.literal().equals(b.literal());
    }
    List<Node> parts = a.children();
    isSameKind &= parts.size() == b.children().size();
    for (int i = 0; a != b && isSameKind && i < parts.size(); i++) {
      isSameKind = parts.get(i).isWrittenAs(b.children().get(i));
    }
    return a == b || isSameKind;
  }

  /** Returns the {@link Native#name}, or else an empty string. */
  default String nativeName() {
    return this instanceof Native operator ? operator.name() : "";
  }

  /** Returns the string or the integer that this is written as, if it is. */
  default @Nullable Object literal() {
    Expr expr = unfolded() instanceof Literal literal ? literal.expr() : null;
    if (expr instanceof Expr.Text text) {
      return text.value();
    }
    return expr instanceof Expr.Int number ? Integer.valueOf(number.value()) : null;
  }
}
