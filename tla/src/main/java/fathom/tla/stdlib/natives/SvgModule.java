package fathom.tla.stdlib.natives;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Functions;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.Map;

/** The operators of {@code SVG} that TLA+ cannot express. Coordinates are rounded towards zero. */
public final class SvgModule {
  private SvgModule() {}

  public static Value elementToString(EvalContext context, Value element) {
    StringBuilder text = new StringBuilder();
    write(element, context.names(), text);
    return context.names().string(text.toString());
  }

  public static Value nodeOfRing(EvalContext context, int x, int y, int radius, int at, int count) {
    double angle = 2 * Math.PI / count * at;
    return point(
        context.names(), x + radius * StrictMath.cos(angle), y + radius * StrictMath.sin(angle));
  }

  /** Returns the end of the first of a line's equal parts. */
  public static Value pointOnLine(EvalContext context, Value from, Value to, int parts) {
    Names names = context.names();
    return point(
        names,
        along(from, to, names.string("x"), parts),
        along(from, to, names.string("y"), parts));
  }

  private static double along(Value from, Value to, Value axis, double parts) {
    int start = Values.asInt(Functions.apply(from, axis));
    return start + IntegersModule.minus(Values.asInt(Functions.apply(to, axis)), start) / parts;
  }

  private static Value point(Names names, double x, double y) {
    return FunctionValue.of(
        Map.of(names.string("x"), IntValue.of((int) x), names.string("y"), IntValue.of((int) y)));
  }

  /** As in TLC, it escapes only the brackets of a printed tuple, so a text may hold markup. */
  private static void write(Value element, Names names, StringBuilder out) {
    String tag = Values.asString(Functions.apply(element, names.string("name")));
    FunctionValue attributes = Values.asFunction(Functions.apply(element, names.string("attrs")));
    out.append('<').append(tag);
    for (int i = 0; i < attributes.values.length; i++) {
      out.append(' ').append(Values.asString(attributes.key(i)).replace('_', '-'));
      out.append("='").append(Values.asString(attributes.values[i])).append('\'');
    }
    String inner = Values.asString(Functions.apply(element, names.string("innerText")));
    out.append('>').append(inner.replace("<<", "&lt;&lt;").replace(">>", "&gt;&gt;"));
    for (Value child :
        Values.asFunction(Functions.apply(element, names.string("children"))).values) {
      write(child, names, out);
    }
    out.append("</").append(tag).append('>');
  }
}
