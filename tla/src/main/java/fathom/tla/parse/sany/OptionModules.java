package fathom.tla.parse.sany;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.parse.CommandLineExpr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.st.TreeNode;
import util.UniqueString;

/**
 * Resolves each expression of the command line in a small module of its own. That happens after the
 * spec is resolved, so the spec's names keep their order.
 */
final class OptionModules {
  /** Their operators may be used even if the spec does not extend them. */
  private static final List<String> STANDARD =
      List.of("Integers", "Sequences", "FiniteSets", "TLC");

  private static final String DEFINITION = "Fathom_Option";

  /**
   * The number of the first of the three lines before the expression, which so starts on line 1.
   */
  private static final int FIRST_LINE = -2;

  private final SanyModules modules;
  private final ModuleNode root;
  private final Diagnostics diagnostics;
  private final Map<String, SymbolNode> scope = new LinkedHashMap<>();
  private final Set<SymbolNode> modelValues = Collections.newSetFromMap(new IdentityHashMap<>());
  private int count;

  OptionModules(SanyModules modules, ModuleNode root, Diagnostics diagnostics) {
    this.modules = modules;
    this.root = root;
    this.diagnostics = diagnostics;
  }

  /** Whether a constant was declared here, to stand for the model value of its name. */
  boolean isModelValue(SymbolNode symbol) {
    return modelValues.contains(symbol);
  }

  OpDefNode define(CommandLineExpr option) {
    if (scope.isEmpty()) {
      addToScope(root);
      for (String name : STANDARD) {
        addToScope(modules.load(name));
      }
    }
    List<String> fresh = new ArrayList<>();
    for (String word : new LinkedHashSet<>(Arrays.asList(option.text().split("\\W+", -1)))) {
      if (option.modelValues().contains(word) && !scope.containsKey(word)) {
        fresh.add(word);
      }
    }
    String name = DEFINITION + ++count;
    TextOrigin origin = new TextOrigin(option.label(), Outcome.CONFIG_ERROR);
    diagnostics.register(name, origin);
    ModuleNode module =
        modules.resolve(parse(name, fresh, option.text(), origin), origin, scope.values());
    for (String word : fresh) {
      modelValues.add(module.getContext().getSymbol(UniqueString.uniqueStringOf(word)));
    }
    return module.getOpDef(DEFINITION);
  }

  private ModuleOutline parse(
      String name, List<String> constants, String expression, TextOrigin origin) {
    String declaration = constants.isEmpty() ? "" : "CONSTANTS " + String.join(", ", constants);
    String text =
        "---- MODULE %s ----\n%s\n%s ==\n%s\n===="
            .formatted(name, declaration, DEFINITION, expression);
    int endLine = expression.split("\n", -1).length + 1;
    Place start = new Place(origin.file(), 1, 1, 1, 1);
    ModuleOutline outline;
    try {
      outline = ModuleOutline.parse(origin, text, FIRST_LINE, diagnostics);
    } catch (SpecException e) {
      Place place = e.problem().place();
      throw place != null && place.line() < endLine
          ? origin.error(e.problem().message(), place)
          : origin.error("Syntax error: the expression is not complete.", start);
    }
    TreeNode[] parts = outline.tree().heirs();
    if (parts[2].heirs().length != (constants.isEmpty() ? 1 : 2)
        || parts[3].getLocation().beginLine() != endLine) {
      throw origin.error("Syntax error: this is more than one expression.", start);
    }
    return outline;
  }

  private void addToScope(ModuleNode module) {
    for (SymbolNode symbol : SanyModules.symbols(module.getContext())) {
      if (!(symbol instanceof ModuleNode)) {
        scope.putIfAbsent(symbol.getName().toString(), symbol);
      }
    }
  }
}
