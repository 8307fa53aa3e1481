package fathom.tla.value;

/** A string. {@link Names} makes them. */
public final class StringValue extends Atom {
  StringValue(String text, int rank) {
    super(text, rank);
  }
}
