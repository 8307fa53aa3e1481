package fathom.tla.oracle;

import fathom.model.input.Sources;
import fathom.tla.oracle.NamesInScope.Name;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes a small spec and its config from a seed. */
public final class RandomSpec {
  static final String ROOT = "Random";

  private static final int MAX_STATES = 1000;
  private static final int MAX_STIRRED = 9;
  private static final String CONSTANTS =
      "CONSTANTS Ids = {bob, ann} Ann = ann Bob = bob Nil = Nil";

  private final Dice dice;
  private final boolean isTemporal;
  private final boolean isSymmetric;
  private final RandomExpressions expressions;
  private final RandomActions actions;
  private final List<Name> variables = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();
  private final List<String> config = new ArrayList<>(List.of(CONSTANTS));
  private final Map<String, String> modules = new HashMap<>();
  private final List<String> steps = new ArrayList<>();
  private NamesInScope scope = NamesInScope.EMPTY;

  private RandomSpec(long seed, boolean isTemporal) {
    this.isTemporal = isTemporal;
    dice = new Dice(seed);
    isSymmetric = !isTemporal && dice.percent(12);
    Grammar grammar = isSymmetric ? Grammar.ALL.without("~") : Grammar.ALL;
    expressions =
        new RandomExpressions(
            dice, isSymmetric || isTemporal || dice.percent(80) ? grammar.without("!") : grammar);
    actions = expressions.actions;
  }

  public static Sources of(long seed) {
    return new RandomSpec(seed, false).write();
  }

  /**
   * Writes a spec whose one rule is a temporal property. Two in three are a {@link RandomMachine}.
   */
  public static Sources temporal(long seed) {
    return seed % 3 == 0 ? new RandomSpec(seed, true).write() : RandomMachine.of(seed);
  }

  private Sources write() {
    declare();
    if (!isSymmetric && dice.percent(40)) {
      instantiate();
    }
    scope = define(scope, lines);
    for (int count = 2 + dice.below(2); count > 0; count--) {
      addAction();
    }
    boolean checksDeadlock = dice.percent(20);
    variables.stream()
        .filter(variable -> dice.percent(checksDeadlock ? 10 : 70))
        .forEach(this::addStir);
    int nextLine = lines.size();
    if (isTemporal) {
      addLiveness();
    } else {
      lines.add("Spec == Init /\\ [][Next]_vars" + (dice.percent(30) ? " /\\ WF_vars(Next)" : ""));
      config.add(dice.percent(50) ? "SPECIFICATION Spec" : "INIT Init NEXT Next");
      config.add("CHECK_DEADLOCK " + (checksDeadlock ? "TRUE" : "FALSE"));
      addRules();
    }
    lines.add(nextLine, "Next == " + next());
    modules.put(ROOT, module(ROOT, lines));
    modules.put("Common", Grammar.resource("Common.tla"));
    return new Sources(
        ROOT, modules, ROOT + ".cfg", String.join("\n", config), List.of(), List.of());
  }

  /** The disjunction may stand between a guard and a test of the step. */
  private String next() {
    String any = String.join(" \\/ ", steps);
    String guard = dice.percent(30) ? likely(scope) + " /\\ " : "";
    String tail = dice.percent(20) ? " /\\ " + likely(scope.onStep()) : "";
    return guard + "(" + any + ")" + tail;
  }

  /** A symmetric spec cannot name a model value, so its first variable holds one. */
  private void declare() {
    double room = MAX_STATES;
    for (int count = 2 + dice.below(3); count > 0 && room >= 2; count--) {
      Type type = isSymmetric && variables.isEmpty() ? Type.ID : dice.type(Math.min(room, 100));
      variables.add(new Name(dice.freshName("x"), type, NamesInScope.STATE));
      room /= type.size();
    }
    lines.add("VARIABLES " + texts(variables));
    lines.add("vars == " + RandomActions.tuple(variables));
    if (isSymmetric) {
      Name first = variables.get(0);
      String rest = actions.initial(variables.subList(1, variables.size()), scope.with(first));
      lines.add("Init == " + first.text() + " \\in Ids /\\ " + rest);
      section("SYMMETRY", "Permutations(Ids)");
    } else {
      scope = define(scope, lines);
      lines.add("Init == " + actions.initial(variables, scope));
    }
    scope = scope.withVariables(variables);
  }

