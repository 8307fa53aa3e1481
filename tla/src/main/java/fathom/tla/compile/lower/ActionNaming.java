package fathom.tla.compile.lower;

import fathom.model.Place;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.scope.EvaluationMode;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Labels each step with its action: the innermost definition whose disjunct it took. TLC's name
 * stops at the first conjunction, so a guarded next-state relation is one action to it.
 *
 * <p>This follows the lowering down from the next-state relation, through disjunctions, {@code \E},
 * conditions and definitions, and through the {@link PrincipalActions principal} of a conjunction.
 * Where that path ends, the code stores the number of the action in its context.
 */
public final class ActionNaming {
  private static final Primitive NAME = Primitives.context("label");
  private static final String UNNAMED = "Action";

  private final Resolver resolver;
  final PrincipalActions principals;
  private final List<ActionLabel> labels = new ArrayList<>();
  private final Map<String, Integer> numbers = new HashMap<>();

  /** The term that is being lowered; null outside the next-state relation, and off the path. */
  private @Nullable Position position;

  /** What a term is to the action around it. */
  private enum Relation {
    /** The next-state relation itself. */
    TOP,
    DISJUNCT,
    /** All of the body of the definition that names the step so far. */
    BODY,
    /** A conjunct of that body, so that a definition here is only a helper. */
    CONJUNCT
  }

  private static final class Position {
    final ScopedExpr term;

    /** The use of the definition that names the step. */
    @Nullable ScopedExpr call;

    /** The relation of the terms directly inside; null if the path ends here. */
    @Nullable Relation inner;

    /** The one conjunct through which the path goes on. */
    @Nullable Expr principal;

    boolean continues;

    Position(ScopedExpr term, @Nullable ScopedExpr call) {
      this.term = term;
      this.call = call;
    }
  }

  ActionNaming(Resolver resolver, int variableCount) {
    this.resolver = resolver;
    principals = new PrincipalActions(resolver, variableCount);
  }

  public List<ActionLabel> labels() {
    return List.copyOf(labels);
  }

  /** Takes the initial predicate, which comes first. */
  public void initial(String name, ScopedExpr first) {
    Definition definition = principals.definition(first);
    labels.add(
        new ActionLabel(
            name, definition == null ? first.expr().place() : definition.place(), false));
  }

  /** Splits the next-state relation, or a term directly inside the one that is being split. */
  public Formula split(ScopedExpr term, Supplier<Formula> splitting) {
    return at(position == null ? enter(term, Relation.TOP, null) : inside(term), splitting);
  }

  /** Whether the path goes on through this conjunct of the conjunction that is being split. */
  @SuppressWarnings("ReferenceEquality") // Equal text at one place can stand in two scopes.
  public boolean isPrincipal(ScopedExpr conjunct) {
    return position != null && position.principal == conjunct.expr();
  }

  /**
   * Lowers part of an action.
   *
   * @param inAction wraps the code of a whole named action, given the use of its definition
   */
  Ir lower(
      ScopedExpr term,
      EvaluationMode mode,
      Supplier<Ir> plain,
      BiFunction<@Nullable ScopedExpr, Ir, Ir> inAction) {
    Position here = mode == EvaluationMode.STEP ? inside(term) : null;
    Ir code = at(here, plain);

    // A conjunction may test its principal without going into it.
    if (here == null || (here.continues && here.principal == null)) {
      return code;
    }
    CodeSite site = term.site();
    Ir named = IrBuilder.invoke(site, NAME, IrBuilder.integer(number(here)));
    return IrBuilder.and(site, named, inAction.apply(here.call, code));
  }

  /** Returns the name that the term being lowered gives a step, or null if it is off the path. */
  @Nullable String currentName() {
    if (position == null) {
      return null;
    }
    Definition definition = position.call == null ? null : principals.definition(position.call);
    return definition == null ? UNNAMED : definition.name();
  }

  /** Returns the use of the definition that has that name. */
  @Nullable ScopedExpr currentCall() {
    return position == null ? null : position.call;
  }

  private <T> T at(@Nullable Position here, Supplier<T> work) {
    Position outer = position;
    position = here;
    T result = work.get();
    position = outer;
    return result;
  }

  @SuppressWarnings("ReferenceEquality") // Equal text at one place can stand in two scopes.
  private @Nullable Position inside(ScopedExpr term) {
    Position outer = position;
    if (outer == null || outer.term == term) {
      return outer;
    }
    if (outer.inner == null || (outer.principal != null && outer.principal != term.expr())) {
      return null;
    }
    outer.continues = true;
    return enter(term, outer.inner, outer.call);
  }

  private Position enter(ScopedExpr term, Relation relation, @Nullable ScopedExpr call) {
    Position here = new Position(term, call);
    if (term.is(Operator.OR)) {
      here.inner = Relation.DISJUNCT;
    } else if (term.is(Operator.AND)) {
      boolean isDisjunct = relation == Relation.TOP || relation == Relation.DISJUNCT;
      ScopedExpr principal = principals.of(term, isDisjunct);
      if (principal != null) {
        here.principal = principal.expr();
        here.inner = isDisjunct ? relation : Relation.CONJUNCT;
      }
    } else if (term.binds(Expr.Binder.EXISTS) || term.isConditional()) {
      here.inner = relation == Relation.TOP ? Relation.DISJUNCT : relation;
    } else if (resolver.enter(term, EvaluationMode.STEP) != null) {
      here.inner = relation;
    }
    if (relation != Relation.CONJUNCT && principals.definition(term) != null) {
      here.call = term;
      here.inner = here.inner == Relation.DISJUNCT ? Relation.BODY : here.inner;
    }
    return here;
  }

  /** Lowers the body of an action that is compiled once for all its uses, and so names nothing. */
  Ir withoutNaming(Supplier<Ir> plain) {
    return at(null, plain);
  }

  private int number(Position here) {
    Definition definition = here.call == null ? null : principals.definition(here.call);
    String name = definition == null ? UNNAMED : definition.name();
    Place place = definition == null ? here.term.expr().place() : definition.place();
    int number = numbers.computeIfAbsent(name, key -> labels.size());
    if (number == labels.size()) {
      labels.add(new ActionLabel(name, place, true));
    }
    if (!here.continues && resolver.analysis.has(here.term, TraitAnalysis.ACTION)) {
      labels.set(number, new ActionLabel(name, labels.get(number).place(), false));
    }
    return number;
  }
}
