package fathom.tla.ir;

/** A local name. Each is compared by identity, and its number keeps sets of them in order. */
public final class Var {
  final int number;
  private final Class<?> type;
  private final boolean isLazy;

  Var(int number, Class<?> type, boolean isLazy) {
    this.number = number;
    this.type = type;
    this.isLazy = isLazy;
  }

  public Class<?> type() {
    return type;
  }

  /** Returns the type under which it is passed: a lazy one may be a value or a thunk. */
  public Class<?> passedType() {
    return isLazy ? Object.class : type;
  }

  public boolean isLazy() {
    return isLazy;
  }
}
