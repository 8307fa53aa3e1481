package fathom.tla.syntax;

import fathom.model.Place;
import java.util.List;

/** Something that a name can refer to. Symbols are compared by identity. */
public sealed interface Symbol permits Symbol.Declared, Definition {
  String name();

  int arity();

  Place place();

  /** What a symbol without a body stands for. */
  enum Kind {
    CONSTANT,
    VARIABLE,
    /** An operator's parameter, or a name that a quantifier or constructor binds. */
    PARAMETER
  }

  /** A symbol without a body. */
  final class Declared implements Symbol {
    private final Kind kind;
    private final String name;
    private final int arity;
    private final Place place;

    public Declared(Kind kind, String name, int arity, Place place) {
      this.kind = kind;
      this.name = name;
      this.arity = arity;
      this.place = place;
    }

    /** Returns the expression that passes this name on as an argument. */
    public Expr asArgument(Place use) {
      return arity == 0
          ? new Expr.Apply(this, List.of(), use)
          : new Expr.OperatorArgument(this, use);
    }

    public Kind kind() {
      return kind;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public int arity() {
      return arity;
    }

    @Override
    public Place place() {
      return place;
    }
  }
}
