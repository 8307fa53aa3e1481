package fathom.tla.compile;

import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.ResolvedSpec;
import fathom.tla.analysis.Subroutine;
import fathom.tla.codegen.CodeGenerator;
import fathom.tla.codegen.Program;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.runtime.EvalContext;
import fathom.tla.stdlib.LibraryOperator;
import fathom.tla.stdlib.OperatorEffect;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a spec into the input of the static analyses. It asks the compiler's own {@link Resolver}
 * what each name means, so that they reason about the very formulas that run.
 */
public final class Elaborator {
  private static final int MAX_NODES = 1_000_000;

  private final Lowering lowering;
  private final SpecificationFormula behaviour;

  /** By the {@link Binding} that each stands for. */
  private final Map<Binding, Subroutine> subroutines = new LinkedHashMap<>();

  private final List<Subroutine> wrappers = new ArrayList<>();
  private final Deque<Runnable> undefined = new ArrayDeque<>();
  private final IdentityHashMap<Node, ScopedExpr> sources = new IdentityHashMap<>();

  private final Set<Node> letBodies = Collections.newSetFromMap(new IdentityHashMap<>());

  /** What {@code @} means where a local definition stands. */
  private final Map<Definition, Symbol.@Nullable Declared> atOfDefinitions = new HashMap<>();

  private Symbol.@Nullable Declared at;

  private Elaborator(Spec spec, Names names) {
    lowering = new Lowering(spec, names, false);
    behaviour = new SpecificationFormula(lowering, spec);
  }

  /**
   * Resolves a spec that has been compiled.
   *
   * @throws AnalysisLimit if its instances unfold to too much, or no node stands for a construct
   */
  public static ResolvedSpec resolve(Spec spec, Names names, boolean checksLiveness) {
    return new Elaborator(spec, names).run(spec.config(), names, checksLiveness);
  }

  private ResolvedSpec run(Spec.Config config, Names names, boolean checksLiveness) {
    List<Node> initial = nodes(behaviour.initial);
    List<Node> steps = nodes(behaviour.next == null ? List.of() : List.of(behaviour.next));
    List<Node> rules = new ArrayList<>(formulas(config.invariants()));
    rules.addAll(formulas(config.properties()));
    List<Node> goals = formulas(config.goals());
    List<Node> constraints = formulas(config.constraints());
    List<Node> actionConstraints = formulas(config.actionConstraints());
    List<Node> temporal = nodes(behaviour.fairness);
    Node view = config.view() == null ? null : formulas(List.of(config.view())).get(0);
    while (!undefined.isEmpty()) {
      undefined.remove().run();
    }
    List<Subroutine> all = new ArrayList<>(subroutines.values());
    all.addAll(wrappers);
    return new ResolvedSpec(
        lowering.variables,
        initial,
        steps,
        rules,
        goals,
        constraints,
        actionConstraints,
        temporal,
        checksLiveness,
        view,
        all,
        names,
        letBodies::contains,
        this::valueOf);
  }

  private List<Node> formulas(List<Spec.Named> formulas) {
    return nodes(formulas.stream().map(lowering.resolver::inRoot).toList());
  }

  private List<Node> nodes(List<ScopedExpr> terms) {
    return terms.stream().map(this::node).toList();
  }

  private List<Node> nodes(ScopedExpr parent, List<Expr> exprs) {
    List<Node> nodes = new ArrayList<>();
    for (Expr expr : exprs) {
      nodes.add(node(parent.at(expr)));
    }
    return nodes;
  }

  private Node node(ScopedExpr term) {
    if (sources.size() > MAX_NODES) {
      throw new AnalysisLimit();
    }
    Node node = translate(term);
    sources.putIfAbsent(node, term);
    return node;
  }

  private Node translate(ScopedExpr term) {
    Expr expr = term.expr();
    Place place = expr.place();
    if (expr instanceof Expr.Apply apply) {
      return use(apply.symbol(), nodes(term, apply.arguments()), term);
    } else if (expr instanceof Expr.OperatorArgument operator) {
      return operator(operator.symbol(), term);
    } else if (expr instanceof Expr.Builtin builtin) {
      if (builtin.operator() == Operator.COMPOSE) {
        // No analysis knows of the state in the middle.
        throw new AnalysisLimit();
      }
      return new Node.Builtin(builtin.operator(), nodes(term, builtin.arguments()), place);
    } else if (expr instanceof Expr.Binding binding) {
      Node body = node(term.at(binding.body()));
      return new Node.Binding(binding.binder(), ranges(term, binding.bounds()), null, body, place);
    } else if (expr instanceof Expr.RecursiveFunction function) {
      List<Node.Range> ranges = ranges(term, function.bounds());
      Node body = node(term.at(function.body()));
      return new Node.Binding(Expr.Binder.FUNCTION, ranges, function.self(), body, place);
    } else if (expr instanceof Expr.Let let) {
      let.definitions().forEach(definition -> atOfDefinitions.put(definition, at));
      Node body = node(term.at(let.body()));
      letBodies.add(body);
      return body;
    } else if (expr instanceof Expr.Substitution with) {
      return node(new ScopedExpr(with.body(), lowering.resolver.instance(with, term.scope())));
    } else if (expr instanceof Expr.Except except) {
      return except(term, except);
    } else if (expr instanceof Expr.At) {
      return at == null ? new Node.Opaque("@", place) : new Node.Local(at, List.of(), place);
    }
    return new Node.Literal(expr);
  }

