package fathom.tla.compile.part;

import fathom.model.Place;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A formula taken apart at its outer disjunctions or conjunctions and constant quantifiers. Each
 * part is compiled once, and gives a {@link Part} for each value of the names around it.
 */
public sealed interface Formula {
  record Leaf(Part.Role role, String name, CodeSite site, Routine code) implements Formula {}

  record All(List<Formula> parts) implements Formula {}

  /**
   * A quantifier over a constant set.
   *
   * @param whole the quantifier as one leaf, for a set that is large or cannot be evaluated
   * @param failure what stands in otherwise for a set that cannot be evaluated, so that its error
   *     comes if and when the search reaches it
   */
  record Each(Var var, String name, Leaf set, Formula body, @Nullable Leaf whole, Leaf failure)
      implements Formula {}

  /** A conjunct of a property that needs liveness. The formulas below stand only inside one. */
  record Claim(String property, Place place, Formula formula) implements Formula {}

  record Not(Formula operand) implements Formula {}

  record Always(Formula operand) implements Formula {}

  /**
   * A use of a recursive operator.
   *
   * @param arguments one for each of its parameters: a formula, or a leaf that gives a constant
   */
  record Call(Recursive operator, List<Formula> arguments, Place place) implements Formula {}

  /** A parameter of a recursive operator. Only one that {@code isFormula} is used as a formula. */
  record Parameter(Var var, String name, boolean isFormula) implements Formula {}

  /** A recursive operator. Its body holds calls of it, and so is set afterwards. */
  final class Recursive {
    public final String name;
    public final List<Parameter> parameters;
    private @Nullable Formula body;

    public Recursive(String name, List<Parameter> parameters) {
      this.name = name;
      this.parameters = parameters;
    }

    public void define(Formula formula) {
      body = formula;
    }

    public Formula body() {
      return Objects.requireNonNull(body);
    }
  }

  /**
   * A {@code WF} or an {@code SF}. See {@link TemporalSpec.FairAction}.
   *
   * @param steps the action as a generator, unless it is the next-state relation or cannot be one
   */
  record Fair(
      boolean isStrong,
      Leaf enabled,
      Leaf taken,
      @Nullable Formula steps,
      boolean isNext,
      @Nullable Leaf changes)
      implements Formula {}
}
