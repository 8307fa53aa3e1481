package fathom.tla.value.symmetry;

import fathom.tla.value.Hashes;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Names related atoms by what the state says of them, as graph canonisation does: by refinement and
 * individualisation.
 *
 * <p>Each atom gets a <em>colour</em>, a hash of its class, its local values and its relations.
 * Once all colours differ they serve as names, and the state is hashed with them. Atoms of one
 * colour are most often <em>twins</em>, which can be exchanged without changing the state, and then
 * any order will do. Otherwise the colours are refined by those of the neighbours. If a tie is
 * still left, each of its atoms is singled out in turn, and the least hash is taken.
 *
 * <p>Two states with one hash are always symmetric, since the final names are distinct. A collision
 * of colours can at worst keep two symmetric states apart.
 */
final class CanonicalLabelling {
  record Hash(long high, long low) {}

  private final long[] classColours;

  /** The two halves of each atom's local hash. The owner fills in these and the relations. */
  private final long[] locals;

  private final List<Relation> relations;
  private final long[] distinctNames;
  private final long[] firstColours;

  /** The atoms that occur in a relation. No other needs a name. */
  private final int[] related;

  private final boolean[] isRelated;
  private int relatedCount;

  CanonicalLabelling(long[] classColours, long[] locals, List<Relation> relations) {
    this.classColours = classColours;
    this.locals = locals;
    this.relations = relations;
    distinctNames = new long[classColours.length];
    Arrays.setAll(distinctNames, atom -> Hashes.highTerm(atom, classColours[atom]));
    firstColours = new long[classColours.length];
    related = new int[classColours.length];
    isRelated = new boolean[classColours.length];
  }

  Hash hash() {
    relatedCount = 0;
    for (int atom = 0; atom < firstColours.length; atom++) {
      firstColours[atom] = Hashes.highTerm(classColours[atom], locals[2 * atom]);
      isRelated[atom] = false;
    }
    for (int r = 0; r < relations.size(); r++) {
      Relation relation = relations.get(r);
      for (int i = 0; i < relation.atoms().length; i++) {
        int atom = relation.atoms()[i];
        firstColours[atom] += relation.signatures()[i];
        if (!isRelated[atom]) {
          isRelated[atom] = true;
          related[relatedCount++] = atom;
        }
      }
    }
    return search(firstColours, true);
  }

  /**
   * Returns the hash under a naming that follows the colours, which it may change.
   *
   * @param isWhole whether to find the least, or to take the first atom at each tie
   */
  private Hash search(long[] colours, boolean isWhole) {
    for (int[] tie = leastTie(colours); tie.length > 0; tie = leastTie(colours)) {
      int[] choices = withoutTwins(tie);
      if (choices.length == 1) {
        for (int i = 0; i < tie.length; i++) {
          colours[tie[i]] = Hashes.highTerm(i + 1, colours[tie[i]]);
        }
      } else if (!refine(colours)) {
        return isWhole ? tryEach(colours, choices) : search(singling(colours, choices[0]), false);
      }
    }
    return hashWith(colours);
  }

  /** Two choices that lead to the same first hash are symmetric, so one of them is enough. */
  private Hash tryEach(long[] colours, int[] choices) {
    Set<Hash> firsts = new HashSet<>();
    Hash least = new Hash(Long.MAX_VALUE, 0);
    for (int atom : choices) {
      if (firsts.add(search(singling(colours, atom), false))) {
        Hash hash = search(singling(colours, atom), true);
        least = hash.high <= least.high ? hash : least;
      }
    }
    return least;
  }

  private static long[] singling(long[] colours, int atom) {
    long[] changed = colours.clone();
    changed[atom] = Hashes.highTerm(-1, changed[atom]);
    return changed;
  }

  /** Returns the atoms of the least colour that several share, or none. */
  private int[] leastTie(long[] colours) {
    int size = 0;
    long least = Long.MAX_VALUE;
    for (int i = 0; i < relatedCount; i++) {
      long colour = colours[related[i]];
      if (colour <= least) {
        int sharing = 1;
        for (int j = i + 1; j < relatedCount; j++) {
          sharing += colours[related[j]] == colour ? 1 : 0;
        }
        if (sharing > 1 && (colour < least || size == 0)) {
          least = colour;
          size = sharing;
        }
      }
    }
    int[] tie = new int[size];
    for (int i = 0, found = 0; found < size; i++) {
      if (colours[related[i]] == least) {
        tie[found++] = related[i];
      }
    }
    return tie;
  }

  /** Returns one atom of each set of twins. */
  private int[] withoutTwins(int[] tie) {
    int[] kept = new int[tie.length];
    int size = 0;
    for (int atom : tie) {
      int twin = 0;
      while (twin < size && !areTwins(kept[twin], atom)) {
        twin++;
      }
      if (twin == size) {
        kept[size++] = atom;
      }
    }
    return Arrays.copyOf(kept, size);
  }

  /** The two have one colour, and so the same class and local values. */
  private boolean areTwins(int a, int b) {
    long before = hashAround(a, b);
    swapNames(a, b);
    long after = hashAround(a, b);
    swapNames(a, b);
    return before == after;
  }

  private long hashAround(int a, int b) {
    long sum = 0;
    for (int r = 0; r < relations.size(); r++) {
      sum += relations.get(r).holds(a, b) ? relations.get(r).highTerm(distinctNames) : 0;
    }
    return sum;
  }

  private void swapNames(int a, int b) {
    long name = distinctNames[a];
    distinctNames[a] = distinctNames[b];
    distinctNames[b] = name;
  }

  /** Mixes the colours of its neighbours into each atom's, and says whether that splits a tie. */
  private boolean refine(long[] colours) {
    long[] refined = new long[colours.length];
    for (Relation relation : relations) {
      for (int atom : relation.atoms()) {
        refined[atom] += relation.seenFrom(atom, colours);
      }
    }
    boolean splits = false;
    for (int i = 0; i < relatedCount; i++) {
      for (int j = 0; j < i; j++) {
        splits |=
            colours[related[i]] == colours[related[j]]
                && refined[related[i]] != refined[related[j]];
      }
    }
    Arrays.setAll(colours, atom -> Hashes.highTerm(colours[atom], refined[atom]));
    return splits;
  }

  private Hash hashWith(long[] names) {
    long high = 0;
    long low = 0;
    for (int atom = 0; atom < names.length; atom++) {
      long name = classColours[atom] + (isRelated[atom] ? names[atom] : 0);
      high += Hashes.highTerm(name, locals[2 * atom]);
      low += Hashes.lowTerm(name, locals[2 * atom + 1]);
    }
    for (int r = 0; r < relations.size(); r++) {
      high += relations.get(r).highTerm(names);
      low += relations.get(r).lowTerm(names);
    }
    return new Hash(high, low);
  }
}
