package fathom.tla.value;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Random values of one type, each written in a random one of its representations. */
public final class Samples {
  public static final Names NAMES = new Names(List.of("zeta", "p", "alpha", "q", "r"));

  private static final List<String> TEXTS = List.of("zeta", "alpha", "made later", "", "é\u0001😀");
  private static final int[] NUMBERS = {0, 1, 2, -3, 70_000, Integer.MIN_VALUE, Integer.MAX_VALUE};

  private final Random content;
  private final Random form;

  /** Two samples of one content seed are equal, whatever their form seeds. */
  private Samples(long contentSeed, long formSeed) {
    content = new Random(contentSeed);
    form = new Random(formSeed);
  }

  /** Makes a value. Those of one type can be compared with each other. */
  public static Value of(int type, long contentSeed, long formSeed) {
    return new Samples(contentSeed, formSeed).value(type);
  }

  /** The digits of a type, in base 6, say what is nested in what. */
  private Value value(int type) {
    if (type < 6) {
      return scalar(type);
    }
    int inner = type / 6;
    return switch (type % 6) {
      case 0 -> set(values(inner));
      case 1 -> function(new Interval(1, content.nextInt(3)), inner);
      case 2 -> function(FiniteSet.of(values(1)), inner);
      case 3 -> function(FiniteSet.of(values(2)), inner);
      case 4 -> listedOrNot(new PowerSet(FiniteSet.of(value(inner), value(inner))));
      default -> {
        SetValue range = FiniteSet.of(value(inner), value(inner));
        yield listedOrNot(new FunctionSet(new Interval(1, content.nextInt(3)), range));
      }
    };
  }

  private Value scalar(int type) {
    return switch (type) {
      case 1 -> NAMES.string(TEXTS.get(content.nextInt(TEXTS.size())));
      case 2 -> NAMES.modelValue(List.of("p", "q", "r").get(content.nextInt(3)));
      case 3 -> BoolValue.of(content.nextBoolean());
      case 4 -> listedOrNot(new Interval(content.nextInt(3), content.nextInt(3)));
      default -> IntValue.of(NUMBERS[content.nextInt(NUMBERS.length)]);
    };
  }

  private Value[] values(int type) {
    Value[] values = new Value[content.nextInt(4)];
    Arrays.setAll(values, i -> value(type));
    return values;
  }

  private Value set(Value[] elements) {
    Collections.shuffle(Arrays.asList(elements), form);
    SetValue grown = FiniteSet.EMPTY;
    for (Value element : elements) {
      grown.high();
      grown = Sets.cup(grown, FiniteSet.of(element));
    }
    return switch (form.nextInt(3)) {
      case 0 -> grown;
      case 1 -> new FilteredSet(grown, element -> true, true);
      default -> FiniteSet.of(elements);
    };
  }

  private Value function(SetValue domain, int type) {
    Value[] values = new Value[domain.size()];
    Arrays.setAll(values, i -> value(type));
    FunctionValue listed =
        FunctionValue.of(form.nextBoolean() ? domain : domain.explicit(), values);
    return form.nextBoolean()
        ? listed
        : new LazyFunction(domain, (self, key) -> Functions.apply(listed, key));
  }

  private Value listedOrNot(SetValue set) {
    return form.nextBoolean() ? set : set.explicit();
  }
}
