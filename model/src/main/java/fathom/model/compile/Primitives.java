package fathom.model.compile;

import fathom.model.ir.Build;
import fathom.model.ir.Facts;
import fathom.model.ir.Ir;
import fathom.model.ir.Primitive;
import fathom.model.ir.Site;
import fathom.model.runtime.Context;
import fathom.model.runtime.Operations;
import fathom.model.value.FunctionValue;
import fathom.model.value.Functions;
import fathom.model.value.Order;
import fathom.model.value.SetValue;
import fathom.model.value.Sets;

/** The runtime's methods that more than one part of the lowering calls, and ways to name others. */
final class Primitives {
  static final Primitive EQUAL = Primitive.of(Order.class, "equal");
  static final Primitive CONTAINS = Primitive.of(Sets.class, "contains");
  static final Primitive ITEM = Primitive.of(Functions.class, "item");
  static final Primitive TUPLE = Primitive.of(FunctionValue.class, "tuple");
  static final Primitive SIZE = Primitive.of(SetValue.class, "size");
  static final Primitive ENUMERATED = Primitive.of(SetValue.class, "enumerated");
  static final Primitive SAME_INT = operation("sameInt");
  static final Primitive PRODUCT = operation("product");
  static final Primitive POWER_SET = operation("powerSet");
  static final Primitive NEXT = context("next");
  static final Primitive MARK = context("mark");

  private static final Primitive FAIL = operation("fail");
  private static final Primitive REFUSE = operation("refuse");

  private Primitives() {}

  static Primitive operation(String name) {
    return Primitive.of(Operations.class, name);
  }

  static Primitive context(String name) {
    return Primitive.of(Context.class, name, Facts.STATEFUL);
  }

  /** Returns code that is an error if it is reached. */
  static Ir fail(Site site, String message) {
    return Build.invoke(site, FAIL, Build.literal(message));
  }

  /** Returns code that ends the run as unsupported if it is reached. */
  static Ir refuse(Site site, String what) {
    return Build.invoke(site, REFUSE, Build.literal(what));
  }
}