  private NamesInScope define(NamesInScope outer, List<String> into) {
    NamesInScope inner = outer;
    for (int count = dice.below(4); count > 0; count--) {
      var definition = expressions.define(expressions.knownType(inner), inner, 2);
      into.add(definition.text());
      // The variables stay last, where they are the likeliest names to be used.
      inner = inner.with(definition.name()).with(inner.variables());
    }
    return inner;
  }

  /** Adds a module whose variables stand for some of the root's, and then for expressions. */
  private void instantiate() {
    int shared = 1 + dice.below(variables.size() - 1);
    List<Name> inner = new ArrayList<>();
    List<String> same = new ArrayList<>();
    List<String> mapped = new ArrayList<>();
    for (Name variable : variables.subList(0, shared)) {
      Name own = variable.as(dice.freshName("y"), NamesInScope.STATE);
      inner.add(own);
      same.add(own.text() + " <- " + variable.text());
      mapped.add(own.text() + " <- " + expressions.of(own.type(), scope, 1));
    }
    Name constant = new Name("Given", dice.among(Type.SCALARS), NamesInScope.CONSTANT);
    List<String> part = new ArrayList<>(List.of("CONSTANT Given", "VARIABLES " + texts(inner)));
    actions.isInstantiated = true;
    NamesInScope own = define(NamesInScope.EMPTY.with(constant).withVariables(inner), part);
    part.add("Step == " + actions.of(inner, own, 2));
    part.add("Ready == " + actions.enabled(own, 1));
    part.add(
        "Safe == [][Step \\/ " + actions.guard(own.onStep()) + "]_" + RandomActions.tuple(inner));
    modules.put("Part", module("Part", part));
    actions.isInstantiated = false;

    lines.add("Same(given) == INSTANCE Part WITH Given <- given, " + String.join(", ", same));
    String value = "Chosen";
    lines.add(
        value + " == " + expressions.of(constant.type(), scope.upTo(NamesInScope.CONSTANT), 1));
    lines.add("Mapped == INSTANCE Part WITH Given <- " + value + ", " + String.join(", ", mapped));
    for (Name name : own.with(new Name("Ready", Type.BOOL, NamesInScope.STATE)).names()) {
      if (name != constant && !inner.contains(name)) {
        String instance = dice.percent(50) ? "Mapped!" : "Same(" + value + ")!";
        scope = scope.with(name.as(instance + name.text(), NamesInScope.STATE));
      }
    }
    List<Name> rest = variables.subList(shared, variables.size());
    String others = actions.of(rest, scope.withPrimes(variables.subList(0, shared)), 1);
    steps.add(
        "(\\E given \\in %s : Same(given)!Step /\\ %s)"
            .formatted(constant.type().carrier(false), others));
    if (!isTemporal && dice.percent(25)) {
      section("PROPERTY", "Mapped!Safe");
    }
  }

  private void addAction() {
    String name = dice.freshName("Act");
    Name parameter = new Name(dice.freshName("p"), dice.among(Type.SCALARS), NamesInScope.CONSTANT);
    List<Name> shuffled = new ArrayList<>(variables);
    Collections.rotate(shuffled, dice.below(shuffled.size()));
    int changed = 1 + dice.below(shuffled.size());
    String action = actions.of(shuffled.subList(0, changed), scope.with(parameter), 2);
    String kept = RandomActions.tuple(shuffled.subList(changed, shuffled.size()));
    lines.add("%s(%s) == %s /\\ UNCHANGED %s".formatted(name, parameter.text(), action, kept));
    steps.add(
        dice.percent(70)
            ? "(\\E self \\in %s : %s(self))".formatted(parameter.type().carrier(false), name)
            : "%s(%s)".formatted(name, expressions.of(parameter.type(), scope, 1)));
  }

