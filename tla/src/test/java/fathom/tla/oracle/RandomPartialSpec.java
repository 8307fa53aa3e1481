package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes a spec whose operators have no value in some states, behind guards that keep them from
 * being evaluated there. The guards stand in arguments, local definitions, functions, actions and
 * the initial predicate. A few stand where TLC branches past them, and both checkers must fail.
 */
public final class RandomPartialSpec {
  private static final String PREAMBLE =
      """
      ---- MODULE Random ----
      EXTENDS Integers, Sequences, FiniteSets, TLC
      VARIABLES n, q, out
      Same(a) == a
      First(a, b) == a
      Or(a, b) == a \\/ b
      At(f, k) == f[k]
      Via(f, k) == LET g == f IN At(g, k)
      Call(F(_), a) == F(a)
      When(g, A) == g /\\ A
      Decide(g, A, B) == (~g /\\ A) \\/ (g /\\ B)
      Confirm(g, A, B) == IF g THEN g /\\ A ELSE B
      Relay(g, A, B) == (g = FALSE /\\ A) \\/ When(g, B)
      AnyKey(f, A) == \\E k \\in DOMAIN f : f[k] /\\ A
      RECURSIVE Total(_, _)
      Total(f, k) == IF k = 0 THEN 0 ELSE f[k] + Total(f, k - 1)
      """;

  /** Each has a condition, and a number that has no value where the condition holds. */
  private static final List<List<String>> PARTIAL =
      List.of(
          List.of("n = 0", "(6 \\div n)"),
          List.of("n < 2", "(5 % (n - 1))"),
          List.of("q = <<>>", "Head(q)"),
          List.of("n \\notin DOMAIN q", "q[n]"),
          List.of("n > 1", "(CHOOSE c \\in 0..2 : c > n)"),
          List.of("n = 3", "(CASE n < 2 -> 1 [] n = 2 -> 0)"),
          List.of("Len(q) < 2", "Len(Tail(Tail(q)))"));

  private final Dice dice;
  private final List<String> definitions = new ArrayList<>();

  private RandomPartialSpec(long seed) {
    dice = new Dice(seed);
  }

  public static Sources of(long seed) {
    return new RandomPartialSpec(seed).write();
  }

  private Sources write() {
    String init = "n \\in 0..3 /\\ q \\in {<<>>, <<1>>, <<2, 0>>} /\\ " + action("out", 1);
    String next =
        "(%s /\\ n' = (n + out') %% 4 /\\ UNCHANGED q) \\/ (%s /\\ UNCHANGED <<n, q>>)"
            .formatted(action("out'", 2), action("out'", 1));
    String invariant = "%s \\/ %s > -9".formatted(truth(2), number(2));
    String text =
        "%s%s\nInit == %s\nNext == %s\nInv == %s\n====\n"
            .formatted(PREAMBLE, String.join("\n", definitions), init, next, invariant);
    String config = "INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";
    return new Sources(
        "Random", Map.of("Random", text), "Random.cfg", config, List.of(), List.of());
  }

  private String action(String target, int depth) {
    if (depth < 0) {
      return "(%s = %s %% 3)".formatted(target, number(1));
    }
    String a = action(target, depth - 1 - dice.below(2));
    String name = dice.freshName("d");
    return switch (dice.below(9)) {
      case 0, 1, 2 ->
          "%s(%s, %s, %s)"
              .formatted(
                  dice.among(List.of("Decide", "Confirm", "Relay")),
                  truth(1),
                  a,
                  action(target, -1));
      case 3 -> "AnyKey([%s \\in 1..2 |-> %s], %s)".formatted(name, truth(1), a);
      case 4 -> "(IF %s THEN %s ELSE %s = 0)".formatted(truth(1), a, target);
      case 5 -> "(%s /\\ %s)".formatted(a, guard(target));
      case 6 -> "(\\E %1$s \\in {%2$s} : %1$s >= 0 /\\ %3$s)".formatted(name, number(1), a);
      case 7 -> "(%s = 1 \\/ (%s /\\ %s))".formatted(target, guard(target), a);
      default -> "(LET %s == %s IN %s)".formatted(name, dice.among(PARTIAL).get(1), a);
    };
  }

