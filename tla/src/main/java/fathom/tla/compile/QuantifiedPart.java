package fathom.tla.compile;

import fathom.tla.codegen.Program;
import fathom.tla.compile.part.Formula;
import fathom.tla.compile.part.Part;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Elements;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a leaf for each element of the quantifiers around it, where they are too large to give a
 * part for each. An action takes all their steps, and a rule must hold for all.
 */
final class QuantifiedPart {
  private final Program program;
  private final Formula.Leaf leaf;
  private final List<Formula.Each> quantifiers;

  /** The result of the leaf that lets the loops go on. */
  private final Value neutral;

  private QuantifiedPart(Program program, Formula.Leaf leaf, List<Formula.Each> quantifiers) {
    this.program = program;
    this.leaf = leaf;
    this.quantifiers = List.copyOf(quantifiers);

    neutral = BoolValue.of(leaf.role() != Part.Role.ACTION);
  }

  /**
   * Returns the code of the part.
   *
   * @param quantifiers outermost first
   * @param bound the values of the names around those
   */
  static Closure of(
      Program program, Formula.Leaf leaf, List<Formula.Each> quantifiers, Map<Var, Value> bound) {
    QuantifiedPart part = new QuantifiedPart(program, leaf, quantifiers);
    Map<Var, Value> outerNames = Map.copyOf(bound);
    return Closure.of(context -> part.run(context, 0, new HashMap<>(outerNames)));
  }

  private Value run(EvalContext context, int depth, Map<Var, Value> bound) {
    if (depth == quantifiers.size()) {
      return program.closure(leaf.code(), bound).run(context);
    }
    Formula.Each each = quantifiers.get(depth);
    int mark = context.mark();
    // This gives FALSE in place of the set if a guard in front of the quantifier is false.
    if (!(program.closure(each.failure().code(), bound).run(context) instanceof SetValue set)) {
      return neutral;
    }
    Elements elements = context.forks().all(set).elements();
    Value result = neutral;
    Value element;
    for (int index = 0; result == neutral && (element = elements.next(index)) != null; index++) {
      context.undo(mark);
      bound.put(each.var(), element);
      result = run(context, depth + 1, bound);
    }
    return result;
  }
}