  /** Random actions soon run in circles, so this one takes them to more states. */
  private void addStir(Name variable) {
    Type type = variable.type();
    String values =
        type.size() <= MAX_STIRRED
            ? type.carrier(false)
            : "{%s, %s}".formatted(expressions.of(type, scope, 1), expressions.of(type, scope, 1));
    List<Name> others = variables.stream().filter(other -> other != variable).toList();
    steps.add(
        "(%s /\\ %s' \\in %s /\\ UNCHANGED %s)"
            .formatted(actions.guard(scope), variable.text(), values, RandomActions.tuple(others)));
  }

  private void addLiveness() {
    List<String> names = new ArrayList<>(List.of("Next"));
    for (String step : steps) {
      names.add(dice.freshName("Step"));
      lines.add(names.get(names.size() - 1) + " == " + step);
    }
    NamesInScope plain = NamesInScope.EMPTY.with(variables);
    var temporal =
        new RandomTemporal(
            dice,
            () -> dice.percent(50) ? actions.guard(plain) : hasSomeValue(dice.among(variables)),
            () -> dice.among(names),
            () -> dice.percent(70) ? "vars" : dice.among(variables).text());
    lines.add("Spec == Init /\\ [][Next]_vars" + temporal.fairness(1 + dice.below(3)));
    config.add("SPECIFICATION Spec CHECK_DEADLOCK FALSE");
    section("PROPERTY", temporal.property());
    maybe(15, "CONSTRAINT", "Init \\/ " + likely(scope));
  }

  private String hasSomeValue(Name variable) {
    String value = expressions.of(variable.type(), NamesInScope.EMPTY, 1);
    return variable.text() + (dice.percent(50) ? " = " : " # ") + value;
  }

  /** Most rules are weak, so that most specs are explored to their end and give counts. */
  private void addRules() {
    boolean isLoose = dice.percent(50);
    section(
        "INVARIANT",
        variables.stream()
            .map(name -> name.text() + " \\in " + name.type().carrier(isLoose))
            .collect(Collectors.joining(" /\\ ")));
    maybe(20, "INVARIANT", "Init \\/ " + likely(scope));
    maybe(5, "INVARIANT", "ENABLED <<Next>>_vars");
    maybe(25, "CONSTRAINT", "Init \\/ " + likely(scope));
    maybe(20, "ACTION_CONSTRAINT", likely(scope.onStep()));
    maybe(15, "PROPERTY", "[][" + likely(scope.onStep()) + "]_vars");
    // TLC takes a formula for an action if any argument in it is one, even under an ENABLED.
    NamesInScope plain = NamesInScope.EMPTY.with(variables);
    maybe(5, "PROPERTY", likely(plain) + " /\\ [](" + likely(plain) + ")");
    maybe(10, "PROPERTY", "Init /\\ [][Next]_vars");
    maybe(8, "VIEW", "<<" + texts(variables) + ", " + expressions.of(Type.INT, scope, 1) + ">>");
  }

  private String likely(NamesInScope where) {
    return "(%s \\/ %s)".formatted(actions.guard(where), actions.guard(where));
  }

  private void maybe(int chance, String keyword, String formula) {
    if (dice.percent(chance)) {
      section(keyword, formula);
    }
  }

  private void section(String keyword, String formula) {
    String name = dice.freshName("Rule");
    lines.add(name + " == " + formula);
    config.add(keyword + " " + name);
  }

  private static String texts(List<Name> names) {
    return names.stream().map(Name::text).collect(Collectors.joining(", "));
  }

  static String module(String name, List<String> body) {
    return "---- MODULE %s ----\nEXTENDS Common\n%s\n====\n"
        .formatted(name, String.join("\n", body));
  }
}
