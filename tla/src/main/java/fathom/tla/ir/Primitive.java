package fathom.tla.ir;

import fathom.tla.runtime.EvalContext;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A public method that compiled code calls. The context is passed wherever the method takes one,
 * also as its receiver.
 *
 * @param operands the types of the other arguments, any other receiver first
 * @param effects as in {@link CodeFacts}
 */
public record Primitive(Method method, String descriptor, List<Class<?>> operands, int effects) {
  public static Primitive of(Method method, int effects) {
    List<Class<?>> operands = new ArrayList<>(List.of(method.getParameterTypes()));
    if (!Modifier.isStatic(method.getModifiers())) {
      operands.add(0, method.getDeclaringClass());
    }
    operands.remove(EvalContext.class);
    String descriptor =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes())
            .toMethodDescriptorString();
    return new Primitive(method, descriptor, operands, effects);
  }

  /** Finds a method by its name. Of several, it takes the one with the most parameters. */
  public static Primitive of(Class<?> owner, String name, int effects) {
    Method found = null;
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name)
          && !method.isBridge()
          && (found == null || method.getParameterCount() > found.getParameterCount())) {
        found = method;
      }
    }
    return of(Objects.requireNonNull(found, name), effects);
  }

  public static Primitive of(Class<?> owner, String name) {
    return of(owner, name, 0);
  }
}
