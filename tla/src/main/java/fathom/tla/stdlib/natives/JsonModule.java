package fathom.tla.stdlib.natives;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.JsonText;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;

/** The pure operators of {@code Json}. */
public final class JsonModule {
  private JsonModule() {}

  public static Value toJson(EvalContext context, Value value) {
    return context.names().string(JsonText.plain(value));
  }

  public static Value toJsonArray(EvalContext context, Value value) {
    return toJson(context, value instanceof SetValue ? value : Values.asFunction(value));
  }

  public static Value toJsonObject(EvalContext context, FunctionValue function) {
    if (function.isSequence()) {
      // TLC gives an array or an object, by how the sequence happens to have been built.
      throw EvalError.unsupported("Json!ToJsonObject of a sequence");
    }
    return context.names().string(JsonText.plain(function));
  }
}
