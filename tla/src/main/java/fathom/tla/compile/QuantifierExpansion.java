package fathom.tla.compile;

import fathom.model.Liveness;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.codegen.Program;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.temporal.Ltl;
import fathom.tla.temporal.Occurrence;
import fathom.tla.temporal.Patterns;
import fathom.tla.value.BoolValue;
import fathom.tla.value.EvalError;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes out the quantifiers of compiled formulas, which gives parts and temporal formulas. */
final class QuantifierExpansion {
  /** A universal quantifier over more elements than this is checked as one part. */
  private static final int MAX_SPLIT = 64;

  /** The most calls of recursive operators, one inside the other, in a temporal formula. */
  private static final int MAX_UNFOLDING = 1000;

  /** Past so many combinations of elements, a part loops over the rest of its quantifiers. */
  private static final int MAX_PARTS = 1 << 16;

  private final Program program;
  private final EvalContext context;
  private Map<Var, Value> bound = new HashMap<>();
  private Map<Var, Argument> formulaArguments = Map.of();
  private final Map<Var, String> names = new HashMap<>();
  private final Map<Key, TemporalSpec.Atom> atoms = new LinkedHashMap<>();
  private final List<TemporalSpec.FairAction> actions = new ArrayList<>();
  private final List<TemporalSpec.Claim> claims = new ArrayList<>();
  private final Set<Ltl> fairnessConditions = new HashSet<>();
  private final RandomStreams streams = new RandomStreams();
  private int size;

  /** How many combinations the quantifiers around the current formula have. */
  private long copies = 1;

  private int unfolding;

  /** A formula that is passed to a recursive operator, with what the names in it stand for. */
  private record Argument(Formula formula, Map<Var, Value> bound, Map<Var, Argument> formulas) {}

  /** An atom is the same for all values of a name that it does not use. */
  private record Key(Routine code, List<Value> values) {}

  QuantifierExpansion(Program program, EvalContext context) {
    this.program = program;
    this.context = context;
  }

  /** Returns null for an error, which is reported if and when the search reaches it. */
  @Nullable Value valueOf(Formula.Leaf constant) {
    try {
      return context.evaluate(program.closure(constant.code(), bound));
    } catch (EvalError | StackOverflowError e) {
      return null;
    }
  }

  /** Adds a formula's parts to a list, and keeps its claims for {@link #temporal}. */
  void addParts(Formula formula, List<Part> parts) {
    if (formula instanceof Formula.Leaf leaf) {
      parts.add(part(leaf));
    } else if (formula instanceof Formula.All all) {
      all.parts().forEach(part -> addParts(part, parts));
    } else if (formula instanceof Formula.Claim claim) {
      claims.add(
          new TemporalSpec.Claim(
              claim.property(), claim.place(), ltl(claim.formula(), Occurrence.top(true))));
    } else {
      Formula.Each each = (Formula.Each) formula;
      SetValue set = (SetValue) valueOf(each.set());
      if (each.whole() != null && !(set instanceof FiniteSet few && few.size() <= MAX_SPLIT)) {
        parts.add(part(each.whole()));
      } else if (set == null) {
        parts.add(part(each.failure()));
      } else if (set instanceof FiniteSet listed && copies * listed.size() <= MAX_PARTS) {
        long outer = copies;
        copies *= listed.size();
        for (Value element : listed.elements) {
          bind(each, element);
          addParts(each.body(), parts);
        }
        copies = outer;
      } else {
        addLoopingParts(each, new ArrayList<>(), parts);
      }
    }
  }

  private void addLoopingParts(Formula formula, List<Formula.Each> around, List<Part> parts) {
    if (formula instanceof Formula.Leaf leaf) {
      parts.add(part(leaf, QuantifiedPart.of(program, leaf, around, bound)));
    } else if (formula instanceof Formula.All all) {
      all.parts().forEach(part -> addLoopingParts(part, around, parts));
    } else if (formula instanceof Formula.Each each) {
      around.add(each);
      addLoopingParts(each.body(), around, parts);
      around.remove(around.size() - 1);
    } else {
      throw TemporalSplitter.tooLarge();
    }
  }

  private void bind(Formula.Each each, Value element) {
    bound.put(each.var(), element);
    names.put(each.var(), each.name());
  }

  private Part part(Formula.Leaf leaf) {
    return part(leaf, program.closure(leaf.code(), bound));
  }

