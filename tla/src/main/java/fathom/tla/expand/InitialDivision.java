package fathom.tla.expand;

import fathom.tla.compile.part.Part;
import fathom.tla.runtime.SetSampling;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.value.DivertedSet;
import fathom.tla.value.Elements;
import fathom.tla.value.EntrySet;
import fathom.tla.value.FilteredSet;
import fathom.tla.value.Hashes;
import fathom.tla.value.PermutationSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.UnindexedSet;
import fathom.tla.value.Value;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the runs of an initial predicate into numbered pieces, and leaves out those of other
 * threads. The predicate is a nest of loops over sets. Every thread runs the outer ones whole. The
 * first loop at which the nest would have many turns is <em>cut</em>, into stretches of its set. A
 * state that is reached without passing such a loop is in a piece with its neighbours.
 *
 * <p>The predicate must have no effects and draw nothing. The cuts depend on how each set is held,
 * which nothing guarantees to be the same in every thread, so they are summed up in a digest.
 */
final class InitialDivision {
  /** So many turns are worth dividing. */
  private static final int MANY = 1 << 16;

  private static final int PIECES_PER_NEST = 1 << 14;
  private static final int MOST_PIECE_ELEMENTS = 4096;
  private static final int PIECE_STATES = 64;
  private static final int UNKNOWN = -1;
  private static final int MOST_RECENT_FILTERS = 1024;

  /** In place of a number of turns: inside a piece, where nothing is cut. */
  private static final long IN_PIECE = -1;

  /** Null if it only tests whether there is anything to divide. */
  private final @Nullable LongPredicate wantsPiece;

  /** The filtered sets that were cut lately, and those beneath them. */
  private final Set<SetValue> recentFilters = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The product of the sizes of the sets that the running code loops over. */
  private long turns = 1;

  private long pieces;
  private long wholeTurns;
  private long looseStates;
  private boolean wantsLooseState;
  private long digest;

  /** Ends a run that has turned out to be worth dividing. */
  static final class WorthDividing extends RuntimeException {
    private static final long serialVersionUID = 1;

    WorthDividing() {
      super(null, null, false, false);
    }
  }

  /** Without a predicate, it takes every state, and throws in place of the first cut. */
  InitialDivision(@Nullable LongPredicate wantsPiece) {
    this.wantsPiece = wantsPiece;
  }

  /** Whether the initial predicate gives the same states when parts of it are skipped. */
  static boolean appliesTo(ExplorationPlan plan) {
    return plan.parts(Part.Role.INITIAL_PREDICATE).stream()
        .noneMatch(part -> part.hasEffects() || part.draws());
  }

  long digest() {
    return Hashes.highTerm(pieces, digest ^ looseStates);
  }

  /** Returns what a loop is to go through in place of a set. */
  SetValue narrow(SetValue set) {
    return turns == IN_PIECE ? set : new DivertedSet(set, this::loop);
  }

  /** Says whether the state that the predicate has just made is this thread's. */
  boolean takesState() {
    if (turns == IN_PIECE) {
      return true;
    } else if (wantsPiece == null) {
      countWholeTurn();
      return true;
    }
    if (looseStates++ % PIECE_STATES == 0) {
      wantsLooseState = wantsPiece.test(pieces++);
    }
    return wantsLooseState;
  }

  private void countWholeTurn() {
    if (++wholeTurns > 2 * MANY && wantsPiece == null) {
      throw new WorthDividing();
    }
  }

  private Elements loop(SetValue set) {
    long outer = turns;
    if (outer == IN_PIECE) {
      return set.elements();
    }
    SetValue base = SetSampling.unfiltered(set);
    // To count a union would cost a pass, and a set that cannot be listed must fail as usual.
    boolean isCounted = !(base instanceof UnindexedSet) && base.isEnumerable();
    boolean isHuge = isCounted && base.hasMoreThan(Integer.MAX_VALUE - 1);
    long inner = outer * (!isCounted ? 1 : isHuge ? Integer.MAX_VALUE : base.size());
    digest = Hashes.highTerm(inner, digest + (set == base ? 0 : 1));
    if (inner < MANY) {
      Elements elements = set.elements();
      return index -> {
        countWholeTurn();
        Value element = elements.next(index);
        turns = element == null ? outer : inner;
        return element;
      };
    } else if (wantsPiece == null) {
      throw new WorthDividing();
    }
    int length = (int) Math.min(MOST_PIECE_ELEMENTS, inner / PIECES_PER_NEST);
    if (repeatsFilter(set)) {
      // A set that is gone through again lists itself, which spares all later passes its filter.
      digest++;
      return new CutLoop(set.elements(), UNKNOWN, element -> true, length, outer, wantsPiece);
    }
    Predicate<Value> keeps = set instanceof FilteredSet filtered ? filtered::keeps : any -> true;
    // To ask for an element of any other set would list it.
    boolean isIndexed = !isHuge && !(base instanceof PermutationSet || base instanceof EntrySet);
    return isIndexed
        ? new CutLoop(base.enumerated()::get, base.size(), keeps, length, outer, wantsPiece)
        : new CutLoop(base.elements(), UNKNOWN, keeps, length, outer, wantsPiece);
  }

  /** Notes the filters of a set that is cut, and says whether one of them was cut before. */
  private boolean repeatsFilter(SetValue set) {
    if (recentFilters.size() >= MOST_RECENT_FILTERS) {
      recentFilters.clear();
    }
    boolean repeats = false;
    for (SetValue at = set; at instanceof FilteredSet filtered; at = filtered.base()) {
      repeats |= !recentFilters.add(filtered);
    }
    return repeats;
  }

  /** Goes through the wanted stretches of a set, and applies its filters only there. */
  private final class CutLoop implements Elements {
    private final int size;
    private final Predicate<Value> keeps;
    private final int length;
    private final long outer;
    private final LongPredicate wanted;

    /** Gives the elements to test: any of them if their number is known, else in turn. */
    private final Elements source;

    private long position;
    private long pieceEnd;
    private boolean isWanted;

    CutLoop(
        Elements source,
        int size,
        Predicate<Value> keeps,
        int length,
        long outer,
        LongPredicate wanted) {
      this.source = source;
      this.size = size;
      this.keeps = keeps;
      this.length = length;
      this.outer = outer;
      this.wanted = wanted;
    }

    @Override
    public @Nullable Value next(int index) {
      turns = IN_PIECE;
      while (size == UNKNOWN || position < size) {
        if (position == pieceEnd) {
          pieceEnd += length;
          isWanted = wanted.test(pieces++);
        }
        if (!isWanted && size != UNKNOWN) {
          position = pieceEnd;
          continue;
        }
        Value element = source.next((int) position++);
        if (element == null) {
          break;
        } else if (isWanted && keeps.test(element)) {
          return element;
        }
      }
      turns = outer;
      return null;
    }
  }
}
