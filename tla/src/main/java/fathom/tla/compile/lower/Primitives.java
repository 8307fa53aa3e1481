package fathom.tla.compile.lower;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.GuardCounts;
import fathom.tla.runtime.Operations;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.SetValue;
import fathom.tla.value.Sets;
import fathom.tla.value.ValueOrder;

/** The runtime's methods that several parts of the lowering call. */
public final class Primitives {
  static final Primitive EQUAL = Primitive.of(ValueOrder.class, "equal");
  static final Primitive CONTAINS = Primitive.of(Sets.class, "contains");
  static final Primitive ITEM = Primitive.of(Functions.class, "item");
  static final Primitive TUPLE = Primitive.of(FunctionValue.class, "tuple");
  static final Primitive SIZE = Primitive.of(SetValue.class, "size");
  static final Primitive ENUMERATED = Primitive.of(SetValue.class, "enumerated");
  static final Primitive SAME_INT = operation("sameInt");
  static final Primitive PRODUCT = operation("product");
  static final Primitive POWER_SET = operation("powerSet");
  static final Primitive IS_PRIMED = context("isPrimed");
  static final Primitive IS_ABSENT = operation("isAbsent");
  static final Primitive ADD_WAYS = Primitive.of(GuardCounts.class, "addWays");
  static final Primitive NEXT = context("next");
  static final Primitive MARK = context("mark");

  private static final Primitive FAIL = operation("fail");
  private static final Primitive REFUSE = operation("refuse");

  private Primitives() {}

  static Primitive operation(String name) {
    return Primitive.of(Operations.class, name);
  }

  static Primitive context(String name) {
    return Primitive.of(EvalContext.class, name, CodeFacts.STATEFUL);
  }

  /** Returns code that is an error if it is reached. */
  public static Ir fail(CodeSite site, String message) {
    return IrBuilder.invoke(site, FAIL, IrBuilder.literal(message));
  }

  /** Returns code that ends the run as unsupported if it is reached. */
  public static Ir refuse(CodeSite site, String what) {
    return IrBuilder.invoke(site, REFUSE, IrBuilder.literal(what));
  }
}
