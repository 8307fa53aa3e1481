package fathom.tla.value.symmetry;

import fathom.tla.value.FiniteSet;
import fathom.tla.value.Hashes;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Hashes a bag under all permutations of some classes of atoms, at a cost that does not follow
 * their number.
 *
 * <p>The values that hold just one atom add up to that atom's <em>local</em> hash. If there are no
 * others, the bag's hash is a sum over the local hashes, in which the atoms' names play no part.
 * Values with several atoms are {@link Relation}s, and need a {@link CanonicalLabelling}.
 */
final class RefiningCanonizer extends Canonizer<RefiningCanonizer.Group> {
  /**
   * A prepared group.
   *
   * @param sums pairs of a position in {@link #sums} and what the group adds there
   */
  record Group(long[] sums, Relation[] relations) {}

  private final Map<Value, Integer> numbers = new HashMap<>();
  private final long[] classColours;

  /** The two halves of each atom's local hash, and last those of the values without an atom. */
  private final long[] sums;

  private final long[] changed;

  /** The groups of the current bag that have relations. */
  private final List<Group> related = new ArrayList<>();

  private final List<Relation> relations = new ArrayList<>();
  private final CanonicalLabelling labelling;

  RefiningCanonizer(List<FiniteSet> classes) {
    classColours = new long[classes.stream().mapToInt(FiniteSet::size).sum()];
    for (FiniteSet atoms : classes) {
      for (Value atom : atoms.elements) {
        classColours[numbers.size()] = atoms.high();
        numbers.put(atom, numbers.size());
      }
    }
    sums = new long[2 * classColours.length + 2];
    changed = new long[sums.length];
    labelling = new CanonicalLabelling(classColours, changed, relations);
  }

  @Override
  public Group prepare(List<Value> group) {
    long[] own = new long[sums.length];
    List<Relation> several = new ArrayList<>();
    for (Value value : group) {
      BitSet atoms = new BitSet();
      Template template = Template.of(value, numbers, atoms);
      if (atoms.cardinality() > 1) {
        several.add(Relation.of(template, atoms.stream().toArray(), classColours));
      } else {
        int at = 2 * (atoms.isEmpty() ? classColours.length : atoms.nextSetBit(0));
        own[at] += Hashes.highTerm(1, template.high(classColours));
        own[at + 1] += Hashes.lowTerm(1, template.low(classColours));
      }
    }
    long[] pairs = new long[2 * own.length];
    int size = 0;
    for (int at = 0; at < own.length; at++) {
      if (own[at] != 0) {
        pairs[size++] = at;
        pairs[size++] = own[at];
      }
    }
    return new Group(Arrays.copyOf(pairs, size), several.toArray(new Relation[0]));
  }

  @Override
  public long bytes(Group group) {
    long bytes = 64 + 8L * group.sums.length;
    for (Relation relation : group.relations) {
      bytes += 96 + 56L * relation.template().nodes();
    }
    return bytes;
  }

  @Override
  public void clear() {
    Arrays.fill(sums, 0);
    related.clear();
  }

  @Override
  public void replace(Group removed, Group added) {
    add(sums, removed, -1);
    add(sums, added, 1);
    if (removed.relations.length > 0) {
      related.remove(indexOf(related, removed, 1));
    }
    if (added.relations.length > 0) {
      related.add(added);
    }
  }

  private static void add(long[] to, Group group, int sign) {
    for (int i = 0; i < group.sums.length; i += 2) {
      to[(int) group.sums[i]] += sign * group.sums[i + 1];
    }
  }

  private static int indexOf(List<Group> groups, Group wanted, int stride) {
    for (int i = 0; i < groups.size(); i += stride) {
      if (groups.get(i) == wanted) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public void hash(List<Group> replacements) {
    System.arraycopy(sums, 0, changed, 0, sums.length);
    relations.clear();
    for (int i = 0; i < related.size(); i++) {
      if (indexOf(replacements, related.get(i), 2) < 0) {
        Collections.addAll(relations, related.get(i).relations);
      }
    }
    for (int i = 0; i < replacements.size(); i += 2) {
      add(changed, replacements.get(i), -1);
      add(changed, replacements.get(i + 1), 1);
      Collections.addAll(relations, replacements.get(i + 1).relations);
    }
    CanonicalLabelling.Hash least = labelling.hash();
    low = (int) (least.low() + changed[changed.length - 1]);
    high = Hashes.highTerm(low, least.high() + changed[changed.length - 2]);
  }
}
