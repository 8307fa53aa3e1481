package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.parse.config.ConfigFile;
import fathom.tla.parse.config.ConfigParser;
import fathom.tla.parse.config.ConfigToken;
import fathom.tla.parse.text.SourceText;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec.Named;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the expressions of {@code --const} and {@code --invariant}. Both may name the config's
 * model values. A constant that is written as in a config, such as <code>{a, b}</code>, may bring
 * new ones.
 */
final class CommandLineOverrides {
  /** The label of an expression that is to be evaluated by itself. */
  static final String EXPRESSION = "eval";

  private final ModuleGraph graph;
  private final Set<String> modelValues;
  private final Map<String, String> texts = new LinkedHashMap<>();

  CommandLineOverrides(ModuleGraph graph, ConfigFile config) {
    this.graph = graph;
    this.modelValues = new LinkedHashSet<>(config.modelValues());
  }

  /** Returns the text of each expression, by the label that stands for its file. */
  Map<String, String> texts() {
    return texts;
  }

  Map<Symbol, Expr> constants(List<String> options) {
    Map<Symbol, Expr> overrides = new LinkedHashMap<>();
    for (String option : options) {
      int equals = option.indexOf('=');
      if (equals <= 0) {
        throw new SpecException(
            Outcome.CONFIG_ERROR, "--const needs NAME=EXPR, but was given " + option + ".", null);
      }
      String name = option.substring(0, equals).strip();
      ConfigToken value = register("--const " + name, option.substring(equals + 1));
      Symbol target = Overrides.target(graph, null, name);
      if (target == null) {
        throw Overrides.unknown(graph, new ConfigToken(name, value.place()));
      }
      overrides.put(target, constant(target, value));
    }
    return overrides;
  }

  List<Named> invariants(List<String> options) {
    List<Named> invariants = new ArrayList<>();
    for (String option : options) {
      ConfigToken text = register("--invariant", option);
      Definition invariant = define(text.text().strip(), text);
      graph.checkInvariant(invariant, text);
      invariants.add(
          new Named(invariant.name(), new Expr.Apply(invariant, List.of(), text.place())));
    }
    return invariants;
  }

  /** Reads an expression that speaks of one state. */
  Named ofState(String option, String given) {
    ConfigToken text = register(option, given);
    Definition definition = define(text.text().strip(), text);
    if (graph.level(definition) > ModuleGraph.STATE_LEVEL) {
      throw text.fault(option + " needs an expression without primes or temporal operators.");
    }
    return new Named(definition.name(), new Expr.Apply(definition, List.of(), text.place()));
  }

  /** Reads an expression that is to be evaluated by itself. It has no name for errors to give. */
  Named expression(String given) {
    ConfigToken text = register(EXPRESSION, given);
    Definition definition = define("", text);
    if (graph.level(definition) > ModuleGraph.CONSTANT_LEVEL) {
      String message = "This depends on variables. 'fathom explore' evaluates it in a state.";
      throw new SpecException(Outcome.CONFIG_ERROR, message, null);
    }
    return new Named("", new Expr.Apply(definition, List.of(), text.place()));
  }

  /** Finds {@code Module!Operator}. As in TLC, the spec need not use that module. */
  Named postcondition(String given) {
    ConfigToken text = register("-postCondition", given);
    if (!given.matches("\\w+!\\w+")) {
      throw text.fault("-postCondition needs Module!Operator, but was given " + given + ".");
    }
    String[] names = given.split("!", 2);
    graph.load(names[0]);
    if (!(graph.find(names[0], names[1]) instanceof Definition found) || found.arity() > 0) {
      throw text.fault(
          "The module %s has no definition %s without arguments.".formatted(names[0], names[1]));
    }
    return new Named(names[1], new Expr.Apply(found, List.of(), text.place()));
  }

  @Nullable Named projection(@Nullable String given) {
    if (given == null) {
      return null;
    }
    return given.isEmpty()
        ? new Named("", ofState("--graph", "TRUE").expr())
        : ofState("--project", given);
  }

  private Expr constant(Symbol target, ConfigToken value) {
    String text = value.text().strip();
    if (target.arity() > 0) {
      if (graph.find(graph.root(), text) instanceof Definition other && other != target) {
        return Overrides.substitute(graph, target, other, value);
      }
      throw value.fault(
          target.name() + " takes arguments, so its value must be the name of another operator.");
    }
    if (text.equals(target.name())) {
      graph.addName(text);
      return new Expr.ModelValue(text, value.place());
    }
    modelValues.addAll(ConfigParser.modelValuesOf(text));
    Definition definition = define(target.name(), value);
    if (target instanceof Declared constant && graph.uses(definition, constant)) {
      throw value.fault(
          "The value of " + target.name() + " depends on " + target.name() + " itself.");
    }
    return Overrides.substitute(graph, target, definition, value);
  }

  private Definition define(String name, ConfigToken text) {
    return graph.define(new CommandLineExpr(text.place().file(), name, text.text(), modelValues));
  }

  private ConfigToken register(String option, String given) {
    String label = option;
    for (int count = 2; texts.containsKey(label); count++) {
      label = option + " #" + count;
    }
    String text = SourceText.clean(label, given, Outcome.CONFIG_ERROR);
    texts.put(label, text);
    List<String> lines = SourceText.lines(text);
    int endColumn = Math.max(1, lines.get(lines.size() - 1).length());
    ConfigToken word = new ConfigToken(text, new Place(label, 1, 1, lines.size(), endColumn));
    if (text.isBlank()) {
      throw word.fault(option + " needs an expression.");
    }
    return word;
  }
}
