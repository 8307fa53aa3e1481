package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.model.input.CheckRequests;
import fathom.tla.parse.config.ConfigFile;
import fathom.tla.parse.config.ConfigToken;
import fathom.tla.parse.config.Keyword;
import fathom.tla.parse.text.Spelling;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Spec.Named;
import fathom.tla.syntax.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves and checks the names that follow {@code INIT}, {@code INVARIANT} and the like. */
record ConfigFormulas(ModuleGraph graph, ConfigFile config, Overrides overrides) {
  /**
   * The sections in which a name that the config sets to {@code TRUE} is allowed, and says nothing.
   */
  private static final Set<Keyword> MAY_BE_TRUE =
      Set.of(Keyword.INVARIANT, Keyword.PROPERTY, Keyword.CONSTRAINT, Keyword.ACTION_CONSTRAINT);

  Spec.Config resolve(
      List<Named> moreInvariants, CheckRequests requests, CommandLineOverrides options) {
    List<Named> invariants = new ArrayList<>(all(Keyword.INVARIANT));
    invariants.addAll(moreInvariants);
    List<Named> postconditions = new ArrayList<>(all(Keyword.POSTCONDITION));
    requests.postconditions().forEach(name -> postconditions.add(options.postcondition(name)));
    List<ConfigToken> deadlock = config.section(Keyword.CHECK_DEADLOCK);
    Spec.Config resolved =
        new Spec.Config(
            one(Keyword.SPECIFICATION),
            one(Keyword.INIT),
            one(Keyword.NEXT),
            List.copyOf(invariants),
            all(Keyword.PROPERTY),
            all(Keyword.CONSTRAINT),
            all(Keyword.ACTION_CONSTRAINT),
            List.copyOf(postconditions),
            all(Keyword._POSSIBLE),
            one(Keyword.SYMMETRY),
            one(Keyword.VIEW),
            one(Keyword.ALIAS),
            !requests.allowsDeadlock() && (deadlock.isEmpty() || deadlock.get(0).is("TRUE")),
            requests.goals().stream()
                .distinct()
                .map(goal -> options.ofState("--reach", goal))
                .toList(),
            options.projection(requests.projection()),
            requests.samplesLargeSets(),
            requests.reduces(),
            requests.profiles());
    checkBehavior(resolved);
    return resolved;
  }

  private void checkBehavior(Spec.Config resolved) {
    Named init = resolved.init();
    Named next = resolved.next();
    Named either = init != null ? init : next;
    if (either != null) {
      ConfigToken at = new ConfigToken(either.name(), either.expr().place());
      if (resolved.specification() != null) {
        throw at.fault("A config has either SPECIFICATION, or INIT and NEXT, but not both.");
      }
      if (init == null || next == null) {
        throw at.fault(
            init == null ? "The config has NEXT but no INIT." : "The config has INIT but no NEXT.");
      }
    } else if (resolved.specification() == null
        && !(graph.variables().isEmpty()
            && resolved.invariants().isEmpty()
            && resolved.properties().isEmpty())) {
      throw new SpecException(
          Outcome.CONFIG_ERROR,
          "The config names no behavior. Add SPECIFICATION, or INIT and NEXT.",
          new Place(config.file(), 1, 1, 1, 1));
    }
  }

  private @Nullable Named one(Keyword keyword) {
    List<Named> named = all(keyword);
    return named.isEmpty() ? null : named.get(0);
  }

  private List<Named> all(Keyword keyword) {
    return config.section(keyword).stream().map(name -> formula(keyword, name)).toList();
  }

  private Named formula(Keyword keyword, ConfigToken name) {
    Symbol symbol = Overrides.target(graph, null, name.text());
    if (symbol == null) {
      throw undefined(keyword, name);
    }
    if (symbol.arity() > 0) {
      throw name.fault(
          "%s needs a definition without arguments, but %s takes %s."
              .formatted(keyword, name.text(), Overrides.arguments(symbol.arity())));
    }
    Expr override = overrides.of(symbol);
    Symbol meant = override instanceof Expr.OperatorArgument operator ? operator.symbol() : symbol;
    if (override != null && meant == symbol) {
      boolean isTrue =
          override instanceof Expr.Builtin builtin && builtin.operator() == Operator.TRUE;
      if (!isTrue || !MAY_BE_TRUE.contains(keyword)) {
        throw name.fault(
            keyword + " needs a formula, but the config gives " + name.text() + " a value.");
      }
    } else if (keyword == Keyword.INVARIANT && meant instanceof Definition definition) {
      graph.checkInvariant(definition, name);
    }
    return new Named(name.text(), new Expr.Apply(symbol, List.of(), name.place()));
  }

  private SpecException undefined(Keyword keyword, ConfigToken name) {
    String text = name.text();
    if (graph.find(graph.root(), text) != null) {
      return name.fault(keyword + " needs a definition, but " + text + " is a variable.");
    }
    // In a list, a misspelt keyword reads as one more name.
    String meant = keyword.takesList() ? Keyword.nearest(text) : null;
    if (meant != null) {
      return name.fault(
          text + " is neither a keyword nor defined in the spec." + Spelling.hint(meant));
    }
    return name.fault(
        "%s names %s, which the spec does not define.%s"
            .formatted(keyword, text, Spelling.hint(Spelling.nearest(text, graph.namesInScope()))));
  }
}
