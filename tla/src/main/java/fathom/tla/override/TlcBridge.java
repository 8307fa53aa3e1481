package fathom.tla.override;

import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Value;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** All that takes TLC's classes, which only a spec's own class loader has. */
public interface TlcBridge {
  /**
   * What a method's annotation says.
   *
   * @param takesValues false if the method is handed TLC's evaluator, or returns a task for it
   */
  record Annotated(String module, String operator, boolean takesValues) {}

  @Nullable Annotated annotation(Method method);

  /**
   * Calls a static method with the arguments as TLC's values.
   *
   * @param arguments each a {@link Value} or a {@link fathom.tla.runtime.Closure}
   */
  Value call(EvalContext context, Method method, Object[] arguments)
      throws ReflectiveOperationException;
}