  private List<Node.Range> ranges(ScopedExpr term, List<Expr.Bound> bounds) {
    List<Node.Range> ranges = new ArrayList<>();
    for (Expr.Bound bound : bounds) {
      Node set = bound.set() == null ? null : node(term.at(bound.set()));
      ranges.add(new Node.Range(bound.names(), bound.isTuple(), set));
    }
    return ranges;
  }

  private Node except(ScopedExpr term, Expr.Except except) {
    Node result = node(term.at(except.base()));
    Symbol.Declared outer = at;
    for (Expr.Update update : except.updates()) {
      List<Node> path = nodes(term, update.path());
      Symbol.Declared old = parameter("@", except.place());
      at = old;
      result = new Node.Except(result, path, old, node(term.at(update.value())), except.place());
      at = outer;
    }
    return result;
  }

  private Node use(Symbol symbol, List<Node> arguments, ScopedExpr term) {
    Place place = term.expr().place();
    Binding meaning = lowering.resolver.find(symbol, term.scope());
    if (meaning instanceof Binding.Variable variable) {
      return new Node.Variable(variable.index(), place);
    } else if (meaning instanceof Binding.Named named) {
      boolean isVariable =
          symbol instanceof Symbol.Declared name && name.kind() == Symbol.Kind.VARIABLE;
      Subroutine fresh = new Subroutine(symbol.name(), List.of(), isVariable);
      return new Node.Call(subroutine(named, fresh, named.term, null), List.of(), place);
    } else if (meaning instanceof Binding.Defined defined) {
      return lowering.resolver.nativeOf(defined.definition()) == null
          ? new Node.Call(subroutine(defined), arguments, place)
          : library(defined.definition(), arguments, place);
    }
    if (meaning == null
        && symbol instanceof Symbol.Declared name
        && name.kind() == Symbol.Kind.PARAMETER) {
      return new Node.Local(name, arguments, place);
    }
    // Such as an instance's constant that an operator parameter replaces. It could assign.
    throw new AnalysisLimit();
  }

  /** An operator that has no body of its own to pass is wrapped in one that calls it. */
  private Node operator(Symbol symbol, ScopedExpr term) {
    Place place = term.expr().place();
    Binding meaning = lowering.resolver.find(symbol, term.scope());
    if (symbol.arity() == 0 || meaning == null) {
      return use(symbol, List.of(), term);
    }
    if (meaning instanceof Binding.Defined defined
        && lowering.resolver.nativeOf(defined.definition()) == null) {
      return new Node.Reference(subroutine(defined), place);
    }
    List<Symbol.Declared> parameters = new ArrayList<>();
    List<Node> arguments = new ArrayList<>();
    for (int i = 0; i < symbol.arity(); i++) {
      parameters.add(parameter("_", place));
      arguments.add(new Node.Local(parameters.get(i), List.of(), place));
    }
    Subroutine wrapper = new Subroutine(symbol.name(), parameters, false);
    wrapper.define(use(symbol, arguments, term));
    wrappers.add(wrapper);
    return new Node.Reference(wrapper, place);
  }

  private static Symbol.Declared parameter(String name, Place place) {
    return new Symbol.Declared(Symbol.Kind.PARAMETER, name, 0, place);
  }

  private Node library(Definition definition, List<Node> all, Place place) {
    LibraryOperator operator = lowering.library.operator(definition);
    if (operator == null || operator.isRefused()) {
      return new Node.Opaque(definition.simpleName(), place);
    }
    List<Node> own = all.subList(all.size() - definition.exportedArity(), all.size());
    if (operator.fullName().equals("TLC!TLCGet")
        && own.get(0) instanceof Node.Literal key
        && key.expr() instanceof Expr.Text text
        && text.value().equals("level")) {
      return new Node.Level(place);
    }
    Set<OperatorEffect> known = Set.of(OperatorEffect.PRINTS, OperatorEffect.DEPENDS_ON_ORDER);
    return known.containsAll(operator.effects())
        ? new Node.Native(
            operator.fullName(), operator.has(OperatorEffect.DEPENDS_ON_ORDER), own, place)
        : new Node.Opaque(operator.name(), place);
  }

  private Subroutine subroutine(Binding.Defined defined) {
    Definition definition = defined.definition();
    return subroutine(
        defined,
        new Subroutine(definition.name(), definition.parameters(), false),
        new ScopedExpr(definition.body(), defined.scope()),
        atOfDefinitions.get(definition));
  }

  /** The body waits in a queue, so that a long chain of definitions needs no deep stack. */
  private Subroutine subroutine(
      Binding meaning, Subroutine fresh, ScopedExpr body, Symbol.@Nullable Declared atOfBody) {
    Subroutine known = subroutines.putIfAbsent(meaning, fresh);
    if (known != null) {
      return known;
    }
    undefined.add(
        () -> {
          at = atOfBody;
          fresh.define(node(body));
        });
    return fresh;
  }

  /** Compiles a constant expression by itself, and runs it. */
  private @Nullable Value valueOf(Node constant) {
    ScopedExpr term = sources.get(constant);
    if (term == null) {
      return null;
    }
    try {
      Splitter splitter = new Splitter(lowering);
      Formula leaf =
          splitter.inside(
              new Resolver.Entered(term, behaviour.names),
              inner -> splitter.leaf(Part.Role.ASSUMPTION, "", inner));
      Program program = CodeGenerator.generate(splitter.entries());
      EvalContext context =
          EvalContext.stateless(lowering.runtime(0, line -> {}), program.newConstants());
      return new QuantifierExpansion(program, context).valueOf((Formula.Leaf) leaf);
    } catch (SpecException e) {
      // It is beyond a limit of the compiler, so its value stays unknown.
      return null;
    }
  }
}
