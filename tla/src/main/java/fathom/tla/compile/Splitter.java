package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.compile.lower.Binders;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.lower.Primitives;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.FunctionSet;
import fathom.tla.value.Sets;
import fathom.tla.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes actions, invariants and properties apart into a {@link Formula}. */
final class Splitter {
  private static final String UNNAMED_ACTION = "Action";

  private static final Primitive HAS_DOMAIN = Primitive.of(FunctionSet.class, "hasDomainOf");
  private static final Primitive MAPS_INTO = Primitive.of(FunctionSet.class, "mapsInto");
  private static final Primitive LISTED_IF_SMALL = Primitive.of(Sets.class, "listedIfSmall");

  private final Lowering lowering;
  private final TraitAnalysis analysis;
  private final List<Routine> entries = new ArrayList<>();

  /** The arguments and {@code LET} names that are in scope at the current part. */
  private final List<Binding.Named> names = new ArrayList<>();

  /** The bodies of the definitions that have been entered on the way there, innermost first. */
  private final Deque<ScopedExpr> bodies = new ArrayDeque<>();

  /** What stands around the current part, if anything does. */
  private @Nullable ActionWrapper wrapper;

  /** What the specification asks of a step, beyond the next-state relation. */
  private Ir stepTest = IrBuilder.TRUE;

  /**
   * Ends the run as unsupported in place of a violation or a reached goal, if the trace might not
   * be a behaviour of the specification.
   */
  private @Nullable Ir refusal;

  private int quantifiers;

  /** The first formula that needs a serial search, as the user knows it. */
  private @Nullable String serialCause;

  private boolean assumptionsHaveEffects;

  Splitter(Lowering lowering) {
    this.lowering = lowering;
    analysis = lowering.analysis;
  }

  /** Returns the routines that the formulas so far need. */
  List<Routine> entries() {
    return entries;
  }

  Formula.Leaf leaf(Part.Role role, String name, ScopedExpr term) {
    return leaf(role, name, term.site(), lowering.value(term));
  }

  Formula.Leaf leaf(Part.Role role, String name, CodeSite site, Ir code) {
    var leaf = new Formula.Leaf(role, name, site, entry(site, code));
    if (leaf.code().facts().has(CodeFacts.SERIAL)) {
      assumptionsHaveEffects |= role == Part.Role.ASSUMPTION;
      if (serialCause == null && role.bearsOnSearch()) {
        serialCause =
            (name.isEmpty() ? "the formula" : name)
                + " at "
                + site.place()
                + " depends on the order of the search";
      }
    }
    return leaf;
  }

  /** Says why the formulas so far need a serial search, if they do. */
  @Nullable String serialCause() {
    return serialCause;
  }

  /** Whether an assumption may set a register. */
  boolean assumptionsHaveEffects() {
    return assumptionsHaveEffects;
  }

  private Routine entry(CodeSite site, Ir code) {
    Ir inCalls = code;
    for (ScopedExpr body : bodies) {
      inCalls = lowering.failedCalls.ofAction(body, inCalls);
    }
    Ir closed = IrBuilder.as(site, Value.class, Binding.bind(names, inCalls));
    entries.add(Routine.of(List.of(), closed));
    return entries.get(entries.size() - 1);
  }

  Formula.Leaf predicate(Part.Role role, String name, ScopedExpr term) {
    CodeSite site = term.site();
    Ir code = lowering.explanations.checked(role, term);
    if (refusal != null) {
      code =
          switch (role) {
            case INVARIANT, INITIAL_PROPERTY, STEP_PROPERTY -> IrBuilder.or(site, code, refusal);
            case GOAL -> IrBuilder.and(site, code, refusal);
            default -> code;
          };
    }
    return leaf(role, name, site, code);
  }

  /** Makes each invariant, property and goal from here on refuse to report a trace. */
  void refuseTraces(CodeSite site, String what) {
    refusal = IrBuilder.as(site, boolean.class, Primitives.refuse(site, what));
  }

