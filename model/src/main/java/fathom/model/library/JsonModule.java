package fathom.model.library;

import fathom.model.runtime.Context;
import fathom.model.value.EvalError;
import fathom.model.value.FunctionValue;
import fathom.model.value.JsonText;
import fathom.model.value.SetValue;
import fathom.model.value.Value;
import fathom.model.value.Values;

/** The pure operators of {@code Json}. */
public final class JsonModule {
  private JsonModule() {}

  public static Value toJson(Context context, Value value) {
    return context.names().string(JsonText.plain(value));
  }

  public static Value toJsonArray(Context context, Value value) {
    return toJson(context, value instanceof SetValue ? value : Values.asFunction(value));
  }

  public static Value toJsonObject(Context context, FunctionValue function) {
    if (function.isSequence()) {
      // TLC gives an array or an object, by how the sequence happens to have been built.
      throw EvalError.unsupported("Json!ToJsonObject of a sequence");
    }
    return context.names().string(JsonText.plain(function));
  }
}
