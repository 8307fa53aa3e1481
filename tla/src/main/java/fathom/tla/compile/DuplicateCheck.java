package fathom.tla.compile;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.tla.codegen.CodeGenerator;
import fathom.tla.codegen.Program;
import fathom.tla.compile.lower.Lowering;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.Scope;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.SyntaxQueries;
import fathom.tla.ir.CodeFacts;
import fathom.tla.runtime.EvalContext;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Duplicate;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.EvalError;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import fathom.tla.value.ValuePrinter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a spec whose check uses a name with two definitions that clearly differ: as a rule that
 * the config names, in one literal, or in the value of a constant or of a constant operator on
 * small values. It compiles what it needs apart from the model.
 */
final class DuplicateCheck {
  /** An operator is tried on every pair of these, repeated if it takes more than two arguments. */
  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("1", null, List.of(1)),
          new Sample("2", null, List.of(2)),
          new Sample("3", null, List.of(3)),
          new Sample("{1, 3}", Operator.SET, List.of(1, 3)),
          new Sample("<<2, 1, 3>>", Operator.TUPLE, List.of(2, 1, 3)));

  /** An override can make an instance use itself, and so give scopes without end. */
  private static final int MAX_VISITS = 1_000_000;

  private final Spec spec;
  private final Lowering lowering;
  private final Resolver resolver;
  private final Splitter splitter;
  private final Map<Definition, List<Duplicate>> duplicates;
  private final Set<Use> compared = new HashSet<>();
  private final List<Trial> trials = new ArrayList<>();

  /** A number, or a set or tuple of numbers. */
  private record Sample(String text, @Nullable Operator collection, List<Integer> numbers) {
    Expr at(Place place) {
      List<Expr> items = numbers.stream().<Expr>map(n -> new Expr.Int(n, place)).toList();
      return collection == null ? items.get(0) : new Expr.Builtin(collection, items, place);
    }
  }

  private record Use(Duplicate duplicate, Scope module) {}

  /** The two definitions, applied to the same arguments. */
  private record Trial(
      Duplicate duplicate, List<Sample> arguments, Formula.Leaf kept, Formula.Leaf dropped) {}

  private DuplicateCheck(Spec spec) {
    this.spec = spec;
    lowering = new Lowering(spec, new Names(spec.names()), false);
    resolver = lowering.resolver;
    splitter = new Splitter(lowering);
    duplicates = spec.duplicates().stream().collect(Collectors.groupingBy(Duplicate::used));
  }

  static void run(Spec spec) {
    if (!spec.duplicates().isEmpty()) {
      DuplicateCheck check = new DuplicateCheck(spec);
      check.visitUses();
      check.evaluateTrials();
    }
  }

  private void visitUses() {
    Spec.Config config = spec.config();
    Deque<ScopedExpr> open = new ArrayDeque<>();
    Stream.of(
            Stream.of(config.specification(), config.init(), config.next()),
            Stream.of(config.symmetry(), config.view()),
            config.invariants().stream(),
            config.properties().stream(),
            config.constraints().stream(),
            config.actionConstraints().stream(),
            config.postconditions().stream(),
            config.goals().stream(),
            spec.assumptions().stream())
        .flatMap(formulas -> formulas)
        .filter(Objects::nonNull)
        .forEach(formula -> open.add(resolver.inRoot(formula)));
    Set<Binding> seen = new HashSet<>();
    for (int visits = 0; !open.isEmpty() && visits < MAX_VISITS; visits++) {
      ScopedExpr term = open.remove();
      SyntaxQueries.children(term.expr()).forEach(child -> open.add(term.at(child)));
      if (term.expr() instanceof Expr.Substitution instance) {
        open.add(new ScopedExpr(instance.body(), resolver.instance(instance, term.scope())));
      }
      Symbol symbol = SyntaxQueries.symbol(term.expr());
      if (symbol == null) {
        continue;
      }
      Expr override = spec.overrides().get(symbol);
      Binding meaning = resolver.find(symbol, term.scope());
      boolean isRule = isInConfig(term.expr().place()) && term.expr() instanceof Expr.Apply;
      if (override == null) {
        compareAt(symbol, term.expr().place(), term.scope(), isRule);
      } else if (override instanceof Expr.OperatorArgument other) {
        compareAt(other.symbol(), other.place(), term.scope(), isRule);
      }
      if (meaning instanceof Binding.Named named && seen.add(named)) {
        open.add(named.term);
      } else if (meaning instanceof Binding.Defined defined && seen.add(defined)) {
        open.add(new ScopedExpr(defined.definition().body(), defined.scope()));
      }
    }
  }

  /** A module that has only one of the definitions may use it freely. */
  private void compareAt(Symbol symbol, Place use, Scope scope, boolean isRule) {
    for (Duplicate duplicate : duplicates.getOrDefault(symbol, List.of())) {
      if (isInConfig(use) ? duplicate.isInRoot() : use.file().equals(duplicate.file())) {
        Scope module = moduleOfKept(duplicate, scope.module);
        if (compared.add(new Use(duplicate, module)) || isRule) {
          compare(duplicate, module, isRule);
        }
      }
    }
  }

  private static boolean isInConfig(Place use) {
    return !use.file().endsWith(".tla");
  }

  @SuppressWarnings("ReferenceEquality") // A copy shares the very body of its original.
  private Scope moduleOfKept(Duplicate duplicate, Scope module) {
    ScopedExpr term = new ScopedExpr(duplicate.used().body(), module);
    while (term.expr() != duplicate.kept().body()
        && term.expr() instanceof Expr.Substitution instance) {
      term = new ScopedExpr(instance.body(), resolver.instance(instance, term.scope()));
    }
    return term.scope().module;
  }

  private void compare(Duplicate duplicate, Scope module, boolean isRule) {
    Definition kept = duplicate.kept();
    if (kept.arity() != duplicate.dropped().arity()) {
      throw refusal(duplicate, "they take different numbers of arguments");
    }
    List<Expr> parameters =
        kept.parameters().stream().map(name -> name.asArgument(name.place())).toList();
    ScopedExpr first = applied(kept, parameters, module);
    ScopedExpr second = applied(duplicate.dropped(), parameters, module);
    TermComparison.Difference difference = TermComparison.of(first, second, resolver);
    boolean isConstant =
        lowering.analysis.isConstant(first) && lowering.analysis.isConstant(second);
    // The comparison does not go into recursive operators, which have arguments.
    boolean mayDiffer = difference != TermComparison.Difference.NONE || kept.arity() > 0;
    if (isConstant && mayDiffer && kept.parameters().stream().allMatch(name -> name.arity() == 0)) {
      addTrials(duplicate, module);
    }
    if (isRule && !isConstant && difference != TermComparison.Difference.NONE) {
      throw refusal(duplicate, "they are different formulas");
    }
    if (difference == TermComparison.Difference.ONE_LITERAL && (!isConstant || kept.arity() > 0)) {
      throw refusal(duplicate, "they differ in a number or a string");
    }
  }

  private void addTrials(Duplicate duplicate, Scope module) {
    Definition kept = duplicate.kept();
    int base = SAMPLES.size();
    for (int trial = 0; trial < Math.pow(base, Math.min(2, kept.arity())); trial++) {
      int digits = trial;
      List<Sample> samples =
          IntStream.range(0, kept.arity())
              .mapToObj(i -> SAMPLES.get(i % 2 == 0 ? digits % base : digits / base))
              .toList();
      List<Expr> arguments = samples.stream().map(sample -> sample.at(kept.place())).toList();
      try {
        Formula.Leaf first = leaf(applied(kept, arguments, module));
        Formula.Leaf second = leaf(applied(duplicate.dropped(), arguments, module));
        if (!first.code().facts().has(CodeFacts.IMPURE)
            && !second.code().facts().has(CodeFacts.IMPURE)) {
          trials.add(new Trial(duplicate, samples, first, second));
        }
      } catch (SpecException e) {
        // It depends on a parameter of an instance, and so has no one value.
        return;
      }
    }
  }

  private Formula.Leaf leaf(ScopedExpr term) {
    return splitter.leaf(Part.Role.ASSUMPTION, "", term);
  }

  private static ScopedExpr applied(Definition definition, List<Expr> arguments, Scope module) {
    return new ScopedExpr(new Expr.Apply(definition, arguments, definition.place()), module);
  }

  private void evaluateTrials() {
    Program program =
        CodeGenerator.generate(
            trials.stream()
                .flatMap(it -> Stream.of(it.kept().code(), it.dropped().code()))
                .toList());
    EvalContext context =
        EvalContext.stateless(lowering.runtime(0, line -> {}), program.newConstants());
    for (Trial trial : trials) {
      try {
        Value kept = context.evaluate(program.closure(trial.kept().code(), Map.of()));
        Value dropped = context.evaluate(program.closure(trial.dropped().code(), Map.of()));
        if (!kept.equals(dropped)) {
          String where =
              trial.arguments().stream()
                  .map(Sample::text)
                  .collect(Collectors.joining(", ", " for (", ")"));
          throw refusal(
              trial.duplicate(),
              "one is %s and the other %s%s"
                  .formatted(
                      ValuePrinter.brief(kept),
                      ValuePrinter.brief(dropped),
                      trial.arguments().isEmpty() ? "" : where));
        }
      } catch (EvalError | StackOverflowError e) {
        // Without both values it is not clear that they differ, and the parser's warning stands.
      }
    }
  }

  private static SpecException refusal(Duplicate duplicate, String difference) {
    Definition kept = duplicate.kept();
    Definition dropped = duplicate.dropped();
    List<String> details =
        List.of(
            "The first is at %s, and the second at %s.".formatted(kept.place(), dropped.place()),
            "Rename one, make it LOCAL, or give its INSTANCE a name.");
    String message =
        "The check uses %s, which has two definitions in %s: %s."
            .formatted(duplicate.used().name(), duplicate.file(), difference);
    return new SpecException(Outcome.MODULE_ERROR, new Problem(message, dropped.place(), details));
  }
}