  /** Splits a conjunction to check, so that each part is memoized on the little that it reads. */
  Formula conjuncts(Part.Role role, String name, ScopedExpr term) {
    // What draws stays whole, so that it draws the same when it is explained.
    return lowering.explanations.explains(role) || analysis.has(term, TraitAnalysis.DRAWS)
        ? predicate(role, name, term)
        : conjuncts(role, name, term, true);
  }

  private Formula conjuncts(Part.Role role, String name, ScopedExpr term, boolean mayQuantify) {
    Resolver.Entered entered =
        term.expr() instanceof Expr.Let || analysis.isConstant(term)
            ? null
            : lowering.resolver.enter(term, EvaluationMode.VALUE);
    if (entered != null) {
      return inside(entered, inner -> conjuncts(role, name, inner, mayQuantify));
    }
    if (term.is(Operator.AND)) {
      return all(term.operands(), operand -> conjuncts(role, name, operand, mayQuantify));
    }
    Formula.Leaf whole = predicate(role, name, term);
    if (mayQuantify && isOverConstants(term, Expr.Binder.FOR_ALL)) {
      return each(term, role, name, whole, body -> conjuncts(role, name, body, false));
    }
    Formula byKey =
        mayQuantify && refusal == null && term.is(Operator.IN)
            ? byKey(role, name, term, whole)
            : null;
    return Objects.requireNonNullElse(byKey, whole);
  }

  /**
   * Splits {@code x \in [D -> R]} into a test of the domain and one for each key, if D and R are
   * constant.
   */
  private @Nullable Formula byKey(
      Part.Role role, String name, ScopedExpr term, Formula.Leaf whole) {
    ScopedExpr set = lowering.resolver.unfold(term.operand(1));
    if (!lowering.resolver.isOfState(lowering.resolver.variable(term.operand(0)))
        || !set.is(Operator.FUNCTION_SET)
        || !analysis.isConstant(set)
        || whole.code().facts().has(CodeFacts.IMPURE)) {
      return null;
    }
    CodeSite site = term.site();
    Ir function = lowering.value(term.operand(0));
    Ir domain = lowering.value(set.operand(0));
    Var key = lowering.locals.strict(Value.class);
    Ir isInRange =
        IrBuilder.invoke(
            site, MAPS_INTO, function, IrBuilder.local(key), lowering.value(set.operand(1)));
    Formula.Leaf keys = leaf(role, name, site, IrBuilder.invoke(site, LISTED_IF_SMALL, domain));
    Formula.Leaf hasDomain =
        leaf(
            role,
            name,
            site,
            IrBuilder.invoke(site, HAS_DOMAIN, function, lowering.value(term.operand(1))));
    return new Formula.All(
        List.of(
            hasDomain,
            new Formula.Each(key, "", keys, leaf(role, name, site, isInRange), whole, whole)));
  }

  /** Returns an action without steps, which ends the run as unsupported at a deadlock. */
  Formula refusingDeadlock(SpecificationFormula behaviour, ScopedExpr next) {
    CodeSite site = next.site();
    Ir stuck = IrBuilder.not(site, lowering.actions.enabled(next));
    Ir code = IrBuilder.and(site, stuck, Objects.requireNonNull(refusal));
    return leaf(Part.Role.ACTION, UNNAMED_ACTION, site, Binding.bind(behaviour.names, code));
  }

  List<Formula.Leaf> constantConjuncts(SpecificationFormula behaviour) {
    names.addAll(behaviour.names);
    List<Formula.Leaf> leaves =
        behaviour.constantConjuncts().stream()
            .map(term -> leaf(Part.Role.INITIAL_PREDICATE, behaviour.initialName, term))
            .toList();
    names.clear();
    return leaves;
  }

