package fathom.tla.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Writes fairness and temporal properties, of the forms that TLC checks. */
final class RandomTemporal {
  private final Dice dice;
  private final Supplier<String> predicates;
  private final Supplier<String> actions;
  private final Supplier<String> subscripts;

  /** Makes a writer whose atoms may use {@code k}, a constant from 0 to 2. */
  RandomTemporal(
      Dice dice,
      Supplier<String> predicates,
      Supplier<String> actions,
      Supplier<String> subscripts) {
    this.dice = dice;
    this.predicates = predicates;
    this.actions = actions;
    this.subscripts = subscripts;
  }

  /** Returns conjuncts for a specification, each after its {@code /\}. */
  String fairness(int count) {
    List<String> conjuncts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      conjuncts.add(" /\\ " + closed(dice.percent(90) ? fair() : ofStates(1), true));
    }
    return String.join("", conjuncts);
  }

  String property() {
    return closed(formula(2), dice.percent(60));
  }

  /** TLC's tableau and normal form double with each element. */
  private String closed(String formula, boolean isUniversal) {
    int from = dice.below(3);
    int to = dice.percent(50) ? from : Math.min(2, from + 1);
    return "(%s k \\in %s..%s : %s)".formatted(isUniversal ? "\\A" : "\\E", from, to, formula);
  }

  /** TLC takes an action only in a limit that stands under no other temporal operator. */
  private String formula(int depth) {
    int less = depth - 1;
    return switch (dice.below(depth == 0 ? 7 : 12)) {
      case 0 -> fair();
      case 1 ->
          (dice.percent(50) ? "[]<><<%s>>_%s" : "<>[][%s]_%s")
              .formatted(actions.get(), subscripts.get());
      case 7 -> "(%s /\\ %s)".formatted(formula(less), formula(less));
      case 8 -> "(%s \\/ %s)".formatted(formula(less), formula(less));
      case 9 -> "(%s => %s)".formatted(dice.percent(50) ? formula(less) : state(), formula(less));
      case 10 -> "(IF %s THEN %s ELSE %s)".formatted(state(), formula(0), formula(0));
      case 11 -> "(~%s)".formatted(formula(less));
      default -> ofStates(depth == 2 ? 2 : 1);
    };
  }

  private String ofStates(int depth) {
    return switch (dice.below(6)) {
      case 0 -> "(<>%s)".formatted(operand(depth));
      case 1 -> "([]<>%s)".formatted(operand(depth));
      case 2 -> "(<>[]%s)".formatted(operand(depth));
      case 3 -> "([](%s => []%s) \\/ <>%s)".formatted(state(), state(), state());
      default -> "(%s ~> %s)".formatted(operand(depth), operand(depth));
    };
  }

  private String operand(int depth) {
    return switch (depth < 2 ? 0 : dice.below(7)) {
      case 1 -> "([]%s)".formatted(state());
      case 2 -> "(%s %s %s)".formatted(state(), dice.among(List.of("/\\", "\\/")), ofStates(1));
      case 3 -> ofStates(1);
      default -> state();
    };
  }

  private String state() {
    return dice.percent(10)
        ? "(ENABLED <<%s>>_%s)".formatted(actions.get(), subscripts.get())
        : "(" + predicates.get() + ")";
  }

  private String fair() {
    return (dice.percent(60) ? "WF_%s(%s)" : "SF_%s(%s)")
        .formatted(subscripts.get(), actions.get());
  }
}
