package fathom.tla.analysis.shape;

import fathom.model.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells that decide a value: two states that agree on them give the same one.
 *
 * <p>Two states <em>agree on a cell up to k</em> if it is equal in both, apart from the cells below
 * it, or if in both it is an integer or the length of a sequence that is at least k.
 */
public final class Dependencies {
  /** The bound of a use that needs the very value. */
  public static final int EXACT = Integer.MAX_VALUE;

  public static final Dependencies NONE = new Dependencies(new Use[0]);

  /** Stands for the place of a variable until it is read somewhere. */
  public static final Place NOWHERE = new Place("", 0, 0, 0, 0);

  private static final int MAX_BOUND = 1 << 24;
  private static final int COPIED = 1;
  private static final int PRIMED = 2;

  /** In the order of their keys. */
  private final Use[] uses;

  /** The flags that any of the uses has. */
  private final int flags;

  /** One cell's share. */
  public static final class Use {
    private final int key;

    /**
     * The states must agree up to this. For a copy, it is added to the bound up to which the value
     * itself is needed, and is at most 0.
     */
    public final int bound;

    public final Condition when;
    public final Place place;

    private Use(int key, int bound, Condition when, Place place) {
      this.key = key;
      this.bound = bound;
      this.when = when;
      this.place = place;
    }

    public int cell() {
      return key >> 2;
    }

    /** Whether it is the cell of the next state. */
    public boolean isPrimed() {
      return (key & PRIMED) != 0;
    }

    /** Whether the value is the cell's, or that with something added which is not negative. */
    public boolean isCopy() {
      return (key & COPIED) != 0;
    }

    /** Returns how far the cell is needed, if the value is needed up to the given bound. */
    public int neededFor(int wanted) {
      if (!isCopy()) {
        return bound;
      }
      return wanted == EXACT ? EXACT : Math.max(0, wanted + bound);
    }

