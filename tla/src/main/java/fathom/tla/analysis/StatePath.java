package fathom.tla.analysis;

/**
 * A part of a state. So far each is a whole variable; a finer analysis would add the keys below it.
 *
 * @param variable the variable's index, or a negative number for an input that is not a variable
 */
record StatePath(int variable) implements Comparable<StatePath> {
  /** The depth of the state in the search. */
  static final StatePath LEVEL = new StatePath(-1);

  /** Whatever a {@link Node.Opaque} operator depends on. */
  static final StatePath OUTSIDE = new StatePath(-2);

  @Override
  public int compareTo(StatePath other) {
    return Integer.compare(variable, other.variable);
  }
}
