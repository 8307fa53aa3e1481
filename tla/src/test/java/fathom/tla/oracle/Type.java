package fathom.tla.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A type of the random specs, such as {@code Fun(Id,Set(Int))}. Each has few values, and the
 * grammar never leaves them, so every space is finite. A name of one letter is a variable of a
 * pattern.
 */
record Type(String name, List<Type> parts) {
  static final Type BOOL = of("Bool");
  static final Type INT = of("Int");
  static final Type ID = of("Id");
  static final List<Type> SCALARS = List.of(INT, BOOL, ID, of("Str"));

  static Type of(String name, Type... parts) {
    return new Type(name, List.of(parts));
  }

  static Type parse(String text) {
    int open = text.indexOf('(');
    if (open < 0) {
      return of(text);
    }
    List<Type> parts = new ArrayList<>();
    int depth = 0;
    for (int start = open + 1, at = start; at < text.length(); at++) {
      char c = text.charAt(at);
      if (depth == 0 && (c == ',' || c == ')')) {
        parts.add(parse(text.substring(start, at)));
        start = at + 1;
      }
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    }
    return new Type(text.substring(0, open), parts);
  }

  Type part(int index) {
    return parts.get(index);
  }

  boolean isVariable() {
    return name.length() == 1;
  }

  /** Whether this pattern fits a type, and if so binds its variables. */
  boolean matches(Type type, Map<String, Type> bound) {
    if (isVariable()) {
      return bound.computeIfAbsent(name, unused -> type).equals(type);
    }
    boolean fits = name.equals(type.name);
    for (int i = 0; fits && i < parts.size(); i++) {
      fits = part(i).matches(type.part(i), bound);
    }
    return fits;
  }

  /** Returns how many values it has. */
  double size() {
    return switch (name) {
      case "Bool", "Id" -> 2;
      case "Set" -> Math.pow(2, part(0).size());
      case "Seq" -> 1 + part(0).size() * (1 + part(0).size());
      case "Fun" -> Math.pow(part(1).size(), part(0).size());
      case "Rec", "Pair" -> part(0).size() * part(1).size();
      case "Opt" -> 1 + part(0).size();
      default -> 3;
    };
  }

  /** Returns the set of its values, or if loose, an infinite set around them where there is one. */
  String carrier(boolean isLoose) {
    String form =
        switch (name) {
          case "Bool" -> "BOOLEAN";
          case "Int" -> isLoose ? "Nat" : "(0..2)";
          case "Str" -> isLoose ? "STRING" : "{\"red\", \"green\", \"fst\"}";
          case "Id" -> "Ids";
          case "Set" -> "(SUBSET %s)";
          case "Seq" -> isLoose ? "Seq(%s)" : "Short(%s)";
          case "Fun" -> "[" + part(0).carrier(false) + " -> %2$s]";
          case "Rec" -> "[fst : %s, snd : %s]";
          case "Pair" -> "(%s \\X %s)";
          default -> "(%s \\cup {Nil})";
        };
    return form.formatted(parts.stream().map(part -> part.carrier(isLoose)).toArray());
  }

  @Override
  public String toString() {
    return parts.isEmpty()
        ? name
        : parts.stream().map(Type::toString).collect(Collectors.joining(",", name + "(", ")"));
  }
}
