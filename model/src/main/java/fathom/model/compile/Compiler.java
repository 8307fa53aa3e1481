package fathom.model.compile;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.codegen.Generator;
import fathom.model.codegen.Program;
import fathom.model.ir.Facts;
import fathom.model.ir.Var;
import fathom.model.runtime.Closure;
import fathom.model.runtime.Context;
import fathom.model.runtime.Environment;
import fathom.model.syntax.Expr;
import fathom.model.syntax.Spec;
import fathom.model.syntax.Symbol;
import fathom.model.value.BoolValue;
import fathom.model.value.EvalError;
import fathom.model.value.FiniteSet;
import fathom.model.value.Names;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compiles a spec to JVM classes. */
public final class Compiler {
  /** A universal quantifier over more elements than this is checked as one part. */
  private static final int MAX_SPLIT = 64;

  private final Lowering lowering;
  private final Splitter splitter;
  private final List<Formula> formulas = new ArrayList<>();

  /** If one of these is false, a search would pass without meaning anything. */
  private final List<Formula.Leaf> constantConjuncts = new ArrayList<>();

  private Compiler(Lowering lowering) {
    this.lowering = lowering;
    splitter = new Splitter(lowering);
  }

  /**
   * Compiles all that the config names.
   *
   * @param printer takes the lines that the spec prints
   * @throws SpecException if a formula is not of a form that can be checked
   */
  public static CompiledSpec compile(Spec spec, long seed, Consumer<String> printer) {
    return compile(spec, new Lowering(spec, new Names(spec.names()), false), seed, printer);
  }

  /** Compiles a spec again, so that it writes notes. Its values mix with those of the first. */
  public static CompiledSpec explaining(Spec spec, Environment first) {
    return compile(spec, new Lowering(spec, first.names(), true), first.seed(), line -> {});
  }

  private static CompiledSpec compile(
      Spec spec, Lowering lowering, long seed, Consumer<String> printer) {
    Compiler compiler = new Compiler(lowering);
    compiler.lower(spec);
    Program program = Generator.generate(compiler.splitter.entries());
    List<Environment.Constant> constants = program.constants();
    Environment environment =
        new Environment(
            compiler.lowering.names,
            lowering.variables,
            compiler.lowering.nextSize,
            constants,
            new AtomicReferenceArray<>(constants.size()),
            seed,
            printer);
    CompiledSpec compiled =
        new CompiledSpec(environment, program, new ArrayList<>(), lowering.naming.labels());
    Context context = Context.stateless(environment);
    for (Formula.Leaf conjunct : compiler.constantConjuncts) {
      if (valueOf(program.closure(conjunct.code(), Map.of()), context) == BoolValue.FALSE) {
        String message =
            conjunct.role() == Part.Role.INITIAL_PREDICATE
                ? "the specification has no behaviour, because this conjunct is false"
                : "the constraint " + conjunct.name() + " is false whatever the state";
        throw new SpecException(Outcome.CONFIG_ERROR, message, conjunct.site().place());
      }
    }
    for (Formula formula : compiler.formulas) {
      instantiate(formula, new HashMap<>(), context, compiled);
    }
    return compiled;
  }

  private void lower(Spec spec) {
    spec.overrides().forEach(this::requireConstant);
    Spec.Config config = spec.config();
    lowerPredicates(Part.Role.ASSUMPTION, spec.assumptions());
    lowerPredicates(Part.Role.POSTCONDITION, config.postconditions());
    Behaviour behaviour = new Behaviour(lowering, spec);
    if (behaviour.next == null) {
      return;
    }
    for (Spec.Named invariant : config.invariants()) {
      formulas.add(splitter.conjuncts(Part.Role.INVARIANT, invariant.name(), term(invariant)));
    }
    for (Spec.Named property : config.properties()) {
      formulas.add(splitter.property(property.name(), term(property)));
    }
    lowerPredicates(Part.Role.CONSTRAINT, config.constraints());
    lowerPredicates(Part.Role.ACTION_CONSTRAINT, config.actionConstraints());
    lowerValue(Part.Role.SYMMETRY, config.symmetry());
    lowerValue(Part.Role.VIEW, config.view());
    lowerValue(Part.Role.ALIAS, config.alias());
    lowerPredicates(Part.Role.GOAL, config.goals());
    lowerValue(Part.Role.PROJECTION, config.projection());
    constantConjuncts.addAll(splitter.constantConjuncts(behaviour));
    formulas.add(splitter.behaviour(behaviour, behaviour.next));
  }

  /** The front end has checked the levels, to which {@code TLCGet} looks like a constant. */
  private void requireConstant(Symbol replaced, Expr replacement) {
    Term term = new Term(replacement, lowering.resolver.root);
    if (replaced instanceof Symbol.Declared
        && replaced.arity() == 0
        && lowering.analysis.has(term, Analysis.NOT_CONSTANT)) {
      String message =
          "TLCGet in the value of the constant " + replaced.name() + " is not supported";
      throw new SpecException(Outcome.UNSUPPORTED, message, replacement.place());
    }
  }

  private void lowerPredicates(Part.Role role, List<Spec.Named> predicates) {
    for (Spec.Named predicate : predicates) {
      Formula.Leaf leaf = splitter.predicate(role, predicate.name(), term(predicate));
      formulas.add(leaf);
      boolean isConstraint = role == Part.Role.CONSTRAINT || role == Part.Role.ACTION_CONSTRAINT;
      if (isConstraint && !lowering.analysis.has(term(predicate), Analysis.NOT_CONSTANT)) {
        constantConjuncts.add(leaf);
      }
    }
  }

  private void lowerValue(Part.Role role, Spec.@Nullable Named named) {
    if (named != null) {
      formulas.add(splitter.leaf(role, named.name(), term(named)));
    }
  }

  private Term term(Spec.Named named) {
    return new Term(named.expr(), lowering.resolver.root);
  }

  private static void instantiate(
      Formula formula, Map<Var, Value> bound, Context context, CompiledSpec into) {
    if (formula instanceof Formula.Leaf leaf) {
      Closure code = into.program().closure(leaf.code(), bound);
      boolean isPure = !leaf.code().facts().has(Facts.IMPURE);
      into.parts().add(new Part(leaf.role(), leaf.name(), leaf.site().place(), code, isPure));
    } else if (formula instanceof Formula.All all) {
      all.parts().forEach(part -> instantiate(part, bound, context, into));
    } else {
      Formula.Each each = (Formula.Each) formula;
      FiniteSet set =
          (FiniteSet) valueOf(into.program().closure(each.set().code(), bound), context);
      if (each.whole() != null && (set == null || set.size() > MAX_SPLIT)) {
        instantiate(each.whole(), bound, context, into);
      } else if (set == null) {
        instantiate(each.failure(), bound, context, into);
      } else {
        for (Value element : set.elements) {
          bound.put(each.var(), element);
          instantiate(each.body(), bound, context, into);
        }
      }
    }
  }

  /** Returns null for an error, which is reported if and when the search reaches it. */
  private static @Nullable Value valueOf(Closure constant, Context context) {
    try {
      return context.evaluate(constant);
    } catch (EvalError | StackOverflowError e) {
      return null;
    }
  }
}
