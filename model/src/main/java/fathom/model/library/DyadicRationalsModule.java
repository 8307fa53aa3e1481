package fathom.model.library;

import fathom.model.runtime.Context;
import fathom.model.value.FunctionValue;
import fathom.model.value.Functions;
import fathom.model.value.IntValue;
import fathom.model.value.Value;
import fathom.model.value.Values;
import java.math.BigInteger;
import java.util.Map;

/** {@code DyadicRationals}. The definition of {@code Reduce} is quadratic, and fails on zero. */
public final class DyadicRationalsModule {
  private DyadicRationalsModule() {}

  public static FunctionValue reduce(Context context, FunctionValue fraction) {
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
