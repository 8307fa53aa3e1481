package fathom.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A condition on one edge: on the bits of its label, and on the marks of the automaton's transition
 * that goes with it. See {@link Liveness}.
 */
@SuppressWarnings("ClassInitializationDeadlock") // Its own methods make the constants' records.
public sealed interface EdgeGuard {
  EdgeGuard TRUE = new All(List.of());
  EdgeGuard FALSE = new Any(List.of());

  boolean test(long[] label, long marks);

  /** Tests a guard that reads no marks. */
  default boolean test(long[] label) {
    return test(label, 0);
  }

  EdgeGuard negate();

  /** Returns the conjunction, flattened and without constants. */
  static EdgeGuard all(List<EdgeGuard> guards) {
    Set<EdgeGuard> parts = new LinkedHashSet<>();
    for (EdgeGuard guard : guards) {
      parts.addAll(guard instanceof All all ? all.guards() : List.of(guard));
    }
    if (parts.contains(FALSE) || clash(parts)) {
      return FALSE;
    }
    return parts.size() == 1 ? parts.iterator().next() : new All(List.copyOf(parts));
  }

  /** Returns the disjunction, flattened and without constants. */
  static EdgeGuard any(List<EdgeGuard> guards) {
    Set<EdgeGuard> parts = new LinkedHashSet<>();
    for (EdgeGuard guard : guards) {
      parts.addAll(guard instanceof Any any ? any.guards() : List.of(guard));
    }
    if (parts.contains(TRUE) || clash(parts)) {
      return TRUE;
    }
    return parts.size() == 1 ? parts.iterator().next() : new Any(List.copyOf(parts));
  }

  private static boolean clash(Set<EdgeGuard> parts) {
    return parts.stream().anyMatch(part -> part instanceof Atom && parts.contains(part.negate()));
  }

  /** Bit {@code index % 64} of the label's word {@code index / 64} has the given value. */
  record Atom(int index, boolean value) implements EdgeGuard {
    @Override
    public boolean test(long[] label, long marks) {
      return ((label[index >>> 6] >>> index & 1) != 0) == value;
    }

    @Override
    public EdgeGuard negate() {
      return new Atom(index, !value);
    }
  }

  /** The given bit of the transition's marks has the given value. */
  record Mark(int index, boolean value) implements EdgeGuard {
    @Override
    public boolean test(long[] label, long marks) {
      return ((marks >>> index & 1) != 0) == value;
    }

    @Override
    public EdgeGuard negate() {
      return new Mark(index, !value);
    }
  }

  /** Every one of the guards holds. */
  record All(List<EdgeGuard> guards) implements EdgeGuard {
    @Override
    public boolean test(long[] label, long marks) {
      for (int i = 0; i < guards.size(); i++) {
        if (!guards.get(i).test(label, marks)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public EdgeGuard negate() {
      return new Any(guards.stream().map(EdgeGuard::negate).toList());
    }
  }

  /** Some one of the guards holds. */
  record Any(List<EdgeGuard> guards) implements EdgeGuard {
    @Override
    public boolean test(long[] label, long marks) {
      for (int i = 0; i < guards.size(); i++) {
        if (guards.get(i).test(label, marks)) {
          return true;
        }
      }
      return false;
    }

    @Override
    public EdgeGuard negate() {
      return new All(guards.stream().map(EdgeGuard::negate).toList());
    }
  }
}
