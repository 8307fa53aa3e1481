package fathom.tla.oracle;

import fathom.model.input.Sources;
import fathom.tla.oracle.NamesInScope.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes a spec of a few short formulas that may be ill-typed. Most are evaluated only behind the
 * variable {@code gate}, and for a value that nothing reads. So a reduction that overlooks one of
 * their failures drops the gate, and one that overlooks an operand drops a part of that.
 */
public final class RandomUnguardedSpec {
  private static final Grammar GRAMMAR = Grammar.ALL.plus("unguarded.txt");
  private static final int MAX_VALUES = 150;
  private static final int MAX_ENUMERATED = 6;

  private final Dice dice;
  private final RandomExpressions expressions;
  private final List<Name> variables = new ArrayList<>();
  private final NamesInScope scope;

  private RandomUnguardedSpec(long seed) {
    dice = new Dice(seed);
    expressions = new RandomExpressions(dice, GRAMMAR);
    for (String name : List.of("one", "two")) {
      variables.add(new Name(name, dice.type(MAX_VALUES), NamesInScope.STATE));
    }
    scope = NamesInScope.EMPTY.withVariables(variables);
  }

  public static Sources of(long seed) {
    return new RandomUnguardedSpec(seed).write();
  }

  private Sources write() {
    List<String> steps = Stream.generate(this::step).limit(1 + dice.below(2)).toList();
    List<String> lines =
        List.of(
            "VARIABLES one, two, gate, out",
            "Init == %s /\\ %s /\\ gate \\in BOOLEAN /\\ out = 0"
                .formatted(start(variables.get(0)), start(variables.get(1))),
            "Next == UNCHANGED gate /\\ (%s)".formatted(String.join(" \\/ ", steps)),
            "Inv == " + (dice.percent(35) ? "Cardinality({out}) = 1" : "gate = gate"));
    String config =
        "CONSTANTS Ids = {bob, ann} Ann = ann Bob = bob Nil = Nil"
            + " INIT Init NEXT Next INVARIANT Inv CHECK_DEADLOCK FALSE";
    Map<String, String> modules =
        Map.of(
            RandomSpec.ROOT,
            RandomSpec.module(RandomSpec.ROOT, lines),
            "Common",
            Grammar.resource("Common.tla"));
    return new Sources(
        RandomSpec.ROOT, modules, RandomSpec.ROOT + ".cfg", config, List.of(), List.of());
  }

  private String start(Name variable) {
    Type type = variable.type();
    if (type.size() <= MAX_ENUMERATED && dice.percent(50)) {
      return variable.text() + " \\in " + type.carrier(false);
    }
    Stream<String> choices =
        Stream.generate(
            () -> variable.text() + " = " + expressions.of(type, NamesInScope.EMPTY, 0));
    return "(" + String.join(" \\/ ", choices.limit(3).toList()) + ")";
  }

  private String step() {
    int which = dice.below(2);
    Name written = variables.get(which);
    String update =
        "%s' = %s /\\ UNCHANGED %s"
            .formatted(
                written.text(), formula(written.type(), scope), variables.get(1 - which).text());
    return switch (dice.below(8)) {
      case 0 -> "(gate /\\ %s /\\ FALSE)".formatted(formula(Type.BOOL, scope));
      case 1 -> "(%s /\\ out' = 1 /\\ UNCHANGED <<one, two>>)".formatted(formula(Type.BOOL, scope));
      case 2 -> "(%s /\\ out' = 0)".formatted(update);
      case 3 -> "(%s /\\ %s)".formatted(update, output(scope.onStep()));
      default -> "(UNCHANGED <<one, two>> /\\ %s)".formatted(output(scope));
    };
  }

  private String output(NamesInScope names) {
    Type type = dice.percent(50) ? Type.BOOL : expressions.knownType(names);
    return "out' = (IF gate THEN %s ELSE 0)".formatted(formula(type, names));
  }

  private String formula(Type type, NamesInScope names) {
    return expressions.of(type, names, 1 + dice.below(2));
  }
}
