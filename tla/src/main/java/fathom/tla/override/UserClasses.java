package fathom.tla.override;

import fathom.model.input.JavaCode;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the method that TLC would run in place of a definition. No code of the user's runs until
 * that method is called.
 */
public final class UserClasses {
  private static final JavaOverride NO_CLASS =
      new JavaOverride.Refused(
          "--allow-java runs it if it is compiled, and --ignore-java runs its TLA+ definition");

  private static final JavaOverride NO_METHOD =
      new JavaOverride.Refused(
          "it must be compiled, and have the operator's name or @TLAPlusOperator; --ignore-java runs its TLA+ definition");

  private final JavaCode code;
  private final List<String> names;
  private @Nullable OverrideLoader loader;

  /** Takes the code of one spec, and the spec's strings and model values in TLC's order. */
  public UserClasses(JavaCode code, List<String> names) {
    this.code = code;
    this.names = names;
  }

  /**
   * Returns the override of an operator that the front end found Java code for, or null if that
   * code takes another number of arguments. TLC then runs the definition.
   */
  public @Nullable JavaOverride find(String module, String operator, int arity) {
    if (!code.hasClasses()) {
      return NO_CLASS;
    }
    try {
      if (loader == null) {
        loader = new OverrideLoader(code, names);
      }
      return find(loader, module, operator, arity);
    } catch (ClassNotFoundException | LinkageError e) {
      return new JavaOverride.Refused("its class cannot be loaded: " + e);
    }
  }

  private @Nullable JavaOverride find(
      OverrideLoader from, String module, String operator, int arity)
      throws ClassNotFoundException {
    // An annotation comes before a name.
    List<Method> candidates = new ArrayList<>();
    List<Method> ofOtherModules = new ArrayList<>();
    for (String name : code.overriding()) {
      boolean isOfModule = name.equals(module) || name.equals("tlc2/module/" + module);
      for (Method method : methods(from.loadClass(name.replace('/', '.')))) {
        TlcBridge.Annotated target = from.bridge().annotation(method);
        if (target == null) {
          if (isOfModule && method.getName().equals(operator)) {
            candidates.add(method);
          }
        } else if (target.module().equals(module) && target.operator().equals(operator)) {
          if (!target.takesValues()) {
            return new JavaOverride.Refused(
                "it needs TLC's evaluator; --ignore-java runs its TLA+ definition");
          }
          candidates.add(0, method);
        } else if (target.operator().equals(operator) && target.takesValues()) {
          ofOtherModules.add(method);
        }
      }
    }
    if (candidates.isEmpty() && ofOtherModules.size() == 1) {
      // Its annotation names a module that extends the operator's.
      candidates.addAll(ofOtherModules);
    }
    for (Method method : candidates) {
      if (method.getParameterCount() == arity) {
        return new JavaOverride.Call(module + "!" + operator, method, from.bridge());
      }
    }
    return candidates.isEmpty() ? NO_METHOD : null;
  }

  /** They are sorted, since every process must pick the same one of several that fit. */
  private static List<Method> methods(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(it -> Modifier.isPublic(it.getModifiers()) && Modifier.isStatic(it.getModifiers()))
        .sorted(Comparator.comparing(Method::toString))
        .toList();
  }
}
