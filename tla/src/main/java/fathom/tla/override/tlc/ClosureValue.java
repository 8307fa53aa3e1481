package fathom.tla.override.tlc;

import java.util.function.Function;
import tlc2.value.impl.OpValue;
import tlc2.value.impl.Value;

/**
 * An operator argument as TLC's code takes one: it can be applied, and nothing else. Its loader
 * makes this class concrete.
 */
abstract class ClosureValue extends OpValue {
  private static final long serialVersionUID = 1;

  private final transient Function<Value[], Value> body;

  ClosureValue(Function<Value[], Value> body) {
    this.body = body;
  }

  static Value of(Function<Value[], Value> body) throws ReflectiveOperationException {
    return ClosureValue.class.getDeclaredConstructor(Function.class).newInstance(body);
  }

  @Override
  public byte getKind() {
    return OPLAMBDAVALUE;
  }

  @Override
  public Value apply(Value[] arguments, int control) {
    return body.apply(arguments);
  }

  @Override
  public Value apply(Value argument, int control) {
    return body.apply(new Value[] {argument});
  }

  @Override
  public StringBuffer toString(StringBuffer text, int offset, boolean swallow) {
    return text.append("<Operator>");
  }
}
