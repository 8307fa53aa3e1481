package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.external.LogCursor;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.stdlib.LibraryOperator;
import fathom.tla.stdlib.external.LogOperators;
import fathom.tla.syntax.Operator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds the code that follows a spec through its log. */
public final class LogCalls {
  private static final Primitive SELECT = Primitive.of(LogOperators.class, "select");
  private static final Primitive BEFORE_HEAD = Primitive.of(LogOperators.class, "beforeHead");
  private static final Primitive OPEN = Primitive.of(LogOperators.class, "open");
  private static final Set<String> OFFSETS = Set.of("Naturals!+", "Naturals!-");

  private final Lowering lowering;
  private final Set<Ir.Constant> indexed = new LinkedHashSet<>();
  private boolean isOn;

  LogCalls(Lowering lowering) {
    this.lowering = lowering;
  }

  /** Makes the code from here on tell the log's cursor what it reads. */
  public void turnOn() {
    isOn = true;
  }

  /**
   * Returns the constants from files that are applied to an index in the state, or whose items are.
   */
  public Set<Ir.Constant> indexed() {
    return indexed;
  }

  /** Returns the argument of a {@code Head}. */
  Ir beforeHead(CodeSite site, Ir sequence) {
    return isOn ? IrBuilder.invoke(site, BEFORE_HEAD, sequence) : sequence;
  }

  /** Applies a function that may be a log, or one of its entries. */
  Ir apply(ScopedExpr term, Primitive primitive, Ir function, Ir key) {
    CodeSite site = term.site();
    Ir.Constant whole = isOn ? constantOf(function) : null;
    // A fixed entry, such as a header, says nothing about how far a state has got.
    if (whole != null && (key.facts().has(CodeFacts.STATEFUL) || !key.facts().free().isEmpty())) {
      boolean byState = lowering.analysis.has(term.operand(1), TraitAnalysis.STATE);
      if (byState && isOfFile(term)) {
        indexed.add(whole);
      }
      if (byState || whole == function) {
        return select(term, function, key, byState);
      }
    }
    Ir opened = isOn && lowering.probes.isOn() ? IrBuilder.invoke(site, OPEN, function) : function;
    return IrBuilder.invoke(site, primitive, opened, key);
  }

  private Ir select(ScopedExpr term, Ir function, Ir key, boolean byState) {
    Resolver resolver = lowering.resolver;
    ScopedExpr index = withoutOffset(term.operand(1));
    boolean isOfItem = index.is(Operator.APPLY);
    ScopedExpr holder = isOfItem ? index.operand(0) : index;
    int variable = Math.max(resolver.variable(holder), resolver.primedVariable(holder));
    boolean isKnown = resolver.isOfState(variable);
    var how = new LogCursor.Selection(byState, isOfFile(term), isKnown ? variable : -1, isOfItem);
    Ir itemKey = isKnown && isOfItem ? lowering.value(index.operand(1)) : IrBuilder.TRUE;
    return IrBuilder.invoke(term.site(), SELECT, function, key, IrBuilder.literal(how), itemKey);
  }

  private boolean isOfFile(ScopedExpr application) {
    return lowering.analysis.has(application.operand(0), TraitAnalysis.READS_FILE);
  }

  /** Steps through names, and through the addition or subtraction of a constant. */
  private ScopedExpr withoutOffset(ScopedExpr key) {
    ScopedExpr plain = lowering.resolver.unfold(key);
    LibraryOperator operator =
        lowering.resolver.applied(plain) instanceof Binding.Defined it
            ? lowering.library.operator(it.definition())
            : null;
    if (operator == null || !OFFSETS.contains(operator.fullName())) {
      return plain;
    }
    List<ScopedExpr> operands = plain.arguments();
    return lowering.analysis.isConstant(operands.get(operands.size() - 1))
        ? withoutOffset(operands.get(operands.size() - 2))
        : plain;
  }

  /** A spec may split its log into one sequence for each process, so an item counts too. */
  private static Ir.@Nullable Constant constantOf(Ir function) {
    Ir whole =
        function instanceof Ir.Invoke call && call.primitive().equals(SELECT)
            ? call.arguments().get(0)
            : function;
    return whole instanceof Ir.Constant constant ? constant : null;
  }
}
