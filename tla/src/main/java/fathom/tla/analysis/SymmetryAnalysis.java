package fathom.tla.analysis;

import fathom.model.Place;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.value.EvalError;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.ValueOrder;
import fathom.tla.value.symmetry.Permutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds what may tell apart the model values that a group of permutations moves. Every operator
 * commutes with a permutation, except for the model values themselves and for what depends on the
 * order or the names of values. A constant that has such a part is evaluated, and is harmless if
 * every permutation maps its value to itself.
 */
final class SymmetryAnalysis {
  private static final int MAX_EVALUATIONS = 500;
  private static final int MAX_ELEMENTS = 100_000;

  private final ResolvedSpec spec;
  private final List<Permutation> group;
  private final Predicate<String> isMoved;
  private final ShapeAnalysis shapes;
  private final FreeNames freeNames;
  private final OrderIndependence patterns;

  private final IdentityHashMap<Node, List<Asymmetry>> ofConstants = new IdentityHashMap<>();
  private final Set<Node> openConstants = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The names of elements that a fold picks, where the order of picking does not matter. */
  private final Set<Subroutine> harmlessPicks = new HashSet<>();

  private int evaluations;

  /**
   * Something that may break the symmetry.
   *
   * @param cause a model value, a {@code CHOOSE}, a quantifier, an operator, or the level
   * @param use the outermost constant around it, if it is in one
   */
  record Asymmetry(Node cause, @Nullable Node use) {}

  SymmetryAnalysis(
      ResolvedSpec spec, List<Permutation> group, Predicate<String> isMoved, ShapeAnalysis shapes) {
    this.spec = spec;
    this.group = group;
    this.isMoved = isMoved;
    this.shapes = shapes;
    freeNames = shapes.freeNames;
    patterns = new OrderIndependence(freeNames);
  }

  /** Returns nothing if the formulas are symmetric. A use of the level is listed too. */
  List<Asymmetry> find(List<Node> formulas) {
    Walk walk = new Walk();
    formulas.forEach(walk::visit);
    return List.copyOf(walk.found.values());
  }

  private List<Asymmetry> ofConstant(Node constant) {
    List<Asymmetry> known = ofConstants.get(constant);
    if (known == null) {
      openConstants.add(constant);
      Walk walk = new Walk();
      walk.visitParts(constant);
      openConstants.remove(constant);
      known =
          walk.found.isEmpty() || isInvariant(constant)
              ? List.of()
              : walk.found.values().stream().map(a -> new Asymmetry(a.cause(), constant)).toList();
      ofConstants.put(constant, known);
    }
    return known;
  }

  private boolean isInvariant(Node constant) {
    // A bare name has the value of its body, which has been tried.
    if (constant.children().isEmpty() || ++evaluations > MAX_EVALUATIONS) {
      return false;
    }
    try {
      Value value = spec.evaluator().apply(constant);
      if (value == null || (value instanceof SetValue set && set.size() > MAX_ELEMENTS)) {
        return false;
      }
      Value listed = value.explicit();
      return group.stream().allMatch(each -> ValueOrder.equal(each.apply(listed), listed));
    } catch (EvalError e) {
      // It cannot be listed or compared.
      return false;
    }
  }

  /** One pass over all that some formulas use. */
  private final class Walk {
    private final Map<Place, Asymmetry> found = new LinkedHashMap<>();
    private final Set<Subroutine> visited = new HashSet<>();

    void visit(Node node) {
      if (freeNames.isConstant(node)
          && !(node instanceof Node.Reference)
          && !openConstants.contains(node)) {
        ofConstant(node).forEach(each -> found.putIfAbsent(each.cause().place(), each));
      } else {
        visitParts(node);
      }
    }

    void visitParts(Node node) {
      if (breaksSymmetry(node)) {
        found.putIfAbsent(node.place(), new Asymmetry(node, null));
      }
      if (node instanceof Node.Binding function) {
        excuse(patterns.pickOfFold(function));
      }
      Subroutine used = node.subroutine();
      if (used != null && !harmlessPicks.contains(used) && visited.add(used)) {
        excuse(patterns.pickOfFold(used));
        visit(used.body());
      }
      List<Node> parts = new ArrayList<>(node.children());
      switch (node.nativeName()) {
        case "TLC!Print", "TLC!PrintT" -> visitMessage(parts.remove(0));
        case "TLC!Assert" -> visitMessage(parts.remove(1));
        case "Folds!MapThenFoldSet" -> {
          if (parts.get(3) instanceof Node.Reference choose
              && OrderIndependence.picksAny(choose.target())
              && (patterns.commutes(parts.get(0)) || !shapes.shapeOf(parts.get(4)).hasMoved())) {
            parts.remove(3);
          }
        }
        default -> {}
      }
      parts.forEach(this::visit);
    }

    /** A message may name model values, since it is no part of a verdict. */
    private void visitMessage(Node message) {
      if (message.is(Operator.TUPLE) || message.nativeName().equals("Sequences!\\o")) {
        message.children().forEach(this::visitMessage);
      } else {
        visit(message.nativeName().equals("TLC!ToString") ? message.children().get(0) : message);
      }
    }
  }

  private void excuse(@Nullable Subroutine pick) {
    if (pick != null) {
      harmlessPicks.add(pick);
    }
  }

  private boolean breaksSymmetry(Node node) {
    if (node instanceof Node.Literal literal) {
      return literal.expr() instanceof Expr.ModelValue model && isMoved.test(model.name());
    } else if (node instanceof Node.Binding binding) {
      return choosesByOrder(binding) || mayHideAssertion(binding);
    } else if (node instanceof Node.Native operator) {
      return operator.dependsOnOrder() && showsOrder(operator);
    }
    return node instanceof Node.Opaque || node instanceof Node.Level;
  }

  /** A {@code CHOOSE} without a set always fails. */
  private boolean choosesByOrder(Node.Binding binding) {
    return binding.binder() == Expr.Binder.CHOOSE
        && binding.ranges().get(0).set() != null
        && shapes.shapeOf(binding).hasMoved()
        && !patterns.isUnique(binding);
  }

  /** A quantifier stops at the first element that decides it, and so may skip an assertion. */
  private boolean mayHideAssertion(Node.Binding binding) {
    boolean isForAll = binding.binder() == Expr.Binder.FOR_ALL;
    if (isForAll && binding.body().nativeName().equals("TLC!Assert")) {
      return false;
    }
    return (isForAll || binding.binder() == Expr.Binder.EXISTS)
        && freeNames.isAssertingPredicate(binding.body())
        && binding.ranges().stream()
            .anyMatch(range -> range.set() != null && shapes.shapeOf(range.set()).hasMoved());
  }

  private boolean showsOrder(Node.Native operator) {
    List<Node> arguments = operator.arguments();
    return switch (operator.name()) {
      case "FiniteSetsExt!FoldSet", "Functions!FoldFunctionOnSet" ->
          shapes.shapeOf(arguments.get(arguments.size() - 1)).hasMoved()
              && !patterns.commutes(arguments.get(0));
      case "Functions!FoldFunction", "SequencesExt!FoldSeq" ->
          shapes.shapeOf(arguments.get(2)).keys().hasMoved()
              && !patterns.commutes(arguments.get(0));
      case "BagsExt!FoldBag" ->
          shapes.shapeOf(arguments.get(2)).keys().hasMoved()
              && !patterns.commutes(arguments.get(0), 0);
      case "TLCExt!TLCModelValue" -> true;
      default -> arguments.stream().anyMatch(argument -> shapes.shapeOf(argument).hasMoved());
    };
  }
}
