package fathom.tla.value;

/** {@code TRUE} or {@code FALSE}. There are only these two objects. */
public final class BoolValue extends Value {
  public static final BoolValue TRUE = new BoolValue();
  public static final BoolValue FALSE = new BoolValue();

  private BoolValue() {}

  public static BoolValue of(boolean truth) {
    return truth ? TRUE : FALSE;
  }
}
