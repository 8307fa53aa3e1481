package fathom.tla.value.symmetry;

import fathom.tla.value.Atom;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.ModelValue;
import fathom.tla.value.PermutationSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A group of permutations. Nearly always it is all the permutations of some classes of
 * interchangeable atoms. Such a group may be of any size, since it is never listed unless it is
 * small.
 */
public final class Symmetry {
  public static final Symmetry NONE = ofClasses(List.of());

  /** The limit for a group of any other kind. */
  private static final int MAX_LISTED = 50_000;

  /** Up to this many permutations, a hash for each is cheaper than finding the right one. */
  private static final int MAX_HASHES = 48;

  private final FiniteSet moved;
  private final List<Permutation> generators;

  /** The classes of interchangeable atoms, or null if the group is of another kind. */
  private final @Nullable List<FiniteSet> classes;

  private @Nullable List<Permutation> members;

  private Symmetry(
      FiniteSet moved, List<Permutation> generators, @Nullable List<FiniteSet> classes) {
    this.moved = moved;
    this.generators = generators;
    this.classes = classes;
  }

  /** Returns the group of all permutations within each of some disjoint sets of atoms. */
  public static Symmetry ofClasses(List<FiniteSet> classes) {
    List<FiniteSet> proper = classes.stream().filter(atoms -> atoms.size() > 1).toList();
    List<Permutation> swaps = new ArrayList<>();
    for (FiniteSet atoms : proper) {
      for (int i = 1; i < atoms.size(); i++) {
        swaps.add(Permutation.swap(atoms.get(i - 1), atoms.get(i)));
      }
    }
    return new Symmetry(union(proper), List.copyOf(swaps), proper);
  }

  /**
   * Returns the group that the set of a {@code SYMMETRY} generates.
   *
   * @throws EvalError if it holds anything but permutations of model values, or is too large
   */
  public static Symmetry generatedBy(SetValue permutations) {
    List<FiniteSet> classes = new ArrayList<>();
    List<FunctionValue> others = new ArrayList<>();
    for (SetValue part : PermutationSet.partsOf(permutations)) {
      if (part instanceof PermutationSet all) {
        join(classes, modelValues(all.base));
        continue;
      }
      for (Value each : part.explicit().elements) {
        FunctionValue mapping = Values.asFunction(each);
        FiniteSet moved = movedBy(mapping);
        if (moved.size() == 2) {
          join(classes, moved);
        } else {
          others.add(mapping);
        }
      }
    }
    Symmetry ofSwaps = ofClasses(classes);
    others.removeIf(mapping -> staysWithin(classes, mapping));
    if (others.isEmpty()) {
      return ofSwaps;
    }
    List<Permutation> generators = new ArrayList<>(ofSwaps.generators);
    for (FunctionValue mapping : others) {
      generators.add(new Permutation(mapping));
      classes.add(movedBy(mapping));
    }
    Symmetry group = new Symmetry(union(classes), generators, null);
    group.members();
    return group;
  }

  private static FiniteSet movedBy(FunctionValue mapping) {
    if (!FiniteSet.of(mapping.values.clone()).equals(mapping.domain())) {
      throw EvalError.expected("a permutation", mapping);
    }
    return FiniteSet.of(
        Arrays.stream(modelValues(mapping.domain().explicit()).elements)
            .filter(atom -> !Functions.apply(mapping, atom).equals(atom))
            .toArray(Value[]::new));
  }

  private static FiniteSet modelValues(FiniteSet atoms) {
    for (Value atom : atoms.elements) {
      if (!(atom instanceof ModelValue model) || model.rank == Atom.UNRANKED) {
        throw EvalError.expected("a symmetry over the config's model values", atom);
      }
    }
    return atoms;
  }

  /** Adds a class, united with those that it overlaps. */
  private static void join(List<FiniteSet> classes, FiniteSet atoms) {
    List<FiniteSet> overlapping = new ArrayList<>(List.of(atoms));
    for (FiniteSet known : classes) {
      if (!Collections.disjoint(List.of(known.elements), List.of(atoms.elements))) {
        overlapping.add(known);
      }
    }
    classes.removeAll(overlapping);
    classes.add(union(overlapping));
  }

  private static boolean staysWithin(List<FiniteSet> classes, FunctionValue mapping) {
    for (Value atom : movedBy(mapping).elements) {
      List<Value> pair = List.of(atom, Functions.apply(mapping, atom));
      if (classes.stream().noneMatch(atoms -> List.of(atoms.elements).containsAll(pair))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Atoms of different kinds or types cannot be compared, so these are in the order of their
   * indices.
   */
  private static FiniteSet union(List<FiniteSet> sets) {
    return FiniteSet.ofSorted(
        sets.stream()
            .flatMap(atoms -> Arrays.stream(atoms.elements))
            .distinct()
            .sorted(Comparator.comparingInt(atom -> ((Atom) atom).index()))
            .toArray(Value[]::new));
  }

  /** Returns the classes of interchangeable atoms, or null if the group is of another kind. */
  public @Nullable List<FiniteSet> classes() {
    return classes;
  }

  public boolean isTrivial() {
    return generators.isEmpty();
  }

  /** Returns permutations that generate the group. What they all preserve, the group preserves. */
  public List<Permutation> generators() {
    return generators;
  }

  /** Makes the canonizer that suits this group, for one thread. */
  public Canonizer<?> newCanonizer() {
    return classes == null || sizeOf(classes) <= MAX_HASHES
        ? new ListingCanonizer(members())
        : new RefiningCanonizer(classes);
  }

  private static double sizeOf(List<FiniteSet> classes) {
    double size = 1;
    for (FiniteSet atoms : classes) {
      for (int factor = 2; factor <= atoms.size(); factor++) {
        size *= factor;
      }
    }
    return size;
  }

  /** Lists the whole group. */
  public synchronized List<Permutation> members() {
    if (members == null) {
      Set<List<Value>> images = new LinkedHashSet<>(List.of(List.of(moved.elements)));
      List<Permutation> needed = new ArrayList<>();
      for (Permutation generator : generators) {
        if (!images.contains(List.of(generator.applyAll(moved.elements)))) {
          needed.add(generator);
          close(images, needed);
        }
      }
      members =
          images.stream()
              .map(image -> new Permutation(FunctionValue.of(moved, image.toArray(Value[]::new))))
              .toList();
    }
    return members;
  }

  private static void close(Set<List<Value>> images, List<Permutation> generators) {
    Deque<List<Value>> open = new ArrayDeque<>(images);
    while (!open.isEmpty()) {
      Value[] image = open.remove().toArray(Value[]::new);
      for (Permutation generator : generators) {
        List<Value> product = List.of(generator.applyAll(image));
        if (images.add(product)) {
          open.add(product);
        }
      }
      if (images.size() > MAX_LISTED) {
        throw EvalError.unsupported(
            "a symmetry of more than "
                + MAX_LISTED
                + " permutations that is not a union of Permutations(S)");
      }
    }
  }
}
