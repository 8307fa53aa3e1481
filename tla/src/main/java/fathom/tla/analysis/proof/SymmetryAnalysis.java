package fathom.tla.analysis.proof;

import fathom.model.Place;
import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.DepthBounds;
import fathom.tla.analysis.FreeNames;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.OrderIndependence;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.flow.FlowAnalysis;
import fathom.tla.analysis.flow.Observations;
import fathom.tla.analysis.shape.Scalars;
import fathom.tla.analysis.shape.Shape;
import fathom.tla.analysis.shape.Shapes;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.value.EvalError;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Permutation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds what may tell apart the model values or strings that some permutations move. Every operator
 * commutes with a permutation, except for those values themselves and for what depends on the order
 * or the names of values. A constant that has such a part is evaluated, and is harmless if every
 * permutation maps its value to itself.
 */
final class SymmetryAnalysis {
  private static final int MAX_EVALUATIONS = 500;
  private static final int MAX_ELEMENTS = 100_000;

  /** Their operators treat a string as they do a model value. */
  private static final Set<String> TEXT_BLIND_MODULES =
      Set.of(
          "Naturals",
          "Integers",
          "FiniteSets",
          "FiniteSetsExt",
          "Bags",
          "BagsExt",
          "TLC",
          "Folds",
          "Functions");

  /**
   * These operators of {@code SequencesExt}, like those of {@code Sequences}, may look inside an
   * argument that is a string, but never inside a string that an argument holds.
   */
  private static final Pattern ITEM_BLIND_OPERATORS =
      Pattern.compile("Sequences!.*|SequencesExt!(SetToSeqs?|Fold.*|Select.*|Contains|IsPrefix)");

  /** These compare no two of the values that their arguments hold. */
  private static final Pattern ITEM_MOVERS =
      Pattern.compile("Sequences!.*|FiniteSets!.*|TLC!(@@|:>|Assert|PrintT?)");

  private final ResolvedSpec spec;
  private final List<Permutation> group;
  private final Map<Value, Boolean> moved = new HashMap<>();
  private final FlowAnalysis flow;
  private final boolean movesStrings;

  /** Null if it is enough that formulas have the same values, wherever both have one. */
  private final @Nullable EarlyExits exits;

  private final FreeNames freeNames;
  private final OrderIndependence patterns;

  private final IdentityHashMap<Node, List<Asymmetry>> ofConstants = new IdentityHashMap<>();
  private final Set<Node> openConstants = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The names of elements that a fold picks, where the order of picking does not matter. */
  private final Set<Subroutine> harmlessPicks = new HashSet<>();

  private int evaluations;

  /**
   * Makes the analysis of one group.
   *
   * @param group permutations that generate it
   * @param exits null for a declared symmetry
   */
  SymmetryAnalysis(
      FlowAnalysis flow,
      List<Permutation> group,
      boolean movesStrings,
      @Nullable EarlyExits exits) {
    this.flow = flow;
    this.group = group;
    this.movesStrings = movesStrings;
    this.exits = exits;
    spec = flow.spec();
    freeNames = flow.freeNames();
    patterns = new OrderIndependence(freeNames, exits == null);
  }

  /**
   * Returns nothing if the symmetry is proved.
   *
   * @param hasView whether the search permutes the view's value, in place of the state
   */
  List<Asymmetry> find(boolean hasView) {
    List<Node> formulas = new ArrayList<>(spec.steps());
    formulas.addAll(spec.rules());
    formulas.addAll(spec.goals());
    formulas.addAll(spec.conditions());
    formulas.addAll(DepthBounds.without(spec.constraints(), freeNames));
    formulas.addAll(DepthBounds.without(spec.actionConstraints(), freeNames));
    List<Asymmetry> found = new ArrayList<>(find(formulas));
    // The initial predicate need not be symmetric. If it is, a state is as deep as its images.
    if (found.stream().anyMatch(Asymmetry::isOfLevel) && find(spec.initial()).isEmpty()) {
      found.removeIf(Asymmetry::isOfLevel);
    }
    if (hasView && spec.view() != null) {
      find(List.of(spec.view())).stream().filter(it -> !it.isOfLevel()).forEach(found::add);
    }
    return found;
  }

