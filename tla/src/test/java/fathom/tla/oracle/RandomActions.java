package fathom.tla.oracle;

import fathom.tla.oracle.NamesInScope.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Writes actions and initial predicates that give a value to each of some variables. */
final class RandomActions {
  private static final int DEPTH = 2;
  private static final int MAX_CHOICES = 9;

  private final Dice dice;
  private final RandomExpressions expressions;

  /** Whether the module that is being written is one to be instantiated. */
  boolean isInstantiated;

  RandomActions(Dice dice, RandomExpressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  String initial(List<Name> variables, NamesInScope scope) {
    List<String> conjuncts = new ArrayList<>();
    NamesInScope known = scope;
    for (Name variable : variables) {
      String name = variable.text();
      Type type = variable.type();
      conjuncts.add(
          switch (dice.below(6)) {
            case 0, 1 -> name + " \\in " + choices(type, known);
            case 2 -> "Become(%s, %s)".formatted(name, value(type, known));
            case 3 ->
                "(%1$s = %2$s \\/ (%3$s /\\ %1$s = %4$s))"
                    .formatted(name, value(type, known), guard(known), value(type, known));
            default -> name + " = " + value(type, known);
          });
      known = known.with(variable);
    }
    return String.join(" /\\ ", conjuncts);
  }

  String enabled(NamesInScope scope, int depth) {
    NamesInScope state = scope.upTo(NamesInScope.STATE);
    List<Name> all = scope.variables();
    List<Name> assigned = all.subList(dice.below(all.size()), all.size());
    // Seldom another ENABLED inside, which keeps the spec small.
    NamesInScope inner = new NamesInScope(state.names(), dice.percent(20) ? all : List.of(), false);
    String action = of(assigned, inner, Math.min(depth, 1) + 1);
    // In an instance, TLC fails on an action that gets to an ENABLED under a name.
    return switch (dice.below(5)) {
      case 2 -> {
        NamesInScope after = inner.withPrimes(assigned);
        var local = expressions.define(Type.BOOL, after, 1);
        yield isInstantiated && local.name().parameters().isEmpty()
            ? "(ENABLED %s)".formatted(action)
            : "(LET %s IN ENABLED (%s /\\ %s))"
                .formatted(local.text(), action, expressions.use(local.name(), after, 1));
      }
      case 0 -> "(ENABLED <<%s>>_%s)".formatted(action, tuple(assigned));
      case 1 -> (isInstantiated ? "(ENABLED %s)" : "Can(%s)").formatted(action);
      default -> "(ENABLED %s)".formatted(action);
    };
  }

  String of(List<Name> variables, NamesInScope scope, int depth) {
    if (variables.size() > 1 && (depth <= 0 || dice.percent(35))) {
      return inTwoParts(variables, scope, depth);
    }
    if (depth <= 0) {
      return assignment(variables.get(0), scope);
    }
    int less = depth - 1;
    return switch (dice.below(20)) {
      case 0, 1, 2 -> "(%s /\\ %s)".formatted(guard(scope), of(variables, scope, less));
      case 3 -> "When(%s, %s)".formatted(guard(scope), of(variables, scope, less));
      case 4, 5 ->
          "(%s /\\ %s)".formatted(of(variables, scope, less), guard(scope.withPrimes(variables)));
      case 6, 7 ->
          pair(dice.percent(80) ? "(%s \\/ %s)" : "Either(%s, %s)", variables, scope, less);
      case 8 -> "(IF " + guard(scope) + pair(" THEN %s ELSE %s)", variables, scope, less);
      case 9 -> "(CASE " + guard(scope) + pair(" -> %s [] OTHER -> %s)", variables, scope, less);
      case 10 -> pair("(%s /\\ %s)", variables, scope, less);
      case 11, 12, 13 -> quantified(variables, scope, less);
      case 14 ->
          (dice.percent(50) ? "[%s]_%s" : "<<%s>>_%s")
              .formatted(of(variables, scope, less), tuple(variables));
      case 15 -> withLet(variables, scope, less);
      case 16, 17 -> named(variables, scope, less);
      case 18 -> recursive(variables, scope, less);
      default ->
          dice.percent(50)
              ? "((%s => %s) /\\ %s)"
                  .formatted(guard(scope), of(variables, scope, less), of(variables, scope, 0))
              : (dice.percent(50) ? "UNCHANGED %s" : "Keep(%s)").formatted(tuple(variables));
    };
  }

  static String tuple(List<Name> variables) {
    return variables.stream().map(Name::text).collect(Collectors.joining(", ", "<<", ">>"));
  }

  String guard(NamesInScope scope) {
    return dice.percent(40)
        ? "(%s \\/ %s)".formatted(value(Type.BOOL, scope), value(Type.BOOL, scope))
        : value(Type.BOOL, scope);
  }

  private String value(Type type, NamesInScope scope) {
    return expressions.of(type, scope, 1 + dice.below(DEPTH));
  }

  private String choices(Type type, NamesInScope scope) {
    return type.size() <= MAX_CHOICES && dice.percent(40)
        ? type.carrier(false)
        : "({%s} \\cup {e : e \\in %s})"
            .formatted(value(type, scope), value(Type.of("Set", type), scope))
            .replace("{e : e ", "{%1$s : %1$s ".formatted(dice.freshName("e")));
  }

  private String pair(String form, List<Name> variables, NamesInScope scope, int depth) {
    return form.formatted(of(variables, scope, depth), of(variables, scope, depth));
  }

  private String inTwoParts(List<Name> variables, NamesInScope scope, int depth) {
    List<Name> rest = new ArrayList<>(variables);
    List<Name> first = List.of(rest.remove(dice.below(rest.size())));
    int less = depth - dice.below(2);
    return "(%s /\\ %s)"
        .formatted(of(first, scope, depth - 1), of(rest, scope.withPrimes(first), less));
  }

  private String assignment(Name variable, NamesInScope scope) {
    String name = variable.text();
    Type type = variable.type();
    // The variable comes last, where it is the likeliest name to be used.
    NamesInScope near = scope.with(variable);
    return switch (dice.below(12)) {
      case 0 -> "UNCHANGED " + name;
      case 1 -> "Assign(%s, %s)".formatted(name, value(type, near));
      case 2 -> "%s' \\in %s".formatted(name, choices(type, near));
      case 3 -> "%s' \\in %s".formatted(name, value(Type.of("Set", type), near));
      case 4, 5, 6 -> name + "' = " + update(variable, near);
      case 7 ->
          "%1$s' = (IF %2$s THEN %3$s ELSE %1$s)"
              .formatted(name, guard(scope), update(variable, near));
      default -> name + "' = " + value(type, near);
    };
  }

  /** Changes a part of the variable, if it has parts. */
  private String update(Name variable, NamesInScope scope) {
    StringBuilder path = new StringBuilder();
    Type type = variable.type();
    while (List.of("Fun", "Rec", "Seq").contains(type.name())
        && (path.isEmpty() || dice.percent(60))) {
      Type key = type.name().equals("Fun") ? type.part(0) : Type.INT;
      path.append(type.name().equals("Rec") ? ".snd" : "[" + expressions.of(key, scope, 1) + "]");
      type = type.part(type.parts().size() - 1);
    }
    Name old = new Name(dice.freshName("o"), type, NamesInScope.ACTION);
    return path.isEmpty()
        ? value(type, scope)
        : "[%s EXCEPT !%s = LET %s == @ IN %s]"
            .formatted(variable.text(), path, old.text(), value(type, scope.with(old)));
  }

  private String quantified(List<Name> variables, NamesInScope scope, int depth) {
    Name bound = new Name(dice.freshName("q"), expressions.knownType(scope), NamesInScope.CONSTANT);
    boolean isWhole = bound.type().size() <= MAX_CHOICES && dice.percent(50);
    String set = isWhole ? bound.type().carrier(false) : value(Type.of("Set", bound.type()), scope);
    String body = of(variables, scope.with(bound.as(bound.text(), scope.level())), depth);
    return switch (dice.below(8)) {
      case 0 -> "Some(%s, LAMBDA %s : %s)".formatted(set, bound.text(), body);
      case 1 ->
          "(\\A %s \\in {%s, %s} : %s)"
              .formatted(
                  bound.text(), value(bound.type(), scope), value(bound.type(), scope), body);
      default -> "(\\E %s \\in %s : %s)".formatted(bound.text(), set, body);
    };
  }

  /** The local name may speak of next values, which the action gives before it uses the name. */
  private String withLet(List<Name> variables, NamesInScope scope, int depth) {
    if (dice.percent(50)) {
      var local = expressions.define(expressions.knownType(scope), scope, DEPTH);
      return "(LET %s IN %s)"
          .formatted(local.text(), of(variables, scope.with(local.name()), depth));
    }
    NamesInScope after = scope.withPrimes(variables);
    var local = expressions.define(expressions.knownType(after), after, DEPTH);
    return "(LET %s IN %s /\\ %s)"
        .formatted(local.text(), of(variables, scope, depth), guard(after.with(local.name())));
  }

  private String named(List<Name> variables, NamesInScope scope, int depth) {
    Name parameter =
        new Name(dice.freshName("p"), expressions.knownType(scope), NamesInScope.ACTION);
    Name name = new Name(dice.freshName("Act"), Type.BOOL, NamesInScope.ACTION, List.of(parameter));
    return "(LET %s == %s IN %s \\/ %s)"
        .formatted(
            RandomExpressions.head(name),
            of(variables, scope.with(parameter), depth),
            expressions.use(name, scope, 1),
            expressions.use(name, scope, 1));
  }

  private String recursive(List<Name> variables, NamesInScope scope, int depth) {
    Name count = new Name(dice.freshName("n"), Type.INT, NamesInScope.ACTION);
    return "(LET RECURSIVE %1$s(_)  %1$s(%2$s) == %3$s \\/ (%2$s > 0 /\\ %1$s(%2$s - 1)) IN %1$s(%4$s))"
        .formatted(
            dice.freshName("Act"),
            count.text(),
            of(variables, scope.with(count), depth),
            value(Type.INT, scope));
  }
}
