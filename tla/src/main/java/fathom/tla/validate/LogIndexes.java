package fathom.tla.validate;

import fathom.tla.external.LogCursor.Position;
import fathom.tla.external.ReachedState;
import fathom.tla.external.StatePart;
import fathom.tla.value.IntValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The numbers that, in every state so far, tell which entry of one sequence the steps select. If
 * the spec's text says which part of the state is the index, only its distance from the entry is
 * open. Otherwise any number may be it. Some then keep step with the log by chance, so a state is
 * past the end only if all of them say so.
 */
final class LogIndexes {
  private static final int MAX_FIRST_ENTRIES = 4;

  private final boolean isGuessed;
  private final List<List<Index>> fitting = new ArrayList<>();

  /** How many entries at the end need no match, since they are only copies. */
  private int spare;

  /** A part of the state, or with null the depth, at some distance from the entry that is read. */
  private static final class Index {
    private final @Nullable StatePart part;
    private final long last;
    boolean hasStoodAtLast;

    /** Whether it was past the end in a state that still read. It may only look ahead. */
    boolean isDoubtful;

    Index(@Nullable StatePart part, long last) {
      this.part = part;
      this.last = last;
    }

    /** Returns how many entries follow the one at which a state stands, or -1 and less past all. */
    long remaining(ReachedState state) {
      Integer number = number(state, part);
      return number == null ? Long.MAX_VALUE : last - number;
    }
  }

  /** Starts from the first state whose steps select entries with one index. */
  LogIndexes(ReachedState state, List<Position> selected, boolean mayUseDepth) {
    StatePart written = selected.get(0).index();
    isGuessed = written == null;
    (written == null ? StatePart.all(state.state) : List.of(written))
        .forEach(part -> addCandidates(state, part, selected));
    if (isGuessed && mayUseDepth) {
      addCandidates(state, null, selected);
    }
  }

  private void addCandidates(ReachedState state, @Nullable StatePart part, List<Position> read) {
    Integer number = number(state, part);
    if (number != null) {
      List<Index> ofPart = new ArrayList<>();
      read.stream()
          .limit(MAX_FIRST_ENTRIES)
          .forEach(entry -> ofPart.add(new Index(part, (long) number + entry.remaining())));
      fitting.add(ofPart);
    }
  }

  private static @Nullable Integer number(ReachedState state, @Nullable StatePart part) {
    if (part == null) {
      return state.depth;
    }
    return part.in(state.state) instanceof IntValue integer ? integer.number : null;
  }

  /**
   * Keeps those that point at one of the entries that a state selects, or past all. A guessed one
   * that has jumped over an entry which is still read is no index.
   */
  void keepFitting(ReachedState state, List<Position> selected) {
    for (Position entry : selected) {
      spare = entry.origin().isCopy() && entry.remaining() == 0 ? 1 : spare;
    }
    boolean stillReads = readsOriginal(selected);
    for (List<Index> ofPart : fitting) {
      ofPart.removeIf(
          index -> {
            long remaining = index.remaining(state);
            index.hasStoodAtLast |= remaining == 0;
            index.isDoubtful |= stillReads && remaining < spare;
            return remaining < 0
                ? isGuessed && !index.hasStoodAtLast
                : !isSelected(remaining, selected);
          });
    }
    fitting.removeIf(List::isEmpty);
  }

  private static boolean isSelected(long remaining, List<Position> selected) {
    for (Position entry : selected) {
      if (entry.remaining() == remaining) {
        return true;
      }
    }
    return false;
  }

  static boolean readsOriginal(List<Position> selected) {
    return selected.size() > 1 || (selected.size() == 1 && !selected.get(0).origin().isCopy());
  }

  boolean isEmpty() {
    return fitting.isEmpty();
  }

  boolean mayBePast(ReachedState state) {
    return mayBeBeyond(state, spare);
  }

  /** Whether by some index a state has fewer than so many entries after its own. */
  boolean mayBeBeyond(ReachedState state, int remaining) {
    for (List<Index> ofPart : fitting) {
      for (Index index : ofPart) {
        if (index.remaining(state) < remaining) {
          return true;
        }
      }
    }
    return false;
  }

  boolean isPast(ReachedState state, boolean stillReads) {
    return !fitting.isEmpty()
        && !(isGuessed && stillReads)
        && fitting.stream().allMatch(ofPart -> isPast(ofPart, state, stillReads));
  }

  private boolean isPast(List<Index> ofPart, ReachedState state, boolean stillReads) {
    List<Index> past =
        ofPart.stream()
            .filter(it -> it.remaining(state) < spare && (it.hasStoodAtLast || !isGuessed))
            .toList();
    return past.size() == ofPart.size()
        || (!stillReads && past.stream().anyMatch(index -> !index.isDoubtful));
  }
}
