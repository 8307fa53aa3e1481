package fathom.tla.value;

/** A value of the config that equals only itself. {@link Names} makes them. */
public final class ModelValue extends Atom {
  /** The letter before the underscore of a typed model value such as {@code p_1}, or else 0. */
  public final char type;

  ModelValue(String text, int rank) {
    super(text, rank);
    type = isTyped(text) ? text.charAt(0) : 0;
  }

  /** Whether a model value of this name can be compared only with some other values. */
  public static boolean isTyped(String text) {
    return text.length() > 2 && text.charAt(1) == '_';
  }
}
