package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.config.ConfigFile;
import fathom.tla.parse.config.ConfigToken;
import fathom.tla.parse.text.Spelling;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a config puts in place of constants and definitions.
 *
 * <p>As in TLC, a plain entry replaces just the symbol that its name has in the root module. An
 * entry with a {@code [module]} replaces a definition's body, and so also each copy of it that an
 * {@code INSTANCE} makes. {@code <-} wins over {@code =}, and a plain entry over a scoped one.
 */
final class Overrides {
  private static final Set<String> LANGUAGE_CONSTANTS =
      Set.of("TRUE", "FALSE", "BOOLEAN", "STRING");

  private final ModuleGraph graph;
  private final ConfigFile config;
  private final Map<Symbol, Expr> plain = new LinkedHashMap<>();
  private final Map<Symbol, Expr> scoped = new LinkedHashMap<>();

  /**
   * Checks the config's entries, to which those of the command line are preferred.
   *
   * @param needsAll whether a constant without a value is an error even if it is never evaluated
   */
  Overrides(ModuleGraph graph, ConfigFile config, Map<Symbol, Expr> fromOptions, boolean needsAll) {
    this.graph = graph;
    this.config = config;
    assign(null, plain);
    plain.putAll(fromOptions);
    replace(null, plain);
    plain.putAll(fromOptions);
    for (ConfigFile.Replacement entry : config.replacements()) {
      ConfigToken module = entry.module();
      if (module != null && !graph.modules().contains(module.text())) {
        String hint = Spelling.hint(Spelling.nearest(module.text(), graph.modules()));
        throw module.fault("The spec uses no module " + module.text() + "." + hint);
      }
    }
    for (String module : graph.modules()) {
      assign(module, scoped);
      replace(module, scoped);
    }
    for (Declared constant : graph.constants()) {
      if (!plain.containsKey(constant) && needsAll) {
        throw withoutValue(constant);
      }
      String reason = "The constant %1$s has no value. Give it one with --const %1$s=EXPR.";
      plain.computeIfAbsent(constant, it -> failing(it, reason.formatted(it.name())));
    }
  }

  private static Expr failing(Symbol constant, String reason) {
    Expr error = new Expr.Invalid(reason, constant.place());
    return constant.arity() == 0 ? error : ConstantOperators.dropLeading(constant, error);
  }

  /** Returns what stands in place of a symbol of the root module, if anything does. */
  @Nullable Expr of(Symbol symbol) {
    return plain.get(symbol);
  }

  /** Returns all the overrides. No more of the graph may be asked for afterwards. */
  Map<Symbol, Expr> complete() {
    graph.complete();
    Map<Symbol, Expr> all = new LinkedHashMap<>();
    for (Map.Entry<Symbol, Expr> entry : scoped.entrySet()) {
      Definition original = (Definition) entry.getKey();
      for (Definition copy : graph.copies(original)) {
        all.put(copy, ConstantOperators.forCopy(copy, original, entry.getValue()));
      }
    }
    all.putAll(plain);
    return Collections.unmodifiableMap(all);
  }

  /** Checks that an operator may take the place of a symbol, and returns it as an override. */
  static Expr substitute(ModuleGraph graph, Symbol target, Definition other, ConfigToken at) {
    if (other.arity() != target.arity()) {
      throw at.fault(
          "%s takes %s, but %s takes %s."
              .formatted(
                  target.name(),
                  arguments(target.arity()),
                  other.name(),
                  arguments(other.arity())));
    }
    if (target instanceof Declared
        && target.arity() == 0
        && graph.level(other) > ModuleGraph.CONSTANT_LEVEL) {
      throw at.fault(
          "The constant %s cannot be replaced by %s, which depends on variables."
              .formatted(target.name(), at.text()));
    }
    return new Expr.OperatorArgument(other, at.place());
  }

  /** Returns the constant or definition that a name stands for, which is never a variable. */
  static @Nullable Symbol target(ModuleGraph graph, @Nullable String module, String name) {
    Symbol symbol = graph.find(module == null ? graph.root() : module, name);
    if (symbol instanceof Declared declared
        && (module != null || declared.kind() != Symbol.Kind.CONSTANT)) {
      return null;
    }
    return symbol;
  }

