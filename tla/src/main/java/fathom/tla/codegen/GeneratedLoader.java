package fathom.tla.codegen;

import java.util.List;
import java.util.Map;

/** Loads one spec's classes, so that they are unloaded when its model is collected. */
public final class GeneratedLoader extends ClassLoader {
  private final Map<String, byte[]> classes;
  private final List<Object> literals;

  GeneratedLoader(Map<String, byte[]> classes, List<Object> literals) {
    super(GeneratedLoader.class.getClassLoader());
    this.classes = classes;
    this.literals = literals;
  }

  /** Gives a generated class the value of one of its static fields. */
  public static Object literal(Class<?> holder, int index) {
    return ((GeneratedLoader) holder.getClassLoader()).literals.get(index);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = classes.get(name);
    if (bytes == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (this) {
      Class<?> known = findLoadedClass(name);
      return known != null ? known : defineClass(name, bytes, 0, bytes.length);
    }
  }
}
