package fathom.tla.value;

/** A string or a model value. One with a rank is the only object of its kind with that text. */
public abstract sealed class Atom extends Value permits StringValue, ModelValue {
  /** The rank of text that the spec does not contain: it sorts last, by content. */
  public static final int UNRANKED = Integer.MAX_VALUE;

  public final String text;
  public final int rank;

  Atom(String text, int rank) {
    this.text = text;
    this.rank = rank;
  }

  /** Numbers the strings and model values that have a rank, densely. Any other is beyond them. */
  public final int index() {
    return rank == UNRANKED ? UNRANKED : 2 * rank + (this instanceof StringValue ? 0 : 1);
  }

  final int compareTo(Atom other) {
    return rank == other.rank ? text.compareTo(other.text) : Integer.compare(rank, other.rank);
  }
}
