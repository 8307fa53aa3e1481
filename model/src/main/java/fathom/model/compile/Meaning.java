package fathom.model.compile;

import fathom.model.ir.Ir;
import fathom.model.ir.Site;
import fathom.model.ir.Var;
import fathom.model.syntax.Definition;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a name stands for. */
sealed interface Meaning {
  /**
   * A value or operator that exists at run time. Its code is cheap enough to repeat.
   *
   * @param traits as in {@link Analysis}; none unless each use evaluates it again
   */
  record Bound(Ir code, int traits) implements Meaning {
    Bound(Ir code) {
      this(code, 0);
    }
  }

  /** A variable of the root module. */
  record Variable(int index) implements Meaning {}

  /**
   * A variable of an instantiated module, inside that module's {@code ENABLED}. Primed, it is a
   * variable of its own, whatever expression replaces it.
   */
  record Hidden(int index, Meaning replacement) implements Meaning {}

  /** A definition, with the scope in which it stands. */
  record Defined(Definition definition, Scope scope) implements Meaning {}

  /** An expression under a name: an argument, a {@code LET} value, or a replacement. */
  final class Named implements Meaning {
    final Term term;

    /** Whether each use evaluates it again, because assignments between uses can change it. */
    final boolean isByName;

    /** The code for a use: as it is written, and as a function that is only to be applied. */
    final @Nullable Ir[] uses = new Ir[2];

    /** The names that uses have needed, and that the name's owner must bind. */
    final List<Pending> pending = new ArrayList<>();

    @Nullable Definition definition;
    @Nullable Declaration declaration;
    int traits = -1;

    Named(Term term, boolean isByName) {
      this.term = term;
      this.isByName = isByName;
    }
  }

  /** A parameter or a {@code LET} name, and the text that can use it. */
  record Declaration(Symbol symbol, Expr region) {}

  /**
   * A lazy name and its value.
   *
   * @param order greater than that of every name that the value uses
   */
  record Pending(Var var, Ir value, Site site, int order) {}
}