  static SpecException unknown(ModuleGraph graph, ConfigToken name) {
    String hint = Spelling.hint(Spelling.nearest(name.text(), graph.namesInScope()));
    return name.fault("The spec has no constant or definition " + name.text() + "." + hint);
  }

  static String arguments(int count) {
    return count == 0 ? "no arguments" : count == 1 ? "1 argument" : count + " arguments";
  }

  private void assign(@Nullable String module, Map<Symbol, Expr> into) {
    Map<Symbol, List<ConfigFile.Assignment>> rows = new LinkedHashMap<>();
    for (ConfigFile.Assignment entry : config.assignments()) {
      // TLC passes over a name that the spec lacks, and configs rely on it to list model values.
      Symbol target =
          isIn(entry.module(), module) ? target(graph, module, entry.name().text()) : null;
      if (target == null) {
        continue;
      }
      if (entry.arguments().isEmpty()) {
        rows.remove(target);
        into.put(
            target,
            target.arity() == 0
                ? entry.value()
                : ConstantOperators.dropLeading(target, entry.value()));
      } else if (entry.arguments().size() == target.arity()) {
        rows.computeIfAbsent(target, unused -> new ArrayList<>()).add(entry);
      } else {
        throw entry
            .name()
            .fault(
                "%s takes %s, but is given %s here."
                    .formatted(target.name(), arguments(target.arity()), entry.arguments().size()));
      }
    }
    for (Map.Entry<Symbol, List<ConfigFile.Assignment>> table : rows.entrySet()) {
      into.put(table.getKey(), ConstantOperators.table(table.getKey(), table.getValue()));
    }
  }

  private void replace(@Nullable String module, Map<Symbol, Expr> into) {
    Map<String, ConfigFile.Replacement> entries = new LinkedHashMap<>();
    for (ConfigFile.Replacement entry : config.replacements()) {
      if (isIn(entry.module(), module)) {
        entries.put(entry.name().text(), entry);
      }
    }
    for (ConfigFile.Replacement entry : entries.values()) {
      ConfigToken name = entry.name();
      Symbol target = target(graph, module, name.text());
      if (target == null) {
        throw module == null
            ? unknown(graph, name)
            : name.fault("The module " + module + " has no definition " + name.text() + ".");
      }
      ConfigToken other = entry.other();
      if (entries.containsKey(other.text())) {
        throw other.fault(
            other.text() + " is itself replaced, so it cannot replace " + name.text() + ".");
      }
      into.put(target, replacement(target, other));
    }
  }

  private Expr replacement(Symbol target, ConfigToken name) {
    Expr value;
    if (LANGUAGE_CONSTANTS.contains(name.text())) {
      value = new Expr.Builtin(Operator.valueOf(name.text()), List.of(), name.place());
    } else {
      Symbol other = target(graph, null, name.text());
      if (other == null) {
        throw unknown(graph, name);
      }
      value = plain.get(other);
      if (value == null) {
        if (other instanceof Definition definition) {
          return substitute(graph, target, definition, name);
        }
        throw withoutValue((Declared) other);
      }
    }
    if (value instanceof Expr.OperatorArgument operator
        && operator.symbol() instanceof Definition definition) {
      return substitute(graph, target, definition, name);
    }
    return target.arity() == 0 ? value : ConstantOperators.dropLeading(target, value);
  }

  private SpecException withoutValue(Declared constant) {
    String message =
        "The constant " + constant.name() + " is given no value in " + config.file() + ".";
    for (ConfigFile.Assignment entry : config.assignments()) {
      String name = entry.name().text();
      if (graph.find(graph.root(), name) == null
          && Spelling.nearest(name, List.of(constant.name())) != null) {
        return entry.name().fault(message + " Is " + name + " meant to be it?");
      }
    }
    return new SpecException(Outcome.CONFIG_ERROR, message, constant.place());
  }

  private static boolean isIn(@Nullable ConfigToken scope, @Nullable String module) {
    return scope == null ? module == null : scope.text().equals(module);
  }
}
