package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes a spec of two small counters, with fairness and a temporal property. Its graph is sparse,
 * so that the verdict often hangs on the fairness.
 */
public final class RandomMachine {
  private final Dice dice;
  private final List<String> actions = new ArrayList<>();

  private RandomMachine(long seed) {
    dice = new Dice(seed);
  }

  public static Sources of(long seed) {
    return new RandomMachine(seed).write();
  }

  private Sources write() {
    List<String> lines = new ArrayList<>(List.of("VARIABLES x, y", "vars == <<x, y>>"));
    for (int count = 2 + dice.below(3); count > 0; count--) {
      String name = dice.freshName("Act");
      lines.add(name + "(k) == " + (dice.percent(80) ? predicate() + " /\\ " : "") + change());
      actions.add(name + "(k)");
    }
    lines.add("Next == \\E k \\in 0..2 : " + String.join(" \\/ ", actions));
    lines.add("Init == x = 0 /\\ y \\in " + (dice.percent(70) ? "{0}" : "0..1"));
    var temporal = new RandomTemporal(dice, this::predicate, this::action, this::subscript);
    String fairness = (dice.percent(60) ? " /\\ WF_vars(Next)" : "") + temporal.fairness(count());
    lines.add("Spec == Init /\\ [][Next]_vars" + fairness);
    lines.add("Mapped == INSTANCE Part WITH z <- " + dice.among(List.of("x", "(x + y) % 3")));
    lines.add("Live == " + (dice.percent(12) ? "Mapped!Fair" : temporal.property()));
    lines.add("Within == x + y < 4 \\/ " + predicate().replace("k", "1"));
    lines.add("Forwards == x' >= x \\/ y' # y");
    String config =
        "SPECIFICATION Spec PROPERTY Live CHECK_DEADLOCK FALSE"
            + (dice.percent(12) ? " CONSTRAINT Within" : "")
            + (dice.percent(8) ? " ACTION_CONSTRAINT Forwards" : "");
    Map<String, String> modules =
        Map.of(
            RandomSpec.ROOT,
            RandomSpec.module(RandomSpec.ROOT, lines),
            "Part",
            RandomSpec.module("Part", List.of("VARIABLE z", "Fair == " + abstractFairness())),
            "Common",
            "---- MODULE Common ----\nEXTENDS Integers\n====\n");
    return new Sources(
        RandomSpec.ROOT, modules, RandomSpec.ROOT + ".cfg", config, List.of(), List.of());
  }

  private int count() {
    return dice.below(4);
  }

  private String abstractFairness() {
    return "%s_z(z %s %s /\\ z' %s)"
        .formatted(
            dice.among(List.of("WF", "SF")),
            dice.among(List.of("=", "#", "<")),
            dice.below(3),
            dice.among(List.of("= (z + 1) % 3", "\\in 0..3", "= 0")));
  }

  private String predicate() {
    String test =
        "%s %s %s"
            .formatted(
                dice.among(List.of("x", "y")),
                dice.among(List.of("=", "=", "#", "<", ">")),
                dice.among(List.of("0", "1", "2", "k", "(x + y) % 3")));
    return dice.percent(25)
        ? "(%s %s %s)".formatted(test, dice.among(List.of("/\\", "\\/")), predicate())
        : test;
  }

  private String change() {
    return switch (dice.below(5)) {
      case 0, 1 -> "x' " + value("x", 4) + " /\\ UNCHANGED y";
      case 2, 3 -> "y' " + value("y", 3) + " /\\ UNCHANGED x";
      default -> "x' " + value("x", 4) + " /\\ y' " + value("y", 3);
    };
  }

  private String value(String variable, int size) {
    String next = "(" + variable + " + 1) % " + size;
    return dice.among(List.of("= " + next, "= " + next, "= k", "= 0", "\\in {k, " + next + "}"));
  }

  /** Some actions are no part of the next-state relation, and some allow steps that it does not. */
  private String action() {
    return switch (dice.below(10)) {
      case 0 -> "Next";
      case 1 -> dice.among(actions) + " \\/ " + dice.among(actions);
      case 2 -> predicate() + " /\\ " + dice.among(actions);
      case 3 -> change();
      default -> dice.among(actions);
    };
  }

  private String subscript() {
    return dice.percent(75) ? "vars" : dice.among(List.of("x", "y", "<<x + y>>"));
  }
}
