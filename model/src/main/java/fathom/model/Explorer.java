package fathom.model;

import java.util.OptionalLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One thread's access to a model. It has a current state, taken from a block of encoded states, and
 * hands each successor to a {@link Sink}. Nothing is allocated for a state on the usual path.
 *
 * <p>The thread needs a stack of {@link #STACK_BYTES}, for specs that recurse deeply. A fault of
 * the spec is never thrown: it reaches the sink as a {@link Finding}.
 */
public interface Explorer {
  /** The stack that a thread needs to load or run a model. Only what is used takes memory. */
  long STACK_BYTES = 256L << 20;

  /**
   * Hands the sink each initial state that the constraints allow, in the same order in every
   * process, after checking it against every rule.
   *
   * @return how many states were generated, duplicates and excluded states included
   */
  long initialStates(Sink sink);

  /**
   * Does what {@link #initialStates} does, but gives up early if the states are many and {@link
   * #shareOfInitialStates} can divide them. It then returns nothing, having handed over only some.
   */
  default OptionalLong fewInitialStates(Sink sink) {
    return OptionalLong.of(initialStates(sink));
  }

  /**
   * Does what {@link #initialStates} does, for a share of the states. They are cut into numbered
   * pieces, and the caller says which it wants. An error in the initial predicate, which is a
   * finding without a step, may leave out any of the states.
   */
  default InitialShare shareOfInitialStates(Sink sink, LongPredicate wantsPiece) {
    return new InitialShare(wantsPiece.test(0) ? initialStates(sink) : 0, 0);
  }

  /**
   * The outcome of {@link #shareOfInitialStates}.
   *
   * @param division a digest of how the states were cut. Shares add up only if theirs are equal.
   */
  record InitialShare(long generated, long division) {}

  /** Opens a block that a {@link Batch} made, in this process or another, and returns its size. */
  int open(byte[] block);

  /** Makes a state of the open block, found at the given depth, the current state. */
  void select(int index, int depth);

  /** Returns the {@link Fingerprint#high} of the current state. */
  long fingerprint();

  /**
   * Whether the current state satisfies the invariants. If it does not, or one cannot be evaluated,
   * {@link #diagnose} on the level before it gives the findings.
   */
  boolean holds();

  /**
   * Hands the sink each successor of the current state that the constraints allow. The sink also
   * gets what the steps themselves break: action properties, assertions, deadlock, errors, and the
   * invariants in a successor that a constraint excludes. Where there is any of these, it may get
   * all the findings of {@link #diagnose}.
   *
   * @return how many successors were generated, duplicates and excluded states included
   */
  long expand(Sink sink);

  /**
   * Gives the sink the findings of {@link #expand}, and also those of the invariants in every
   * successor. It hands over no successor.
   */
  void diagnose(Sink sink);

  /**
   * Returns what was counted since the last call. A state counts when {@link #holds} is asked, and
   * its steps count in {@link #expand}.
   */
  default Coverage takeCoverage() {
    return Coverage.NONE;
  }

  /**
   * Returns the profile since the last call, or null if none was asked for. The thread is timed
   * from its next state until the next call.
   */
  default @Nullable Profile takeProfile() {
    return null;
  }

  /** Makes an empty batch for this explorer's successors. */
  Batch newBatch();

  /**
   * Whether the tables have outgrown their budget. The caller then seals every batch and calls
   * {@link #reset}. It may do so between two states, in {@link Sink#makeRoom}, or inside the sink
   * of {@link #initialStates} once it is done with that state.
   */
  boolean isFull();

  /** Empties the tables. The open block stays open, but no state is current. */
  void reset();

  /** Takes what an explorer finds. */
  interface Sink {
    /**
     * Takes a state. Until this returns, {@link Batch#add} stores that state.
     *
     * @param rank orders the states that share a fingerprint in a reduced model; otherwise 0
     */
    void state(long high, int low, long rank);

    /**
     * Takes an edge from the current state, in {@link #expand} of a model that has {@link
     * Model#liveness}. There is one for each successor that the constraints allow, visited or not,
     * and one to the state itself for stuttering. Edges come in no order, before or after the
     * states, and one may come twice. Under a view, two may differ in their labels alone.
     *
     * @param label valid only until this returns, and not to be changed
     */
    default void edge(long high, int low, long[] label) {}

    /** Hints that a state with this fingerprint may follow soon. */
    default void expect(long high) {}

    /**
     * Comes now and then among the successors of a state that has very many. The sink may {@link
     * #reset} the explorer here, and the state stays current.
     */
    default void makeRoom() {}

    /**
     * Whether {@link #initialStates} may hand over its next state without checking the invariants,
     * since the caller will ask {@link #holds} of it.
     */
    default boolean defersInvariants() {
      return false;
    }

    /** Takes a broken rule or an error. */
    void finding(Finding finding);
  }

  /** Collects states into a block that means the same in every process. */
  interface Batch {
    /** The most states that one block holds. */
    int MAX_STATES = 4096;

    /** Adds the state that the sink is being handed. */
    void add();

    /** Encodes the states in the order they were added, and empties the batch. */
    byte[] seal();
  }
}
