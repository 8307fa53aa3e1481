package fathom.tla.ir;

/**
 * What is known about a piece of code.
 *
 * @param free the names that it takes from around it
 * @param forced those of them that it evaluates on every path
 * @param effects a sum of the constants here
 * @param size about how many bytes of bytecode it takes
 */
public record CodeFacts(Vars free, Vars forced, int effects, int size) {
  /** It reads or writes a state. */
  public static final int STATEFUL = 1;

  /**
   * It prints, or depends on random draws or the search, so it may be neither folded nor memoized.
   */
  public static final int IMPURE = 2;

  /** It may evaluate a name under a prime or an {@code ENABLED}. */
  public static final int CHANGES_FRAME = 4;

  /** It may be or contain an {@code ENABLED}, in which primed variables change their values. */
  public static final int TRIES_STEPS = 8;

  /** It may draw a random value, and so is {@link #IMPURE} too. */
  public static final int DRAWS = 16;

  /** It asks for the depth of the current state, and so is {@link #STATEFUL} too. */
  public static final int READS_DEPTH = 64;

  /** It may compute a function at all its keys. */
  public static final int TABULATES = 32;

  /** It makes a thunk that is {@link #IMPURE}, whose effect comes once for all its uses. */
  public static final int DELAYS_EFFECT = 1 << 7;

  /** It reads one of the job's files, which are the same whenever and wherever it runs. */
  public static final int READS_FILE = 1 << 8;

  /** It asks for one of the job's variables. */
  public static final int READS_VARIABLE = 1 << 9;

  /** It writes a file, and so is {@link #IMPURE} too. */
  public static final int WRITES_FILE = 1 << 10;

  /** Its value or its effect depends on the order of the search, so it is {@link #IMPURE} too. */
  public static final int SERIAL = 1 << 11;

  static final CodeFacts NONE = new CodeFacts(Vars.NONE, Vars.NONE, 0, 3);

  public boolean has(int effect) {
    return (effects & effect) != 0;
  }

  /** Whether a lazy name may as well be evaluated before this code. */
  boolean needs(Var var) {
    return forced.contains(var) && !has(CHANGES_FRAME);
  }

  /** Describes this code followed by the other. */
  CodeFacts then(CodeFacts other) {
    return new CodeFacts(
        free.union(other.free),
        forced.union(other.forced),
        effects | other.effects,
        size + other.size);
  }

  /** Describes this code or else the other. */
  CodeFacts or(CodeFacts other) {
    return new CodeFacts(
        free.union(other.free),
        forced.intersection(other.forced),
        effects | other.effects,
        size + other.size);
  }

  /** Describes this code where it may not run at all. */
  CodeFacts maybe() {
    return new CodeFacts(free, Vars.NONE, effects, size);
  }

  CodeFacts binding(Var var) {
    return new CodeFacts(free.without(var), forced.without(var), effects, size);
  }

  CodeFacts sized(int bytes) {
    return new CodeFacts(free, forced, effects, bytes);
  }
}