  private Part part(Formula.Leaf leaf, Closure code) {
    boolean draws = leaf.code().facts().has(CodeFacts.DRAWS);
    return new Part(
        leaf.role(),
        leaf.name(),
        leaf.site().place(),
        draws ? streams.assign(leaf, code) : code,
        !leaf.code().facts().has(CodeFacts.IMPURE | CodeFacts.READS_DEPTH),
        leaf.code().facts().has(CodeFacts.IMPURE),
        draws,
        leaf.code().facts().has(CodeFacts.DELAYS_EFFECT));
  }

  /**
   * Returns the claims so far, under a fairness.
   *
   * @param next the parts of the next-state relation
   * @param isConstrained whether a search is cut short, which may leave it no fair behaviour
   */
  TemporalSpec temporal(Formula fairness, List<Part> next, boolean isConstrained) {
    if (claims.isEmpty()) {
      return TemporalSpec.NONE;
    }
    Ltl assumed = ltl(fairness, Occurrence.top(false));
    Patterns patterns = new Patterns(assumed);
    BitSet used = new BitSet();
    assumed.addAtomsTo(used);
    for (TemporalSpec.Claim claim : claims) {
      patterns.add(claim.property(), claim.place(), claim.formula());
      claim.formula().addAtomsTo(used);
    }
    List<Liveness.Pattern> all = new ArrayList<>(patterns.list());
    Ltl required = withPremises(assumed);
    if (isConstrained && !all.isEmpty() && !required.equals(Ltl.TRUE)) {
      // Every fair behaviour violates FALSE.
      Patterns fair = new Patterns(required);
      fair.add(Liveness.ANY_FAIR_BEHAVIOUR, claims.get(0).place(), Ltl.FALSE);
      all.addAll(fair.list());
    }
    int words = Math.max(1, (used.length() + Long.SIZE - 1) / Long.SIZE);
    return new TemporalSpec(
        atoms.values().stream().filter(atom -> used.get(atom.bit())).toList(),
        actions.stream()
            .filter(it -> used.get(it.taken().bit()))
            .map(
                it ->
                    it.isNext()
                        ? new TemporalSpec.FairAction(
                            it.enabled(), it.taken(), next, true, it.changes())
                        : it)
            .toList(),
        assumed,
        List.copyOf(claims),
        new Liveness(words, List.copyOf(all)));
  }

  /** Adds the fairness that a property assumes for itself, as in {@code WF_v(A) => <>P}. */
  private Ltl withPremises(Ltl fairness) {
    Set<Ltl> conjuncts = new LinkedHashSet<>();
    for (TemporalSpec.Claim claim : claims) {
      if (Ltl.not(claim.formula()) instanceof Ltl.And violation) {
        violation.operands().stream().filter(fairnessConditions::contains).forEach(conjuncts::add);
      }
    }
    return conjuncts.isEmpty()
        ? fairness
        : Ltl.and(List.of(fairness, Ltl.and(List.copyOf(conjuncts))));
  }

  private Ltl ltl(Formula formula, Occurrence at) {
    if (++size > TemporalSplitter.MAX_SIZE) {
      throw TemporalSplitter.tooLarge();
    }
    if (formula instanceof Formula.Not not) {
      return Ltl.not(ltl(not.operand(), at.negated()));
    } else if (formula instanceof Formula.Always always) {
      return Ltl.always(ltl(always.operand(), at.underAlways()));
    } else if (formula instanceof Formula.Fair fair) {
      return fair(fair);
    } else if (formula instanceof Formula.Call call) {
      return unfold(call, at);
    } else if (formula instanceof Formula.Parameter parameter) {
      return ltl(Objects.requireNonNull(formulaArguments.get(parameter.var())), at);
    } else if (formula instanceof Formula.Leaf leaf) {
      Value constant =
          leaf.code().facts().has(CodeFacts.STATEFUL | CodeFacts.DRAWS) ? null : valueOf(leaf);
      return constant == null
          ? occurs(leaf, at)
          : constant == BoolValue.TRUE ? Ltl.TRUE : Ltl.FALSE;
    }
    List<Ltl> conjuncts = new ArrayList<>();
    Occurrence next = at;
    if (formula instanceof Formula.All all) {
      for (int i = 0; i < all.parts().size() && !endsInFalse(conjuncts); i++) {
        conjuncts.add(ltl(all.parts().get(i), next));
        next = next.after(conjuncts.get(i));
      }
      return Ltl.and(conjuncts);
    }
    Formula.Each each = (Formula.Each) formula;
    Value elements = valueOf(each.set());
    if (elements == null) {
      return occurs(each.failure(), at);
    }
    if (!(elements instanceof FiniteSet set)) {
      throw TemporalSplitter.tooLarge();
    }
    for (int i = 0; i < set.elements.length && !endsInFalse(conjuncts); i++) {
      bind(each, set.elements[i]);
      conjuncts.add(ltl(each.body(), next));
      next = next.after(conjuncts.get(i));
    }
    return Ltl.and(conjuncts);
  }

