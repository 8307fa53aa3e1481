package fathom.tla.syntax;

import fathom.model.Place;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A TLA+ expression. Labels are dropped. */
public sealed interface Expr {
  Place place();

  /** An integer. One beyond 32 bits is an {@link Invalid}. */
  record Int(int value, Place place) implements Expr {}

  /** A string, with its escapes resolved. */
  record Text(String value, Place place) implements Expr {}

  /** A model value, which only a config can write. */
  record ModelValue(String name, Place place) implements Expr {}

  /** Something that parses but has no value here, such as a real number: an error if evaluated. */
  record Invalid(String reason, Place place) implements Expr {}

  /** A symbol with its arguments, if it takes any. */
  record Apply(Symbol symbol, List<Expr> arguments, Place place) implements Expr {}

  /** An operator or {@code LAMBDA} that is passed as an argument or substituted, not applied. */
  record OperatorArgument(Symbol symbol, Place place) implements Expr {}

  /** An operator that is part of the language. */
  record Builtin(Operator operator, List<Expr> arguments, Place place) implements Expr {}

  /** A construct that binds names. */
  record Binding(Binder binder, List<Bound> bounds, Expr body, Place place) implements Expr {}

  /**
   * A function definition {@code f[x \in S] == body} that refers to itself through {@code self}.
   */
  record RecursiveFunction(Symbol.Declared self, List<Bound> bounds, Expr body, Place place)
      implements Expr {}

  /** {@code LET}. The list includes the definitions that a {@code LET}'s instances bring. */
  record Let(List<Definition> definitions, Expr body, Place place) implements Expr {}

  /** {@code [base EXCEPT ...]}. */
  record Except(Expr base, List<Update> updates, Place place) implements Expr {}

  /** The {@code @} of the innermost {@link Update} whose value it stands in. */
  record At(Place place) implements Expr {}

  /**
   * An expression of an instantiated module. All the definitions of one {@code INSTANCE} share one
   * {@code replacements} object, which also lists the implicit ones.
   */
  record Substitution(List<Replacement> replacements, Expr body, Place place) implements Expr {}

  /** {@code target <- value}. */
  record Replacement(Symbol.Declared target, Expr value) {}

  /** {@code ![a].b[c, d] = value}. A field is a {@link Text}, and several indices are a tuple. */
  record Update(List<Expr> path, Expr value) {}

  /**
   * {@code x \in set}, or {@code <<x, y>> \in set} if it is a tuple. {@code x, y \in S} is two
   * bounds with one set. An unbounded name has no set.
   */
  record Bound(List<Symbol.Declared> names, boolean isTuple, @Nullable Expr set) {}

  /** The constructs that bind names. */
  enum Binder {
    EXISTS,
    FOR_ALL,
    CHOOSE,
    /** <code>{x \in S : body}</code>. */
    FILTER,
    /** <code>{body : x \in S}</code>. */
    MAP,
    /** {@code [x \in S |-> body]}, and a function definition that does not recurse. */
    FUNCTION,
    TEMPORAL_EXISTS,
    TEMPORAL_FOR_ALL
  }
}