    private Use plus(Use other) {
      Condition either = when.or(other.when);
      return other.bound <= bound && either == when
          ? this
          : new Use(
              key, Math.max(bound, other.bound), either, other.bound > bound ? other.place : place);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Use use
          && key == use.key
          && bound == use.bound
          && place == use.place
          && when.equals(use.when);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * key + bound) + place.line();
    }
  }

  private Dependencies(Use[] uses) {
    this.uses = uses;
    int all = 0;
    for (Use use : uses) {
      all |= use.key & (COPIED | PRIMED);
    }
    flags = all;
  }

  /** Returns those of a cell's own value. */
  public static Dependencies copyOf(int cell, boolean isPrimed) {
    int key = cell << 2 | (isPrimed ? PRIMED : 0) | COPIED;
    return new Dependencies(new Use[] {new Use(key, 0, Condition.ALWAYS, NOWHERE)});
  }

  public List<Use> uses() {
    return Arrays.asList(uses);
  }

  public boolean isEmpty() {
    return uses.length == 0;
  }

  public boolean hasPrimed() {
    return (flags & PRIMED) != 0;
  }

  public Dependencies plus(Dependencies other) {
    if (this == other || other.isEmpty()) {
      return this;
    } else if (isEmpty()) {
      return other;
    }
    Use[] all = new Use[uses.length + other.uses.length];
    int size = 0;
    boolean isSame = true;
    for (int i = 0, j = 0; i < uses.length || j < other.uses.length; size++) {
      if (j == other.uses.length || (i < uses.length && uses[i].key < other.uses[j].key)) {
        all[size] = uses[i++];
      } else if (i == uses.length || other.uses[j].key < uses[i].key) {
        all[size] = other.uses[j++];
        isSame = false;
      } else {
        all[size] = uses[i].plus(other.uses[j++]);
        isSame &= all[size] == uses[i++];
      }
    }
    return isSame ? this : new Dependencies(Arrays.copyOf(all, size));
  }

  /** Returns the union of many uses, in any order. */
  public static Dependencies of(List<Use> all) {
    Use[] sorted = all.toArray(new Use[0]);
    Arrays.sort(sorted, (a, b) -> a.key - b.key);
    return ofSorted(sorted);
  }

  /** Gathers a union of very many, which mostly repeat each other. */
  public static final class Union {
    private final @Nullable Use[] byKey;

    public Union(int cells) {
      byKey = new Use[cells << 2];
    }

    public void add(Dependencies more, Condition when) {
      for (Use use : more.uses) {
        Use known = byKey[use.key];
        if (known == null || known.when != Condition.ALWAYS || known.bound < use.bound) {
          var added = new Use(use.key, use.bound, use.when.and(when), use.place);
          byKey[use.key] = known == null ? added : known.plus(added);
        }
      }
    }

    public Dependencies result() {
      List<Use> all = new ArrayList<>();
      for (Use use : byKey) {
        if (use != null) {
          all.add(use);
        }
      }
      return ofSorted(all.toArray(new Use[0]));
    }
  }

  private static Dependencies ofSorted(Use[] sorted) {
    int size = 0;
    for (Use use : sorted) {
      if (size > 0 && sorted[size - 1].key == use.key) {
        sorted[size - 1] = sorted[size - 1].plus(use);
      } else {
        sorted[size++] = use;
      }
    }
    return size == 0 ? NONE : new Dependencies(Arrays.copyOf(sorted, size));
  }

  /** Returns those of something that is computed from the value in any way. */
  public Dependencies exact() {
    return upTo(EXACT);
  }

  /** Returns those of something that is the same for all values from a bound on. */
  public Dependencies upTo(long bound) {
    if ((flags & COPIED) == 0) {
      return this;
    }
    int wanted = bound > MAX_BOUND ? EXACT : (int) Math.max(0, bound);
    Use[] all = uses.clone();
    for (int i = 0; i < all.length; i++) {
      Use use = all[i];
      if (use.isCopy()) {
        all[i] = new Use(use.key - COPIED, use.neededFor(wanted), use.when, use.place);
      }
    }
    return ofSorted(all);
  }

  /** Returns those of the value plus at least so much, which is not negative. */
  public Dependencies increased(int least) {
    if ((flags & COPIED) == 0 || least == 0) {
      return this;
    }
    Use[] all = uses.clone();
    for (int i = 0; i < all.length; i++) {
      Use use = all[i];
      if (use.isCopy()) {
        int bound = Math.max(-MAX_BOUND, use.bound - Math.min(least, MAX_BOUND));
        all[i] = new Use(use.key, bound, use.when, use.place);
      }
    }
    return new Dependencies(all);
  }

  /** Returns what is left if the value matters only under a condition. */
  public Dependencies onlyIf(Condition condition) {
    if (condition == Condition.ALWAYS || isEmpty()) {
      return this;
    } else if (condition == Condition.NEVER) {
      return NONE;
    }
    Use[] all = uses.clone();
    for (int i = 0; i < all.length; i++) {
      Condition both = all[i].when.and(condition);
      all[i] = both == all[i].when ? all[i] : new Use(all[i].key, all[i].bound, both, all[i].place);
    }
    return new Dependencies(all);
  }

  /** Blames all the uses on one place. */
  public Dependencies at(Place place) {
    return placed(place, true);
  }

  /** Gives a place to the uses that have none yet. */
  public Dependencies firstAt(Place place) {
    return placed(place, false);
  }

  private Dependencies placed(Place place, boolean replaces) {
    Use[] all = uses;
    for (int i = 0; i < all.length; i++) {
      if (replaces || all[i].place == NOWHERE) {
        all = all == uses ? uses.clone() : all;
        all[i] = new Use(all[i].key, all[i].bound, all[i].when, place);
      }
    }
    return all == uses ? this : new Dependencies(all);
  }

  /** Returns the uses of the next state, or those of the current one. */
  public Dependencies ofState(boolean isPrimed) {
    if (!hasPrimed()) {
      return isPrimed ? NONE : this;
    }
    return ofSorted(
        Arrays.stream(uses).filter(use -> use.isPrimed() == isPrimed).toArray(Use[]::new));
  }

  /** Whether both are copies of one cell, so that their sum may double it. */
  public boolean sharesCopy(Dependencies other) {
    for (int i = 0; (other.flags & COPIED) != 0 && i < uses.length; i++) {
      for (Use use : other.uses) {
        if (use.isCopy() && use.key == uses[i].key) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Dependencies dependencies && Arrays.equals(uses, dependencies.uses);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(uses);
  }
}
