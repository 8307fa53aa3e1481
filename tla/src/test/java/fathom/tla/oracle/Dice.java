package fathom.tla.oracle;

import java.util.List;
import java.util.SplittableRandom;

/** The choices that make one random spec. */
final class Dice {
  private final SplittableRandom random;
  private int names;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String freshName(String prefix) {
    return prefix + ++names;
  }

  /** Returns a type that has at most so many values, which must be two or more. */
  Type type(double maxSize) {
    while (true) {
      Type type = anyType(2);
      if (type.size() <= maxSize) {
        return type;
      }
    }
  }

  private Type anyType(int depth) {
    return switch (depth == 0 ? 0 : below(10)) {
      case 3, 4 -> Type.of("Set", anyType(depth - 1));
      case 5 -> Type.of("Seq", anyType(depth - 1));
      case 6, 7 -> Type.of("Fun", among(Type.SCALARS), anyType(depth - 1));
      case 8 -> Type.of(percent(60) ? "Rec" : "Pair", anyType(depth - 1), anyType(depth - 1));
      case 9 -> Type.of("Opt", among(List.of(Type.INT, Type.ID, Type.parse("Rec(Int,Bool)"))));
      default -> percent(30) ? Type.INT : among(Type.SCALARS);
    };
  }
}
