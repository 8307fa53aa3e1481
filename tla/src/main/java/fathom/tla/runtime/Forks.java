package fathom.tla.runtime;

import fathom.tla.state.ReadLog;
import fathom.tla.state.ScannableEntries;
import fathom.tla.value.Entries;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.Interval;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import fathom.tla.value.Values;

/**
 * Lets the memo run one alternative of an action at a time: one disjunct, or one element of an
 * {@code \E}. Each then depends only on what it reads itself. A handler of a message depends on
 * that message and a few slots, and not on every other message and server.
 *
 * <p>A run follows a path of choices, one at each fork that it meets. At the first fork beyond its
 * path it takes no alternative, and reports them all, for further runs from the start of the
 * action. Outside the memo, every fork takes all its alternatives.
 */
public final class Forks {
  /** A set with more elements is gone through in one run, unless it is flat. */
  private static final int MAX_ALTERNATIVES = 32;

  /** The limit for the product of the numbers of alternatives along a path. */
  private static final int MAX_WIDTH = 2048;

  private static final int ALL = -1;
  private static final int NONE = -2;
  private static final Value[] NO_CHOICES = {};

  /** How a run ended. */
  public enum Ending {
    /** It met no fork beyond its path. */
    COMPLETE,
    /** It stopped at a fork, which has the {@link #alternatives}. */
    FORKED,
    /** It stopped at a choice among the keys of a flat collection. That scan is its last read. */
    SCANNED,
    /** It went on after such a stop, as in a loop that is no fork. Its output is incomplete. */
    TANGLED
  }

  private final ReadLog reads;
  private final PendingAssignments pending;
  private Value[] path = NO_CHOICES;
  private int followed;
  private int width;
  private boolean mayStop;
  private Ending ending = Ending.COMPLETE;
  private Value[] alternatives = NO_CHOICES;
  private int readsAtStop;

  Forks(ReadLog reads, PendingAssignments pending) {
    this.reads = reads;
    this.pending = pending;
  }

  /**
   * Prepares the next run.
   *
   * @param pathWidth the product of the numbers of alternatives along the path
   * @param stops whether to stop at a further fork, or to take all its alternatives
   */
  public void begin(Value[] choices, int pathWidth, boolean stops) {
    path = choices;
    followed = 0;
    width = pathWidth;
    mayStop = stops;
    ending = Ending.COMPLETE;
  }

  /** Ends the run, while its reads are still being recorded. */
  public Ending end() {
    Ending result =
        ending != Ending.COMPLETE && reads.count() != readsAtStop ? Ending.TANGLED : ending;
    begin(NO_CHOICES, 1, false);
    return result;
  }

  public Value[] alternatives() {
    return alternatives;
  }

  /** Has the rest of the run take all alternatives. A step or a plain loop must call this. */
  void takeAll() {
    mayStop = false;
    ending = ending == Ending.COMPLETE ? ending : Ending.TANGLED;
  }

  private boolean stopsAt(int count) {
    if (!mayStop || count > MAX_ALTERNATIVES || width * count > MAX_WIDTH) {
      takeAll();
      return false;
    }
    return true;
  }

  private void stop(Ending kind, Value[] choices) {
    if (choices.length == 0) {
      pending.evaluateFrom(0);
    }
    pending.cover();
    ending = kind;
    alternatives = choices;
    readsAtStop = reads.count();
    mayStop = false;
  }

  // Compiled code calls the rest.

  /** Says which of so many disjuncts to take, for {@link #takes}. */
  public int disjunct(int count) {
    if (followed < path.length) {
      return Values.asInt(path[followed++]);
    }
    if (!stopsAt(count)) {
      return ALL;
    }
    stop(Ending.FORKED, new Interval(0, count - 1).explicit().elements);
    return NONE;
  }

  public static boolean takes(int choice, int disjunct) {
    return choice == ALL || choice == disjunct;
  }

  /** Returns the elements of an {@code \E}'s set to take. */
  public SetValue elements(SetValue set) {
    return mayStop || followed < path.length ? choose(set) : all(set);
  }

  /** Returns the set of a loop whose elements are not worth a run each. */
  public SetValue all(SetValue set) {
    takeAll();
    return set;
  }

  private SetValue choose(SetValue set) {
    Value chosen = followed < path.length ? path[followed++] : null;
    if (Entries.of(set) instanceof ScannableEntries keys) {
      // A state may have no key, and then no run gets past here.
      pending.evaluateFrom(0);
      reads.append(keys.scan());
      if (chosen == null) {
        stop(Ending.SCANNED, NO_CHOICES);
      }
      return chosen != null && keys.includes(chosen) ? FiniteSet.of(chosen) : FiniteSet.EMPTY;
    }
    if (chosen != null) {
      // A run that is not recorded may have listed a set that the path has scanned.
      return set.explicit().contains(chosen) ? FiniteSet.of(chosen) : FiniteSet.EMPTY;
    }
    // The alternatives outlive this run, so none may still read the state, as in \E s \in {msgs}.
    boolean isListed = Sets.isCheap(set) && Values.isListedThroughout(set.explicit());
    if (!stopsAt(isListed ? set.explicit().size() : Integer.MAX_VALUE)) {
      return set;
    }
    stop(Ending.FORKED, set.explicit().elements);
    return FiniteSet.EMPTY;
  }
}
