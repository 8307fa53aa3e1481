package fathom.tla.analysis.flow;

import fathom.tla.analysis.AnalysisLimit;
import fathom.tla.analysis.Node;
import fathom.tla.analysis.Subroutine;
import fathom.tla.analysis.shape.Shape;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that an expression's meaning depends on besides the state.
 *
 * @param facts the guards that have been passed since the start of the current definition
 * @param assigned the variables that surely have their next value by now; it is never changed
 * @param nextValues those of some of these variables, where a pass takes the trouble
 * @param repeats how often the quantifiers around it repeat its evaluation
 */
record Environment(
    @Nullable Link names,
    @Nullable Fact facts,
    Stage stage,
    boolean isPrimed,
    BitSet assigned,
    Map<Integer, Shape> nextValues,
    int repeats) {

  /** What primed variables refer to. */
  enum Stage {
    /** The initial predicate, which assigns unprimed variables. */
    INITIAL,
    /** The next state that an action is building. */
    ACTION,
    /** The one that the action of an {@code ENABLED} is building. */
    ENABLED,
    /** The end of a step that a rule is checked on. */
    RULE,
    /** The current state again. */
    STUTTERING
  }

  /** What a local name stands for, or one value of a {@code LET} name that is tried by itself. */
  record Link(Object name, Meaning meaning, @Nullable Link rest) {}

  /** A formula whose truth is known. */
  record Fact(Node formula, boolean truth, @Nullable Fact rest) {}

  /**
   * A bound value, an argument or an operator.
   *
   * @param traits as in {@code FreeNames}, of the argument and of all that it uses
   * @param source the argument, for uses that need it by name; null if it is not known
   * @param scope where the argument or the operator stands; null for a bound value
   * @param serial greater than that of all earlier meanings and calls
   */
  record Meaning(
      Evaluated evaluated,
      int traits,
      @Nullable Node source,
      @Nullable Subroutine operator,
      @Nullable Environment scope,
      int serial) {
    static Meaning of(Shape value) {
      return new Meaning(new Evaluated(value, Failure.NONE), 0, null, null, null, 0);
    }

    Meaning with(Shape value) {
      var changed = new Evaluated(value, evaluated.failure());
      return new Meaning(changed, traits, source, operator, scope, serial);
    }
  }

  static Environment of(Stage stage) {
    return new Environment(null, null, stage, false, new BitSet(), Map.of(), 1);
  }

  @Nullable Meaning find(Object name) {
    for (Link link = names; link != null; link = link.rest) {
      if (link.name == name) {
        return link.meaning;
      }
    }
    return null;
  }

  Meaning get(Object name) {
    Meaning meaning = find(name);
    if (meaning == null) {
      throw new AnalysisLimit();
    }
    return meaning;
  }

  Environment with(Object name, Meaning meaning) {
    return new Environment(
        new Link(name, meaning, names), facts, stage, isPrimed, assigned, nextValues, repeats);
  }

  Environment knowing(Node formula, boolean truth) {
    var more = new Fact(formula, truth, facts);
    return new Environment(names, more, stage, isPrimed, assigned, nextValues, repeats);
  }

  /** Returns the same moment of an evaluation, with other names and no facts. */
  Environment withNames(@Nullable Link others) {
    return new Environment(others, null, stage, isPrimed, assigned, nextValues, repeats);
  }

  Environment primed() {
    if (isPrimed) {
      throw new AnalysisLimit();
    }
    return new Environment(names, null, stage, true, assigned, nextValues, repeats);
  }

  /** Returns it for another next state, of which nothing is assigned. */
  Environment in(Stage other) {
    if (isPrimed) {
      throw new AnalysisLimit();
    }
    return new Environment(names, null, other, false, new BitSet(), Map.of(), repeats);
  }

  Environment having(BitSet more) {
    if (more.isEmpty()) {
      return this;
    }
    BitSet all = (BitSet) assigned.clone();
    all.or(more);
    return new Environment(names, facts, stage, isPrimed, all, nextValues, repeats);
  }

  Environment withNextValues(Map<Integer, Shape> more) {
    Map<Integer, Shape> all = new HashMap<>(more);
    all.putAll(nextValues);
    return new Environment(names, facts, stage, isPrimed, assigned, all, repeats);
  }

  Environment withoutNextValues() {
    return new Environment(names, facts, stage, isPrimed, assigned, Map.of(), repeats);
  }

  Environment repeated(int times) {
    return new Environment(names, facts, stage, isPrimed, assigned, nextValues, repeats * times);
  }
}