  private boolean isMoved(Value atom) {
    return moved.computeIfAbsent(
        atom, key -> group.stream().anyMatch(permutation -> !permutation.apply(key).equals(key)));
  }

  /** Returns the shapes of a binder's set or a native's argument, or null if they are not known. */
  private @Nullable List<Shape> shapesOf(Node node) {
    try {
      return flow.observations().shapesOf(node);
    } catch (AnalysisLimit e) {
      return null;
    }
  }

  private boolean holdsMoved(@Nullable Node node) {
    List<Shape> shapes = node == null ? List.of() : shapesOf(node);
    return shapes == null || shapes.stream().anyMatch(this::holdsMoved);
  }

  private boolean hasMovedKeys(Node function) {
    List<Shape> shapes = shapesOf(function);
    return shapes == null || shapes.stream().map(Shape::keys).anyMatch(this::holdsMoved);
  }

  private boolean holdsMoved(Shape shape) {
    Scalars atoms = shape.atoms();
    return (atoms.open & (movesStrings ? -1 : ~Scalars.STRINGS)) != 0
        || List.of(atoms.options).stream().anyMatch(this::isMoved);
  }

  /** Returns nothing if the formulas are symmetric. A use of the level is listed too. */
  private List<Asymmetry> find(List<Node> formulas) {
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
      Value value = flow.valueOf(constant);
      value = value != null ? value : spec.evaluator().apply(constant);
      if (value == null || (value instanceof SetValue set && set.size() > MAX_ELEMENTS)) {
        return false;
      }
      Value listed = value.explicit();
      return group.stream().allMatch(each -> each.apply(listed).equals(listed));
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
              && (patterns.commutes(parts.get(0)) || !holdsMoved(parts.get(4)))) {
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
    if (sortsInOrder(node)) {
      return true;
    } else if (node instanceof Node.Literal literal) {
      return literal.expr() instanceof Expr.ModelValue model
          ? isMoved(spec.names().modelValue(model.name()))
          : movesStrings
              && node.literal() instanceof String text
              && isMoved(spec.names().string(text));
    } else if (node instanceof Node.Binding binding) {
      return choosesByOrder(binding) || mayHideAssertion(binding) || mayHideFailure(binding);
    } else if (node.is(Operator.ENABLED)) {
      // It stops at its first step, whichever choices inside it lead there.
      return exits != null ? exits.mayHideFailure(node) : maySkipAssertion(node);
    } else if (node instanceof Node.Builtin comparison) {
      return exits != null && exits.mayHideFailure(comparison) && comparesInOrder(comparison);
    } else if (node instanceof Node.Native operator) {
      return (operator.dependsOnOrder() && showsOrder(operator))
          || (movesStrings && handlesText(operator));
    }
    return node instanceof Node.Opaque || node instanceof Node.Level;
  }

  /** A {@code CHOOSE} without a set always fails. */
  private boolean choosesByOrder(Node.Binding binding) {
    return binding.binder() == Expr.Binder.CHOOSE
        && !patterns.isUnique(binding)
        && holdsMoved(binding.ranges().get(0).set());
  }

  /** A quantifier stops at the first element that decides it, and so may skip an assertion. */
  private boolean mayHideAssertion(Node.Binding binding) {
    boolean isForAll = binding.binder() == Expr.Binder.FOR_ALL;
    return !(isForAll && binding.body().nativeName().equals("TLC!Assert"))
        && maySkipAssertion(binding)
        && rangesOverMoved(binding);
  }

  private boolean maySkipAssertion(Node node) {
    try {
      return freeNames.hasAssertion() && flow.observations().mayHideAssertion(node);
    } catch (AnalysisLimit e) {
      return true;
    }
  }

