package fathom.tla.stdlib.natives;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.math.BigInteger;
import java.util.Map;

/** {@code DyadicRationals}. The definition of {@code Reduce} is quadratic, and fails on zero. */
public final class DyadicRationalsModule {
  private DyadicRationalsModule() {}

  public static FunctionValue reduce(EvalContext context, FunctionValue fraction) {
    Value num = context.names().string("num");
    Value den = context.names().string("den");
    int above = Values.asInt(Functions.apply(fraction, num));
    int below = Values.asInt(Functions.apply(fraction, den));
    int common = BigInteger.valueOf(above).gcd(BigInteger.valueOf(below)).intValue();
    return FunctionValue.of(
        Map.of(
            num, IntValue.of(IntegersModule.divide(above, common)),
            den, IntValue.of(IntegersModule.divide(below, common))));
  }
}