  Formula behaviour(SpecificationFormula behaviour, SpecConjuncts conjuncts, ScopedExpr next) {
    stepTest = lowering.probes.withConstraints(conjuncts.stepTest());
    return inside(
        new Resolver.Entered(next, behaviour.names),
        term -> {
          lowering.naming.initial(behaviour.initialName, behaviour.initial.get(0));
          Ir code =
              lowering.actions.generator(
                  behaviour.initial, EvaluationMode.INITIAL, conjuncts.initialTest());
          CodeSite site = behaviour.initial.get(0).site();
          Formula initial = leaf(Part.Role.INITIAL_PREDICATE, behaviour.initialName, site, code);
          return new Formula.All(List.of(initial, actions(term, UNNAMED_ACTION, null)));
        });
  }

  /**
   * Splits the next-state relation. TLC names an action after the last definition that it enters,
   * and stops at an instance, at arguments that are not constant, and at any other quantifier.
   *
   * @param stop where TLC has stopped, if it has
   */
  private Formula actions(ScopedExpr term, String name, @Nullable CodeSite stop) {
    return lowering.naming.split(
        term, () -> lowering.choices.inside(term, () -> splitActions(term, name, stop)));
  }

  private Formula splitActions(ScopedExpr term, String name, @Nullable CodeSite stop) {
    boolean isNamed = stop != null;
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.STEP);
    String inner = name;
    boolean stops = isNamed;
    if (term.expr() instanceof Expr.Apply apply && !isNamed) {
      Binding meaning = lowering.resolver.find(apply.symbol(), term.scope());
      inner = (meaning instanceof Binding.Defined d ? d.definition() : apply.symbol()).name();
      stops = analysis.anyArgumentHas(term, TraitAnalysis.NOT_CONSTANT);
    } else if (term.expr() instanceof Expr.Substitution substitution) {
      stops |= !substitution.replacements().isEmpty();
    }
    String action = inner;
    CodeSite end = stops && !isNamed ? term.site() : stop;
    if (entered != null && !bindsDraw(entered)) {
      if (!stops && term.expr() instanceof Expr.Apply) {
        // TLC has the values of these arguments from the start, so they never branch.
        entered.names().forEach(argument -> argument.traits = 0);
      }
      return inside(entered, body -> actions(body, action, end));
    }
    if (term.is(Operator.OR)) {
      return all(term.operands(), operand -> actions(operand, action, end));
    }
    if (isOverConstants(term, Expr.Binder.EXISTS)) {
      return each(term, Part.Role.ACTION, action, null, body -> actions(body, action, end));
    }
    CodeSite site = end == null ? term.site() : end;
    if (term.is(Operator.AND) && mayUnwrap() && !analysis.has(term, TraitAnalysis.DRAWS)) {
      wrapper = ActionWrapper.of(term, stepTest, lowering);
      if (wrapper != null) {
        Formula choices = actions(wrapper.choice(), action, site);
        wrapper = null;
        return choices;
      }
    }
    Ir code =
        wrapper == null
            ? lowering.actions.generator(List.of(term), EvaluationMode.STEP, stepTest)
            : guarded(site, lowering.actions.lower(term, EvaluationMode.STEP, wrapper.tail()));
    return leaf(Part.Role.ACTION, action, site, code);
  }

  /** A name for a random value has one value in all that follows, so that must be one part. */
  private boolean bindsDraw(Resolver.Entered entered) {
    return entered.names().stream()
        .anyMatch(named -> analysis.has(named.term, TraitAnalysis.DRAWS));
  }

  /**
   * Whether to split a guarded choice into parts. Not under a quantifier: one false guard there
   * skips many choices, which as parts would each cost a lookup. Nor if large sets are sampled,
   * since a quantifier that is split lists its set.
   */
  private boolean mayUnwrap() {
    return wrapper == null
        && quantifiers == 0
        && !lowering.explanations.explains()
        && !lowering.probes.isOn()
        && !lowering.branchesOnGuards
        && !lowering.samplesLargeSets;
  }

  private Ir guarded(CodeSite site, Ir code) {
    return wrapper == null ? code : IrBuilder.choice(site, wrapper.guards(), code, IrBuilder.FALSE);
  }

  /**
   * Splits a property into what must hold initially, in every state, and on every step.
   *
   * @param liveness takes each conjunct that is none of these
   */
  Formula property(String name, ScopedExpr term, Step liveness) {
    if (!analysis.has(term, TraitAnalysis.ACTION | TraitAnalysis.TEMPORAL)) {
      return predicate(Part.Role.INITIAL_PROPERTY, name, term);
    }
    Resolver.Entered entered = lowering.resolver.enter(term, EvaluationMode.VALUE);
    if (entered != null) {
      return inside(entered, inner -> property(name, inner, liveness));
    }
    if (term.is(Operator.AND)) {
      return all(term.operands(), operand -> property(name, operand, liveness));
    }
    if (isOverConstants(term, Expr.Binder.FOR_ALL)) {
      return each(
          term, Part.Role.INITIAL_PROPERTY, name, null, body -> property(name, body, liveness));
    }
    if (term.is(Operator.ALWAYS)) {
      ScopedExpr always = term.operand(0);
      if (lowering.resolver.unfold(always).is(Operator.BOX_ACTION)) {
        return predicate(Part.Role.STEP_PROPERTY, name, always);
      }
      // SANY allows no other action here: any primes are in an argument, on its way to an ENABLED.
      if (!analysis.has(always, TraitAnalysis.TEMPORAL)) {
        return conjuncts(Part.Role.INVARIANT, name, always);
      }
    }
    Place place = term.expr().place();
    if (analysis.has(term, TraitAnalysis.TEMPORAL)) {
      return new Formula.Claim(name, place, liveness.split(term));
    }
    String message = "the property " + name + " is an action: write it as [][A]_vars";
    throw new SpecException(Outcome.CONFIG_ERROR, message, place);
  }

  boolean isOverConstants(ScopedExpr term, Expr.Binder binder) {
    return term.expr() instanceof Expr.Binding binding
        && binding.binder() == binder
        && binding.bounds().stream()
            .allMatch(
                bound ->
                    bound.set() != null
                        && analysis.isConstant(term.at(bound.set()))
                        && !lowering.binders.set(term, bound).facts().has(CodeFacts.IMPURE));
  }

  Formula inside(Resolver.Entered entered, Step step) {
    int mark = names.size();
    names.addAll(entered.names());
    bodies.push(entered.term());
    Formula formula = step.split(entered.term());
    bodies.pop();
    names.subList(mark, names.size()).clear();
    return formula;
  }

  static Formula all(List<ScopedExpr> terms, Step step) {
    return new Formula.All(terms.stream().map(step::split).toList());
  }

  Formula each(
      ScopedExpr term, Part.Role role, String name, Formula.@Nullable Leaf whole, Step step) {
    CodeSite site = term.site();
    Expr.Binding binding = (Expr.Binding) term.expr();
    List<Var> vars = new ArrayList<>();
    Scope scope = term.scope();
    for (Expr.Bound bound : binding.bounds()) {
      vars.add(lowering.locals.strict(Value.class));
      scope = Binders.bind(site, scope, bound, IrBuilder.local(vars.get(vars.size() - 1)));
    }
    quantifiers++;
    Formula formula = step.split(new ScopedExpr(binding.body(), scope));
    quantifiers--;
    for (int i = 0; i < vars.size(); i++) {
      Expr.Bound bound = binding.bounds().get(i);
      Ir set = lowering.binders.listed(term, bound);
      boolean isOutermost = i == vars.size() - 1;
      Formula.Leaf listed = leaf(role, name, site, set);
      Formula.Leaf failure = wrapper == null ? listed : leaf(role, name, site, guarded(site, set));
      formula =
          new Formula.Each(
              vars.get(i), pattern(bound), listed, formula, isOutermost ? whole : null, failure);
    }
    return formula;
  }

  private static String pattern(Expr.Bound bound) {
    String text = String.join(", ", bound.names().stream().map(Symbol::name).toList());
    return bound.isTuple() ? "<<" + text + ">>" : text;
  }

  /** Takes a term apart. */
  interface Step {
    Formula split(ScopedExpr term);
  }
}