  /**
   * Sorting, and a native's search, compare two functions only up to the first key that differs.
   */
  private boolean sortsInOrder(Node node) {
    if (exits == null) {
      return false;
    }
    Observations seen = flow.observations();
    return hasUnlikeValuesAtMovedKeys(seen.unlikeElementsOf(node))
        || (node instanceof Node.Native operator
            && !ITEM_MOVERS.matcher(operator.name()).matches()
            && operator.arguments().stream()
                .flatMap(argument -> seen.shapesOf(argument).stream())
                .anyMatch(this::hasUnlikeValuesAtMovedKeys));
  }

  private boolean mayHideFailure(Node.Binding binding) {
    return exits != null && exits.mayHideFailure(binding) && rangesOverMoved(binding);
  }

  /** A comparison stops at the first key or element that decides it. */
  private boolean comparesInOrder(Node.Builtin comparison) {
    List<Shape> members = shapesOf(comparison.arguments().get(0));
    boolean isEquality = comparison.is(Operator.EQUAL) || comparison.is(Operator.NOT_EQUAL);
    if (members == null
        || (!isEquality
            && members.stream().anyMatch(it -> it.element != null && holdsMoved(it.element)))) {
      return true;
    }
    for (Node operand : comparison.arguments()) {
      List<Shape> shapes = shapesOf(operand);
      if (shapes == null || shapes.stream().anyMatch(this::hasUnlikeValuesAtMovedKeys)) {
        return true;
      }
    }
    return false;
  }

  private boolean hasUnlikeValuesAtMovedKeys(Shape shape) {
    if (shape.element != null && hasUnlikeValuesAtMovedKeys(shape.element)) {
      return true;
    } else if (shape.mapping == null) {
      return false;
    }
    Shape items = shape.items();
    return holdsMoved(shape.keys())
        ? !Shapes.areComparable(items, items)
        : hasUnlikeValuesAtMovedKeys(shape.mapping.otherValues)
            || Arrays.stream(shape.mapping.values).anyMatch(this::hasUnlikeValuesAtMovedKeys);
  }

  private boolean rangesOverMoved(Node.Binding binding) {
    return binding.ranges().stream().anyMatch(range -> holdsMoved(range.set()));
  }

  /** Whether an operator may look inside a string, or make one, which can be a permuted one. */
  private boolean handlesText(Node.Native operator) {
    String module = operator.name().substring(0, operator.name().indexOf('!'));
    if (!module.startsWith("Sequences")) {
      return !TEXT_BLIND_MODULES.contains(module) || operator.name().equals("TLC!ToString");
    }
    List<Node> arguments = operator.arguments();
    boolean takesItem =
        operator.name().endsWith("!Append") || operator.name().endsWith("!Contains");
    Function<Shape, Scalars> exposed =
        ITEM_BLIND_OPERATORS.matcher(operator.name()).matches()
            ? shape -> shape.scalars
            : Shape::atoms;
    for (Node argument : takesItem ? arguments.subList(0, 1) : arguments) {
      List<Shape> shapes = shapesOf(argument);
      if (shapes == null
          || shapes.stream().map(exposed).anyMatch(it -> (it.kinds & Scalars.STRINGS) != 0)) {
        return true;
      }
    }
    return false;
  }

  private boolean showsOrder(Node.Native operator) {
    List<Node> arguments = operator.arguments();
    return switch (operator.name()) {
      case "FiniteSetsExt!FoldSet", "Functions!FoldFunctionOnSet" ->
          !patterns.commutes(arguments.get(0)) && holdsMoved(arguments.get(arguments.size() - 1));
      case "Functions!FoldFunction", "SequencesExt!FoldSeq" ->
          !patterns.commutes(arguments.get(0)) && hasMovedKeys(arguments.get(2));
      case "BagsExt!FoldBag" ->
          !patterns.commutes(arguments.get(0), 0) && hasMovedKeys(arguments.get(2));
      case "TLCExt!TLCModelValue" -> true;
      default -> arguments.stream().anyMatch(this::holdsMoved);
    };
  }
}