  /** Writes a guard. Most keep TLC from branching on the disjuncts of the predicate inside. */
  private String guard(String target) {
    String name = dice.freshName("k");
    int roll = dice.below(10);
    if (roll == 0) {
      return truth(1);
    }
    return roll < 6 && !target.endsWith("'")
        ? "%s[1]".formatted(define("[%s \\in 1..2 |-> %s]".formatted(name, truth(1))))
        : dice.among(List.of("(%s = TRUE)", "(~~%s)")).formatted(truth(1));
  }

  private String truth(int depth) {
    List<String> partial = dice.among(PARTIAL);
    String test = partial.get(1) + dice.among(List.of(" > 0", " # 1", " < 3"));
    String name = dice.freshName("b");
    return switch (dice.below(depth > 0 ? 9 : 5)) {
      case 0, 1 -> "(%s \\/ %s)".formatted(partial.get(0), test);
      case 2 -> "Or(%s, %s)".formatted(partial.get(0), test);
      case 3 -> "(~(%s) => %s)".formatted(partial.get(0), test);
      case 4 -> "(LET %1$s == %2$s IN %3$s \\/ %1$s)".formatted(name, test, partial.get(0));
      case 5 -> "(%s \\/ %s)".formatted(truth(depth - 1), truth(depth - 1));
      case 6 -> "(\\E %1$s \\in 0..1 : (n + 1) \\div (1 - %1$s) > 0)".formatted(name);
      case 7 -> define(truth(depth - 1));
      default -> "(%s < 4)".formatted(number(depth - 1));
    };
  }

  private String number(int depth) {
    List<String> partial = dice.among(PARTIAL);
    String name = dice.freshName("v");
    return switch (dice.below(depth > 0 ? 12 : 4)) {
      case 0 -> "(IF %s THEN 1 ELSE %s)".formatted(partial.get(0), partial.get(1));
      case 1 -> "(CASE %s -> 2 [] OTHER -> %s)".formatted(partial.get(0), partial.get(1));
      case 2 -> "First(n, %s)".formatted(partial.get(1));
      case 3 -> "[<<n>> EXCEPT ![2] = %s][1]".formatted(partial.get(1));
      case 4 -> function(depth) + "[1]";
      case 5, 6 ->
          "%s(%s, 1)".formatted(dice.among(List.of("At", "Via", "Total")), function(depth));
      case 7 -> "(LET %1$s == %2$s IN %1$s[1] + At(%1$s, 1))".formatted(name, function(depth));
      case 8 -> "Call(LAMBDA %1$s : %1$s[1], %2$s)".formatted(name, function(depth));
      case 9 -> "At(<<%s, 0>>, 1)[1]".formatted(function(depth));
      case 10 -> "[%s \\in 1..2 |-> %s][2][1]".formatted(name, function(depth));
      default -> "(IF %s THEN 1 ELSE 0)".formatted(truth(depth - 1));
    };
  }

  /** Writes a function that has a value at 1, and in some states none at 2. */
  private String function(int depth) {
    String key = dice.freshName("k");
    return switch (dice.below(depth > 0 ? 8 : 2)) {
      case 0 -> "[%1$s \\in 1..2 |-> 4 \\div (2 - %1$s)]".formatted(key);
      case 1, 2 ->
          "[%1$s \\in 1..2 |-> IF %1$s = 1 THEN %2$s ELSE %3$s]"
              .formatted(key, number(depth - 1), dice.among(PARTIAL).get(1));
      case 3 -> "[%s EXCEPT ![1] = @ + 1]".formatted(function(depth - 1));
      case 4 -> "Same(%s)".formatted(function(depth - 1));
      case 5 -> "[row |-> %s].row".formatted(function(depth - 1));
      case 6 -> "(IF n = 1 THEN <<0>> ELSE %s)".formatted(function(depth - 1));
      default -> define(function(depth - 1));
    };
  }

  private String define(String body) {
    String name = dice.freshName("Def");
    definitions.add(name + " == " + body);
    return name;
  }
}
