package fathom.tla.value.symmetry;

import fathom.tla.value.Hashes;
import java.util.Arrays;

/**
 * A value that holds several interchangeable atoms, such as a message from one process to another.
 *
 * @param atoms their numbers
 * @param signatures what it adds to the first colour of each
 */
record Relation(Template template, int[] atoms, long[] signatures) {
  private static final long MARK = 0x5851f42d4c957f2dL;

  /** Makes a relation, given a colour for each atom that shows only its class. */
  static Relation of(Template template, int[] atoms, long[] classColours) {
    Relation relation = new Relation(template, atoms, new long[atoms.length]);
    Arrays.setAll(relation.signatures, i -> relation.seenFrom(atoms[i], classColours));
    return relation;
  }

  /** Hashes the place of an atom in it, among the colours of the others. */
  long seenFrom(int atom, long[] colours) {
    colours[atom] ^= MARK;
    long hash = highTerm(colours);
    colours[atom] ^= MARK;
    return hash;
  }

  long highTerm(long[] labels) {
    return Hashes.highTerm(1, template.high(labels));
  }

  long lowTerm(long[] labels) {
    return Hashes.lowTerm(1, template.low(labels));
  }

  boolean holds(int a, int b) {
    for (int atom : atoms) {
      if (atom == a || atom == b) {
        return true;
      }
    }
    return false;
  }
}
