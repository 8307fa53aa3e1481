package fathom.tla.compile.scope;

import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.Locals;
import fathom.tla.ir.Var;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a name stands for. */
public sealed interface Binding {
  /**
   * A value or operator that exists at run time. Its code is cheap enough to repeat.
   *
   * @param traits as in {@link TraitAnalysis}; none unless each use evaluates it again
   */
  record Bound(Ir code, int traits) implements Binding {
    public Bound(Ir code) {
      this(code, 0);
    }
  }

  /** A variable of the root module. */
  record Variable(int index) implements Binding {}

  /**
   * A variable of an instantiated module, inside that module's {@code ENABLED}. Primed, it is a
   * variable of its own, whatever expression replaces it.
   */
  record Hidden(int index, Binding replacement) implements Binding {}

  /** A definition, with the scope in which it stands. */
  record Defined(Definition definition, Scope scope) implements Binding {}

  /** An expression under a name: an argument, a {@code LET} value, or a replacement. */
  final class Named implements Binding {
    public final ScopedExpr term;

    /** Whether each use evaluates it again, because assignments between uses can change it. */
    public final boolean isByName;

    /** The code for a use: as it is written, and as a function that is only to be applied. */
    public final @Nullable Ir[] uses = new Ir[2];

    /** The names that uses have needed, and that the name's owner must bind. */
    public final List<Pending> pending = new ArrayList<>();

    public @Nullable Definition definition;
    public @Nullable Declaration declaration;
    public int traits = -1;

    public Named(ScopedExpr term, boolean isByName) {
      this.term = term;
      this.isByName = isByName;
    }

    /** Returns the {@code LET} definition that this name is. */
    public Defined asDefined() {
      return new Defined(Objects.requireNonNull(definition), term.scope());
    }
  }

  /** A parameter or a {@code LET} name, and the text that can use it. */
  record Declaration(Symbol symbol, Expr region) {}

  /**
   * A lazy name and its value.
   *
   * @param order greater than that of every name that the value uses
   */
  record Pending(Var var, Ir value, CodeSite site, int order) {}

  /** Binds, around the code that was lowered in their scope, those of the names that it used. */
  static Ir bind(List<Named> names, Ir body) {
    List<Pending> pending = new ArrayList<>();
    names.forEach(named -> pending.addAll(named.pending));
    pending.sort((a, b) -> b.order() - a.order());
    Ir code = body;
    for (Pending each : pending) {
      code = Locals.bindLazy(each.site(), each.var(), each.value(), code);
    }
    return code;
  }
}
