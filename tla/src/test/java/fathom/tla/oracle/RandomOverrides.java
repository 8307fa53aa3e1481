package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a spec whose config replaces definitions of a base module. The root extends that module,
 * and also uses it through named, unnamed, nested, local and parameterised instances.
 */
public final class RandomOverrides {
  private static final List<String> CONSTANTS = List.of("N", "K");
  private static final List<String> STATE = List.of("x", "x", "y", "N", "K");

  private final Dice dice;
  private final Map<String, String> modules = new HashMap<>();
  private final List<String> root = new ArrayList<>(List.of("VARIABLES u, v"));
  private final List<String> config = new ArrayList<>();

  private RandomOverrides(long seed) {
    dice = new Dice(seed);
  }

  public static Sources of(long seed) {
    return new RandomOverrides(seed).write();
  }

  private Sources write() {
    writeModules();
    root.add("vars == <<x, y, u, v>>");
    // Unless Base is instantiated itself, TLC gives its constant definitions the root's values.
    root.add("Unused == INSTANCE Base");
    root.add("Main == INSTANCE Rules WITH x <- u, y <- v, N <- " + number(CONSTANTS));
    root.add("Swapped(k) == INSTANCE Rules WITH x <- y, y <- x, K <- k");
    root.add("Mapped == INSTANCE Rules WITH " + mapping(List.of("x", "y", "u", "v")));
    root.add("Deep == INSTANCE Outer WITH x <- v, y <- u, K <- " + number(CONSTANTS));
    root.add("INSTANCE Lone WITH w <- " + number(List.of("x", "u", "v")));
    config.add("CONSTANTS N = " + dice.below(3));
    root.add("NewK == " + number(List.of("N")));
    config.add(dice.percent(50) ? "K <- NewK" : "K = " + dice.below(3));
    replace("Bound", "", number(CONSTANTS), "" + dice.below(3));
    replace("Level", "", number(STATE), "" + dice.below(3));
    replace("Ready", "", test(List.of("x", "y", "Bound", "Level")), "TRUE");
    replace("Shift", "(a)", number(List.of("a", "a", "x", "y", "N", "Bound")), "");
    replace("Move", "", move(), "");
    root.add("Init == x = 0 /\\ y \\in 0..1 /\\ u = %s /\\ v = 0".formatted(number(CONSTANTS)));
    root.add("First == Main!Step /\\ UNCHANGED <<x, y>>");
    root.add("Second == \\E k \\in 0..1 : Swapped(k)!Step /\\ UNCHANGED <<u, v>>");
    root.add("Third == %s /\\ Deep!InnerStep /\\ UNCHANGED <<x, y>>".formatted(predicate()));
    root.add("Own == %s /\\ Move /\\ UNCHANGED <<u, v>>".formatted(predicate()));
    root.add("Next == First \\/ Second \\/ Third \\/ Own");
    root.add("Spec == Init /\\ [][Next]_vars /\\ WF_vars(First) /\\ WF_vars(Second)");
    config.add("SPECIFICATION Spec CHECK_DEADLOCK FALSE");
    addRule();
    module(RandomSpec.ROOT, "Base", root);
    String name = RandomSpec.ROOT;
    return new Sources(
        name, modules, name + ".cfg", String.join("\n", config), List.of(), List.of());
  }

  private void writeModules() {
    module(
        "Base",
        "Integers",
        List.of(
            "CONSTANTS N, K",
            "VARIABLES x, y",
            "Bound == " + number(CONSTANTS),
            "Level == " + number(STATE),
            "Ready == " + test(STATE),
            "Shift(a) == " + number(List.of("a", "x", "K")),
            "Move == " + move()));
    List<String> all = List.of("x", "y", "Bound", "Level", "Shift(y)", "Twice(Shift)");
    module(
        "Rules",
        "Base",
        List.of(
            "Twice(Op(_)) == Op(Op(1))",
            "Holds == Ready => " + test(all),
            "Step == (Ready /\\ Move) \\/ (%s /\\ y' = %s /\\ x' = x)"
                .formatted(test(all), number(all)),
            "Can == ENABLED (Ready /\\ Move /\\ x' # x)",
            "With(A) == ENABLED (Move /\\ A)",
            "Safe == [][Step \\/ Level' >= Level]_<<x, y>>",
            "Live == " + dice.among(List.of("[]<>Ready", "Ready ~> Holds", "WF_<<x, y>>(Move)"))));
    module(
        "Outer",
        "Base",
        List.of(
            "Inner == INSTANCE Rules WITH x <- y, y <- x, N <- " + number(CONSTANTS),
            "LOCAL Private == INSTANCE Rules WITH " + mapping(List.of("x", "y")),
            "InnerStep == Inner!Step",
            "Holds == Private!Holds"));
    module(
        "Lone",
        "Integers",
        List.of(
            "VARIABLE w",
            "LOCAL INSTANCE Rules WITH x <- w, y <- 2 - w, N <- 1, K <- " + dice.below(3),
            "LoneHolds == Holds"));
  }

  /** Leaves a definition, or replaces it in one of the ways that a config can. */
  private void replace(String name, String parameters, String body, String value) {
    root.add("New" + name + parameters + " == " + body);
    int way = dice.below(10);
    if (way < 7) {
      config.add(name + (way < 4 ? " <- New" : " <-[Base] New") + name);
    } else if (way == 7 && !value.isEmpty()) {
      config.add(name + " = " + value);
    }
  }

  private void addRule() {
    switch (dice.below(6)) {
      case 0 -> rule("INVARIANT", predicate() + " \\/ " + predicate());
      case 1 -> rule("PROPERTY", dice.among(List.of("Main!Safe", "Mapped!Safe")));
      case 2 -> rule("PROPERTY", dice.among(List.of("Main!Live", "Mapped!Live")));
      case 3 -> rule("CONSTRAINT", "Init \\/ " + predicate());
      default -> rule("INVARIANT", "{x, y, u, v} \\subseteq 0..2");
    }
  }

  private void rule(String keyword, String formula) {
    root.add("Rule == " + formula);
    config.add(keyword + " Rule");
  }

  private String predicate() {
    String name =
        dice.among(
            List.of(
                "Main!Holds",
                "Main!Can",
                "Mapped!Holds",
                "Mapped!Can",
                "Swapped(1)!Holds",
                "Deep!Holds",
                "Deep!Inner!Can",
                "LoneHolds",
                "Main!With(u' = 2)",
                "Ready"));
    // As a test, so that TLC does not count the ways in which it holds.
    return "(%s = %s)".formatted(name, dice.percent(70) ? "TRUE" : "FALSE");
  }

  private String mapping(List<String> variables) {
    return "x <- %s, y <- %s, N <- %s"
        .formatted(number(variables), dice.among(variables), number(CONSTANTS));
  }

  private String move() {
    return "x' = %s /\\ y' = %s"
        .formatted(number(List.of("x", "x", "Bound", "Shift(x)")), number(STATE));
  }

  private String test(List<String> names) {
    return "(%s %s %s)"
        .formatted(number(names), dice.among(List.of("<=", "#", ">=", "=")), dice.among(names));
  }

  /** Returns an expression whose value is 0, 1 or 2. */
  private String number(List<String> names) {
    String second = dice.percent(50) ? dice.among(names) : "" + (1 + dice.below(2));
    return "((%s + %s) %% 3)".formatted(dice.among(names), second);
  }

  private void module(String name, String extended, List<String> lines) {
    modules.put(
        name,
        "---- MODULE %s ----\nEXTENDS %s\n%s\n====\n"
            .formatted(name, extended, String.join("\n", lines)));
  }
}
