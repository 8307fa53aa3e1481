package fathom.model.input;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The user's compiled Java code that a check may run. Classes are named as in {@code org/acme/Sum}.
 *
 * @param overriding the classes whose methods stand in for definitions
 * @param classes the file of each of those and of all that they use, in Base64
 */
public record JavaCode(List<String> overriding, Map<String, String> classes) {
  public static final JavaCode NONE = new JavaCode(List.of(), Map.of());

  public JavaCode {
    overriding = List.copyOf(overriding);
    classes = Collections.unmodifiableMap(new TreeMap<>(classes));
  }

  public boolean hasClasses() {
    return !classes.isEmpty();
  }
}
