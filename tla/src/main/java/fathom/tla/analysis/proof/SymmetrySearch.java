package fathom.tla.analysis.proof;

import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.syntax.Operator;
import fathom.tla.value.Atom;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.ModelValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Permutation;
import fathom.tla.value.symmetry.Symmetry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds classes of interchangeable model values or strings. It splits each constant set of them
 * until every constant that a step or a rule uses is the same under a swap within a class, and then
 * has {@link SymmetryAnalysis} prove the class.
 */
final class SymmetrySearch {
  private static final int MAX_NEAR_MISSES = 2;
  private static final int MAX_CANDIDATES = 40;
  private static final int MAX_NAMED = 8;

  private final FlowAnalysis flow;
  private final Set<Value> used = new LinkedHashSet<>();
  private final Set<FiniteSet> candidates = new LinkedHashSet<>();
  private final Set<Subroutine> visited = new HashSet<>();
  private final List<FiniteSet> classes = new ArrayList<>();
  private @Nullable EarlyExits exits;

  /**
   * Searches.
   *
   * @param stored the atoms that may be in a stored state, among which alone anything is gained
   * @param declared classes that are already proved
   */
  SymmetrySearch(FlowAnalysis flow, Scalars stored, List<FiniteSet> declared) {
    this.flow = flow;
    ResolvedSpec spec = flow.spec();
    spec.steps().forEach(this::collectConstants);
    spec.tests().forEach(this::collectConstants);
    for (Subroutine subroutine : spec.subroutines()) {
      collectSets(subroutine.body());
    }
    classes.addAll(declared);
    Set<Value> taken = new HashSet<>(used);
    declared.forEach(atoms -> taken.addAll(List.of(atoms.elements)));
    List<FiniteSet> sets = new ArrayList<>(candidates);
    sets.sort(Comparator.comparingInt(set -> -set.size()));
    int tried = 0;
    for (FiniteSet set : sets) {
      List<Value> open = new ArrayList<>(List.of(set.elements));
      open.removeIf(atom -> taken.contains(atom) || !stored.has(atom));
      while (open.size() > 1) {
        Value first = open.get(0);
        Value[] alike = open.stream().filter(atom -> areAlike(first, atom)).toArray(Value[]::new);
        open.removeAll(List.of(alike));
        if (alike.length > 1) {
          taken.addAll(List.of(alike));
          if (++tried <= MAX_CANDIDATES && obstacles(FiniteSet.ofSorted(alike)).isEmpty()) {
            classes.add(FiniteSet.ofSorted(alike));
          }
        }
      }
    }
  }

  List<FiniteSet> classes() {
    return classes;
  }

  /** Says why the sets of processes that an action chooses from are no classes. */
  List<String> nearMisses() {
    List<String> sentences = new ArrayList<>();
    for (FiniteSet set : flow.observations().choices()) {
      if (sentences.size() < MAX_NEAR_MISSES
          && isOfOneKind(set)
          && (set.get(0) instanceof ModelValue || flow.cells().areKeys(set.elements))
          && classes.stream()
              .noneMatch(it -> List.of(it.elements).containsAll(List.of(set.elements)))) {
        obstacles(set).stream()
            .limit(1)
            .forEach(
                it ->
                    sentences.add(names(set) + " are not interchangeable: " + it.describe() + "."));
      }
    }
    return sentences;
  }

  static String names(FiniteSet atoms) {
    return List.of(atoms.elements).stream()
            .limit(MAX_NAMED)
            .map(Value::toString)
            .collect(Collectors.joining(", "))
        + (atoms.size() > MAX_NAMED ? " and " + (atoms.size() - MAX_NAMED) + " more" : "");
  }

  private List<Asymmetry> obstacles(FiniteSet atoms) {
    if (exits == null) {
      exits = new EarlyExits(flow.spec(), flow.observations());
    }
    List<Permutation> swaps = Symmetry.ofClasses(List.of(atoms)).generators();
    return new SymmetryAnalysis(flow, swaps, atoms.get(0) instanceof StringValue, exits)
        .find(false);
  }

  private boolean areAlike(Value first, Value second) {
    if (first == second) {
      return true;
    }
    var pair = FiniteSet.ofSorted(new Value[] {first, second});
    Permutation swap = Symmetry.ofClasses(List.of(pair)).generators().get(0);
    try {
      return used.stream().allMatch(value -> swap.apply(value).equals(value));
    } catch (EvalError e) {
      // The image of a constant cannot be sorted.
      return false;
    }
  }

  private void collectConstants(Node node) {
    boolean isConstant = flow.freeNames().isConstant(node) && !(node instanceof Node.Reference);
    Value value = isConstant ? flow.valueOf(node) : null;
    if (value != null) {
      used.add(value);
      addCandidate(value);
      return;
    }
    Subroutine called = node.subroutine();
    if (called != null && visited.add(called)) {
      collectConstants(called.body());
    }
    node.children().forEach(this::collectConstants);
  }

  private void collectSets(Node node) {
    if (node.is(Operator.SET) && node.children().size() > 1 && flow.freeNames().isConstant(node)) {
      addCandidate(flow.valueOf(node));
    } else {
      node.children().forEach(this::collectSets);
    }
  }

  private void addCandidate(@Nullable Value value) {
    if (value instanceof FiniteSet set) {
      for (int kind :
          new int[] {Scalars.STRINGS, Scalars.UNTYPED_MODEL_VALUES, Scalars.TYPED_MODEL_VALUES}) {
        Value[] atoms =
            List.of(set.elements).stream()
                .filter(atom -> Scalars.kindOf(atom) == kind)
                .toArray(Value[]::new);
        if (isOfOneKind(FiniteSet.ofSorted(atoms))) {
          candidates.add(FiniteSet.ofSorted(atoms));
        }
      }
    }
  }

  /** Whether it has several atoms of the spec's text, which compare alike with all other values. */
  private static boolean isOfOneKind(FiniteSet set) {
    return set.size() > 1
        && List.of(set.elements).stream()
            .allMatch(
                value ->
                    value instanceof Atom atom
                        && atom.rank != Atom.UNRANKED
                        && Scalars.kindOf(atom) == Scalars.kindOf(set.get(0)));
  }
}
