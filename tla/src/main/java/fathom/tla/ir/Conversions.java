package fathom.tla.ir;

import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.Map;
import java.util.Objects;

/** Converts between values and the Java types that operators take, checking where it must. */
final class Conversions {
  private static final Primitive BOX_INT = Primitive.of(IntValue.class, "of");
  private static final Primitive BOX_BOOLEAN = Primitive.of(BoolValue.class, "of");
  private static final Map<Class<?>, Primitive> FROM_VALUE =
      Map.of(
          boolean.class, Primitive.of(Values.class, "asBoolean"),
          int.class, Primitive.of(Values.class, "asInt"),
          String.class, Primitive.of(Values.class, "asString"),
          SetValue.class, Primitive.of(Values.class, "asSet"),
          FiniteSet.class, Primitive.of(Values.class, "asFiniteSet"),
          FunctionValue.class, Primitive.of(Values.class, "asFunction"),
          Value[].class, Primitive.of(Values.class, "asSequence"));

  private Conversions() {}

  static Ir convert(Ir code, Class<?> type, CodeSite site) {
    if (type.isAssignableFrom(code.type())) {
      return code;
    }
    Ir bare = unboxed(code);
    if (bare.type() == type) {
      return bare;
    }
    if (code.type().isPrimitive()) {
      return convert(box(code, site), type, site);
    }
    Primitive check = Objects.requireNonNull(FROM_VALUE.get(type), type.getName());
    return IrBuilder.invoke(site, check, code);
  }

  /** Returns the {@code int} or {@code boolean} inside code that only wraps one, else the code. */
  static Ir unboxed(Ir code) {
    if (code instanceof Ir.Literal literal) {
      if (literal.value() instanceof IntValue integer) {
        return IrBuilder.integer(integer.number);
      }
      return literal.value() instanceof BoolValue truth
          ? IrBuilder.truth(truth == BoolValue.TRUE)
          : code;
    }
    return code instanceof Ir.Invoke call
            && (call.primitive() == BOX_INT || call.primitive() == BOX_BOOLEAN)
        ? call.arguments().get(0)
        : code;
  }

  static boolean isCheck(Primitive primitive) {
    return primitive.method().getDeclaringClass() == Values.class;
  }

  private static Ir box(Ir code, CodeSite site) {
    if (code instanceof Ir.Literal literal) {
      return IrBuilder.literal(
          literal.value() instanceof Integer number
              ? IntValue.of(number)
              : BoolValue.of((Boolean) literal.value()));
    }
    return IrBuilder.invoke(site, code.type() == int.class ? BOX_INT : BOX_BOOLEAN, code);
  }
}
