package fathom.tla.temporal;

import fathom.model.EdgeGuard;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns "the behaviour is fair and breaks the property" into patterns. That formula is split into
 * cases, each a conjunction of what the cycle can be asked directly, {@code <>[]} and Streett
 * pairs, and of a rest that goes to a {@link Tableau}.
 */
public final class Patterns {
  /** The most patterns of all properties together. Each is a search of its own. */
  public static final int MAX_PATTERNS = 4096;

  /** Each split follows an automaton that was built in vain, and a refusal must be quick. */
  private static final int MAX_SPLITS = 8;

  private final NegationNormalForm fairness;
  private final Set<Pattern> patterns = new LinkedHashSet<>();
  private final Map<NegationNormalForm, Tableau.Automaton> automata = new HashMap<>();
  private @Nullable List<Case> fairCases;
  private int counted;
  private int splitsLeft;

  /** One disjunct of a formula. */
  private record Case(List<EdgeGuard> always, List<Pair> pairs, List<NegationNormalForm> rest) {
    static Case of(List<Case> conjuncts) {
      Case all = new Case(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
      for (Case each : conjuncts) {
        all.always.addAll(each.always);
        all.pairs.addAll(each.pairs);
        all.rest.addAll(each.rest);
      }
      return all;
    }
  }

  public Patterns(Ltl fairness) {
    this.fairness = NegationNormalForm.of(fairness, true);
  }

  public List<Pattern> list() {
    return List.copyOf(patterns);
  }

  /**
   * Adds the patterns that violate a property.
   *
   * @throws SpecException if they are too many or too large
   */
  public void add(String name, Place place, Ltl property) {
    try {
      if (fairCases == null) {
        fairCases = cases(fairness);
      }
      for (NegationNormalForm violation : NegationNormalForm.of(property, false).operands(false)) {
        for (Case each : product(List.of(fairCases, cases(violation)))) {
          splitsLeft = MAX_SPLITS;
          addOrSplit(name, each);
        }
      }
    } catch (FormulaTooLarge e) {
      String message =
          "the property %s, with the fairness of the specification, is too large: %s"
              .formatted(name, e.getMessage());
      throw new SpecException(Outcome.UNSUPPORTED, message, place);
    }
  }

  /** A disjunction in one automaton spares searches, so it is split only if that is too large. */
  private void addOrSplit(String name, Case each) throws FormulaTooLarge {
    try {
      add(name, each);
    } catch (FormulaTooLarge e) {
      NegationNormalForm widest =
          Collections.max(each.rest(), Comparator.comparingInt(it -> it.operands(false).size()));
      if (widest.operands(false).size() == 1 || --splitsLeft < 0) {
        throw e;
      }
      for (NegationNormalForm disjunct : widest.operands(false)) {
        Case narrower = Case.of(List.of(each));
        narrower.rest().remove(widest);
        narrower.rest().addAll(disjunct.operands(true));
        addOrSplit(name, narrower);
      }
      return;
    }
    requireFew(++counted);
  }

  private void add(String name, Case each) throws FormulaTooLarge {
    NegationNormalForm rest = NegationNormalForm.junction(true, each.rest());
    Tableau.Automaton automaton = automata.get(rest);
    if (automaton == null) {
      automaton = Tableau.of(rest);
      automata.put(rest, automaton);
    }
    EdgeGuard always = EdgeGuard.all(List.of(EdgeGuard.all(each.always()), automaton.cycles()));
    Set<Pair> pairs = new LinkedHashSet<>(each.pairs());
    automaton.recurring().forEach(mark -> pairs.add(new Pair(EdgeGuard.TRUE, mark)));
    if (!always.equals(EdgeGuard.FALSE)) {
      patterns.add(
          new Pattern(
              name,
              automaton.states(),
              List.of(0),
              automaton.transitions(),
              always,
              List.copyOf(pairs)));
    }
  }

  private static List<Case> cases(NegationNormalForm formula) throws FormulaTooLarge {
    EdgeGuard lasting = limit(formula, false);
    if (lasting != null) {
      return List.of(new Case(List.of(lasting), List.of(), List.of()));
    }
    Pair pair = pair(formula);
    if (pair != null) {
      return List.of(new Case(List.of(), List.of(pair), List.of()));
    }
    if (!(formula instanceof NegationNormalForm.Junction junction) || !hasDirectPart(formula)) {
      return List.of(new Case(List.of(), List.of(), List.copyOf(formula.operands(true))));
    }
    List<List<Case>> parts = new ArrayList<>();
    for (NegationNormalForm operand : junction.operands()) {
      parts.add(cases(operand));
    }
    List<Case> all =
        junction.isAll() ? product(parts) : parts.stream().flatMap(List::stream).toList();
    requireFew(all.size());
    return all;
  }

  private static boolean hasDirectPart(NegationNormalForm formula) {
    return formula instanceof NegationNormalForm.Junction junction
        ? junction.operands().stream().anyMatch(Patterns::hasDirectPart)
        : limit(formula, true) != null || limit(formula, false) != null;
  }

  /** Returns the guard of {@code []<>guard}, or else of {@code <>[]guard}, if that is the shape. */
  private static @Nullable EdgeGuard limit(NegationNormalForm formula, boolean recurs) {
    return formula instanceof NegationNormalForm.Modal outer
            && outer.isAll() == recurs
            && outer.operand() instanceof NegationNormalForm.Modal inner
            && inner.isAll() != recurs
            && inner.operand() instanceof NegationNormalForm.Now now
        ? now.guard()
        : null;
  }

  /** Reads a disjunction of any number of {@code []<>} and at most one {@code <>[]} as a pair. */
  private static @Nullable Pair pair(NegationNormalForm formula) {
    List<EdgeGuard> responses = new ArrayList<>();
    EdgeGuard persistent = null;
    for (NegationNormalForm disjunct : formula.operands(false)) {
      EdgeGuard recurring = limit(disjunct, true);
      EdgeGuard lasting = limit(disjunct, false);
      if (recurring != null) {
        responses.add(recurring);
      } else if (lasting != null && persistent == null) {
        persistent = lasting;
      } else {
        return null;
      }
    }
    return new Pair(
        persistent == null ? EdgeGuard.TRUE : persistent.negate(), EdgeGuard.any(responses));
  }

  private static List<Case> product(List<List<Case>> factors) throws FormulaTooLarge {
    int count = 1;
    for (List<Case> factor : factors) {
      count *= factor.size();
      requireFew(count);
    }
    List<Case> all = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<Case> chosen = new ArrayList<>();
      int left = i;
      for (List<Case> factor : factors) {
        chosen.add(factor.get(left % factor.size()));
        left /= factor.size();
      }
      all.add(Case.of(chosen));
    }
    return all;
  }

  private static void requireFew(int cases) throws FormulaTooLarge {
    if (cases > MAX_PATTERNS) {
      throw new FormulaTooLarge("the violations fall into", MAX_PATTERNS, "cases");
    }
  }
}