  private Ltl ltl(Argument argument, Occurrence at) {
    Map<Var, Value> outerValues = bound;
    Map<Var, Argument> outerFormulas = formulaArguments;
    bound = new HashMap<>(argument.bound());
    formulaArguments = argument.formulas();
    Ltl result = ltl(argument.formula(), at);
    bound = outerValues;
    formulaArguments = outerFormulas;
    return result;
  }

  /** The recursion ends where a constant test leaves the next call out. */
  private Ltl unfold(Formula.Call call, Occurrence at) {
    Formula.Recursive operator = call.operator();
    if (unfolding == MAX_UNFOLDING) {
      String message =
          "the temporal formula %s still recurses after %d calls: a test of constants must end it"
              .formatted(operator.name, MAX_UNFOLDING);
      throw new SpecException(Outcome.UNSUPPORTED, message, call.place());
    }
    Map<Var, Value> values = new HashMap<>(bound);
    Map<Var, Argument> formulas = new HashMap<>(formulaArguments);
    for (int i = 0; i < operator.parameters.size(); i++) {
      Formula.Parameter parameter = operator.parameters.get(i);
      Formula argument = call.arguments().get(i);
      if (parameter.isFormula()) {
        formulas.put(parameter.var(), new Argument(argument, bound, formulaArguments));
        continue;
      }
      Value value = valueOf((Formula.Leaf) argument);
      if (value == null) {
        return occurs((Formula.Leaf) argument, at);
      }
      values.put(parameter.var(), value);
      names.put(parameter.var(), parameter.name());
    }
    unfolding++;
    Ltl result = ltl(new Argument(operator.body(), values, formulas), at);
    unfolding--;
    return result;
  }

  private static boolean endsInFalse(List<Ltl> conjuncts) {
    return !conjuncts.isEmpty() && conjuncts.get(conjuncts.size() - 1).equals(Ltl.FALSE);
  }

  private Ltl fair(Formula.Fair fair) {
    int known = atoms.size();
    TemporalSpec.Atom enabled = atom(fair.enabled());
    TemporalSpec.Atom taken = atom(fair.taken());
    if (atoms.size() == known + 2 && (fair.isNext() || fair.steps() != null)) {
      List<Part> parts = new ArrayList<>();
      if (fair.steps() != null) {
        addParts(fair.steps(), parts);
      }
      Part changes = fair.changes() == null ? null : part(fair.changes());
      actions.add(new TemporalSpec.FairAction(enabled, taken, parts, fair.isNext(), changes));
    }
    Ltl condition =
        fair.isStrong()
            ? Ltl.strongFairness(bit(enabled), bit(taken))
            : Ltl.weakFairness(bit(enabled), bit(taken));
    fairnessConditions.add(condition);
    return condition;
  }

  private TemporalSpec.Atom atom(Formula.Leaf leaf) {
    List<Var> captured = leaf.code().captured();
    Key key = new Key(leaf.code(), captured.stream().map(bound::get).toList());
    int bit = atoms.size();
    return atoms.computeIfAbsent(
        key,
        unused ->
            new TemporalSpec.Atom(
                bit,
                part(leaf),
                captured.stream()
                    .map(v -> new Trace.Term(names.getOrDefault(v, ""), "" + bound.get(v)))
                    .toList(),
                new ArrayList<>()));
  }

  private Ltl occurs(Formula.Leaf leaf, Occurrence at) {
    TemporalSpec.Atom atom = atom(leaf);
    atom.occurrences().add(at);
    return bit(atom);
  }

  private static Ltl bit(TemporalSpec.Atom atom) {
    return new Ltl.Atom(atom.bit());
  }
}
