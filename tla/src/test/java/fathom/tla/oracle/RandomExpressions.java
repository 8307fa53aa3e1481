package fathom.tla.oracle;

import fathom.tla.oracle.NamesInScope.Name;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes well-typed expressions, from the grammar and from the names in scope. */
final class RandomExpressions {
  private static final Pattern HOLE = Pattern.compile("`([^`]+)`|\\$(\\w)");
  private static final int MAX_OPEN_TYPE = 30;

  /** Below depth 0 only leaves are written, but down to here a leaf may compare two others. */
  private static final int LAST_COMPARISON = -3;

  private final Dice dice;
  private final Grammar grammar;
  final RandomActions actions;

  /** A definition's text, and its name. */
  record Definition(Name name, String text) {}

  RandomExpressions(Dice dice, Grammar grammar) {
    this.dice = dice;
    this.grammar = grammar;
    actions = new RandomActions(dice, this);
  }

  String of(Type type, NamesInScope scope, int depth) {
    List<Name> names = fitting(type, scope, depth > 0);
    List<Grammar.Rule> rules = grammar.rulesFor(type, depth <= 0);
    if (!names.isEmpty() && (rules.isEmpty() || dice.percent(depth <= 0 ? 85 : 25))) {
      return use(recent(names), scope, depth - 1);
    }
    if (depth <= 0
        && depth > LAST_COMPARISON
        && type.equals(Type.BOOL)
        && !scope.names().isEmpty()
        && dice.percent(70)) {
      Type compared = knownType(scope);
      return "(%s # %s)"
          .formatted(of(compared, scope, LAST_COMPARISON), of(compared, scope, LAST_COMPARISON));
    }
    int roll = depth <= 0 ? 100 : dice.below(100);
    if (roll < 7) {
      Definition local = define(dice.percent(70) ? type : knownType(scope), scope, depth - 1);
      return "(LET %s IN %s)".formatted(local.text, of(type, scope.with(local.name), depth - 1));
    }
    if (roll < 25 && scope.mayPrime()) {
      return "((%s)')".formatted(of(type, scope.upTo(NamesInScope.STATE), depth - 1));
    }
    if (roll >= 25 && roll < 31 && type.equals(Type.BOOL) && !scope.variables().isEmpty()) {
      return actions.enabled(scope, depth - 1);
    }
    return fill(dice.among(rules), type, scope, depth - 1);
  }

  /** Defines a value or an operator, which may take an operator itself. */
  Definition define(Type type, NamesInScope scope, int depth) {
    List<Name> parameters = new ArrayList<>();
    int level = dice.percent(50) ? NamesInScope.ACTION : NamesInScope.STATE;
    for (int count = dice.below(3); count > 0; count--) {
      List<Name> inner =
          dice.percent(15) ? List.of(new Name("_", knownType(scope), level)) : List.of();
      parameters.add(new Name(dice.freshName("p"), knownType(scope), level, inner));
    }
    Name name = new Name(dice.freshName("Op"), type, scope.level(), parameters);
    return new Definition(name, head(name) + " == " + of(type, scope.with(parameters), depth));
  }

  /** Writes a name with its parameters, as in {@code Op(p, F(_))}. */
  static String head(Name name) {
    return apply(name, name.parameters().stream().map(RandomExpressions::head).toList());
  }

  String use(Name name, NamesInScope scope, int depth) {
    List<String> arguments = new ArrayList<>();
    for (Name parameter : name.parameters()) {
      NamesInScope allowed = scope.upTo(parameter.level());
      if (parameter.parameters().isEmpty()) {
        arguments.add(of(parameter.type(), allowed, depth));
      } else {
        Name inner = parameter.parameters().get(0).as(dice.freshName("b"), NamesInScope.ACTION);
        String body = of(parameter.type(), allowed.with(inner), depth);
        arguments.add("LAMBDA " + inner.text() + " : " + body);
      }
    }
    return apply(name, arguments);
  }

  private static String apply(Name name, List<String> arguments) {
    return arguments.isEmpty()
        ? name.text()
        : arguments.stream().collect(Collectors.joining(", ", name.text() + "(", ")"));
  }

  /** Prefers the types of the names in scope, so that expressions depend on the state. */
  Type knownType(NamesInScope scope) {
    if (scope.names().isEmpty() || dice.percent(15)) {
      return dice.type(MAX_OPEN_TYPE);
    }
    Type type = recent(scope.names()).type();
    while (!type.parts().isEmpty() && (type.size() > 3 * MAX_OPEN_TYPE || dice.percent(35))) {
      type = dice.among(type.parts());
    }
    return type;
  }

  private Name recent(List<Name> names) {
    return names.get(Math.max(dice.below(names.size()), dice.below(names.size())));
  }

  /** Returns the names of a type, and the parts of other names that have it. */
  private List<Name> fitting(Type type, NamesInScope scope, boolean mayApply) {
    List<Name> found = new ArrayList<>();
    for (Name name : scope.names()) {
      if (name.parameters().isEmpty()) {
        addParts(name, type, scope, found);
      } else if (mayApply && name.type().equals(type)) {
        found.add(name);
      }
    }
    return found;
  }

  private void addParts(Name name, Type wanted, NamesInScope scope, List<Name> found) {
    Type type = name.type();
    if (type.equals(wanted)) {
      found.add(name);
    } else if (type.name().equals("Rec") || type.name().equals("Pair")) {
      List<String> paths =
          type.name().equals("Rec") ? List.of(".fst", ".snd") : List.of("[1]", "[2]");
      for (int i = 0; i < 2; i++) {
        addParts(
            new Name(name.text() + paths.get(i), type.part(i), name.level()), wanted, scope, found);
      }
    } else if (type.name().equals("Fun") && type.part(1).equals(wanted)) {
      List<Name> keys =
          scope.names().stream()
              .filter(key -> key.parameters().isEmpty() && key.type().equals(type.part(0)))
              .toList();
      NamesInScope plain = NamesInScope.EMPTY.with(keys);
      String text = name.text() + "[" + of(type.part(0), plain, LAST_COMPARISON) + "]";
      found.add(new Name(text, wanted, scope.level()));
    }
  }

  private String fill(Grammar.Rule rule, Type type, NamesInScope scope, int depth) {
    Map<String, Type> types = new HashMap<>();
    rule.pattern().matches(type, types);
    String suffix = dice.freshName("v");
    return HOLE.matcher(rule.text())
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    hole.group(2) != null
                        ? hole.group(2) + suffix
                        : hole(hole.group(1).split(" ", -1), suffix, types, scope, depth)));
  }

  private String hole(
      String[] words, String suffix, Map<String, Type> types, NamesInScope scope, int depth) {
    if (words[0].equals("all") || words[0].equals("any")) {
      return resolve(Type.parse(words[1]), types, scope).carrier(words[0].equals("any"));
    }
    NamesInScope inner = scope;
    for (int i = 1; i < words.length; i++) {
      Type type = resolve(Type.parse(words[i].substring(2)), types, scope);
      inner = inner.with(new Name(words[i].charAt(0) + suffix, type, scope.level()));
    }
    return of(resolve(Type.parse(words[0]), types, scope), inner, depth - dice.below(2));
  }

  private Type resolve(Type pattern, Map<String, Type> types, NamesInScope scope) {
    if (pattern.isVariable()) {
      return types.computeIfAbsent(
          pattern.name(), name -> name.equals("D") ? dice.among(Type.SCALARS) : knownType(scope));
    }
    return new Type(
        pattern.name(), pattern.parts().stream().map(part -> resolve(part, types, scope)).toList());
  }
}
