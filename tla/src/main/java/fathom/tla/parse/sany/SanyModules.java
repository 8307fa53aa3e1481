package fathom.tla.parse.sany;

import fathom.model.Place;
import fathom.tla.parse.ModuleLoader;
import fathom.tla.parse.text.InputLimits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tla2sany.semantic.AbortException;
import tla2sany.semantic.Context;
import tla2sany.semantic.Errors;
import tla2sany.semantic.ExternalModuleTable;
import tla2sany.semantic.Generator;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.st.TreeNode;
import util.UniqueString;

/**
 * Loads modules from text, with no file in between.
 *
 * <p>The order of the work decides how strings compare, so it is SANY's: first parse all that is
 * extended, then each instantiated module with all that it extends, and last resolve names from the
 * leaves to the root.
 */
final class SanyModules {
  private final ModuleLoader loader;
  private final Diagnostics diagnostics;
  private final ExternalModuleTable table = new ExternalModuleTable();
  private final Map<String, Unit> units = new HashMap<>();
  private final Set<TreeNode> withExtensions = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<TreeNode> withInstances = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<SymbolNode> topLevel = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<String, ModuleNode> resolved = new LinkedHashMap<>();
  private int symbolCount;

  /** A file's module, and the files that it or its inner modules use. */
  private static final class Unit {
    final ModuleOutline outline;
    final TextOrigin origin;
    final Map<Unit, Place> extended = new LinkedHashMap<>();
    final Map<Unit, Place> instantiated = new LinkedHashMap<>();

    Unit(ModuleOutline outline, TextOrigin origin) {
      this.outline = outline;
      this.origin = origin;
    }
  }

  SanyModules(ModuleLoader loader, Diagnostics diagnostics) {
    this.loader = loader;
    this.diagnostics = diagnostics;
  }

  ModuleNode load(String name) {
    Unit unit = parse(name, null);
    parseExtensions(unit, unit.outline);
    parseInstances(unit, unit.outline);
    return resolve(unit, new ArrayList<>());
  }

  /** Resolves a module that is no file, in whose scope the given symbols stand. */
  ModuleNode resolve(ModuleOutline outline, TextOrigin origin, Collection<SymbolNode> scope) {
    for (TreeNode name : outline.instantiated()) {
      load(name.getImage());
    }
    return generate(outline, origin, scope, false);
  }

  /** Returns the modules by name, each after those that it uses. */
  Map<String, ModuleNode> resolved() {
    return resolved;
  }

  /** Whether a symbol stands in a module, and not in an expression. */
  boolean isTopLevel(SymbolNode symbol) {
    return topLevel.contains(symbol);
  }

  static List<SymbolNode> symbols(Context context) {
    List<SymbolNode> symbols = new ArrayList<>();
    for (var all = context.getContextSymbolEnumeration(); all.hasMoreElements(); ) {
      symbols.add(all.nextElement());
    }
    return symbols;
  }

  private Unit parse(String name, @Nullable Place usedAt) {
    Unit unit = units.get(name);
    if (unit == null) {
      TextOrigin origin = TextOrigin.ofModule(name);
      if (units.size() >= InputLimits.MODULES) {
        throw origin.error(
            "The spec uses more than the limit of " + InputLimits.MODULES + " modules.", usedAt);
      }
      String text = loader.text(name, usedAt);
      loader.wordsBefore(name).forEach(UniqueString::uniqueStringOf);
      ModuleOutline outline = ModuleOutline.parse(origin, text, 1, diagnostics);
      if (!outline.name().equals(name)) {
        throw origin.error(
            "The module is named %s, but its file is %s. The names must match."
                .formatted(outline.name(), origin.file()),
            origin.place(outline.nameToken().getLocation()));
      }
      unit = new Unit(outline, origin);
      units.put(name, unit);
    }
    return unit;
  }

  private void parseExtensions(Unit unit, ModuleOutline module) {
    if (!withExtensions.add(module.tree())) {
      return;
    }
    List<Unit> used = new ArrayList<>();
    for (TreeNode name : module.extended()) {
      if (module == unit.outline || !seesInner(unit, name.getImage())) {
        used.add(use(unit, name, unit.extended));
      }
    }
    for (Unit other : used) {
      parseExtensions(other, other.outline);
    }
    for (ModuleOutline inner : module.inner()) {
      parseExtensions(unit, inner);
    }
  }

  private void parseInstances(Unit unit, ModuleOutline module) {
    if (!withInstances.add(module.tree())) {
      return;
    }
    for (TreeNode name : module.instantiated()) {
      if (!seesInner(unit, name.getImage())) {
        Unit other = use(unit, name, unit.instantiated);
        parseExtensions(other, other.outline);
      }
    }
    for (List<TreeNode> names : List.of(module.extended(), module.instantiated())) {
      for (TreeNode name : names) {
        Unit other = units.get(name.getImage());
        if (other != null) {
          parseInstances(other, other.outline);
        }
      }
    }
    for (ModuleOutline inner : module.inner()) {
      parseInstances(unit, inner);
    }
  }

  private Unit use(Unit user, TreeNode name, Map<Unit, Place> uses) {
    Place place = user.origin.place(name.getLocation());
    Unit used = parse(name.getImage(), place);
    uses.putIfAbsent(used, place);
    return used;
  }

  /** Whether a name is that of an inner module, in this file or in one that it extends. */
  private static boolean seesInner(Unit unit, String name) {
    Set<Unit> seen = new HashSet<>(List.of(unit));
    Deque<Unit> waiting = new ArrayDeque<>(seen);
    while (!waiting.isEmpty()) {
      Unit next = waiting.remove();
      if (hasInner(next.outline, name)) {
        return true;
      }
      for (Unit other : next.extended.keySet()) {
        if (seen.add(other)) {
          waiting.add(other);
        }
      }
    }
    return false;
  }

  private static boolean hasInner(ModuleOutline module, String name) {
    return module.inner().stream().anyMatch(it -> it.name().equals(name) || hasInner(it, name));
  }

  private ModuleNode resolve(Unit unit, List<String> path) {
    String name = unit.outline.name();
    ModuleNode module = resolved.get(name);
    if (module != null) {
      return module;
    }
    path.add(name);
    for (Map<Unit, Place> uses : List.of(unit.extended, unit.instantiated)) {
      for (Map.Entry<Unit, Place> use : uses.entrySet()) {
        String used = use.getKey().outline.name();
        if (path.contains(used)) {
          String cycle = String.join(" -> ", path.subList(path.indexOf(used), path.size()));
          throw unit.origin.error(
              "Modules use each other in a circle: " + cycle + " -> " + used + ".", use.getValue());
        }
        resolve(use.getKey(), path);
      }
    }
    path.remove(path.size() - 1);
    module = generate(unit.outline, unit.origin, List.of(), true);
    resolved.put(name, module);
    return module;
  }

  private ModuleNode generate(
      ModuleOutline outline, TextOrigin origin, Collection<SymbolNode> scope, boolean isFile) {
    Errors errors = new Errors();
    SemanticNode.setError(errors);
    Generator generator = new Generator(table, errors);
    for (SymbolNode symbol : scope) {
      generator.getSymbolTable().getContext().addSymbolToContext(symbol.getName(), symbol);
    }
    ModuleNode module;
    try {
      module = generator.generate(outline.tree());
      if (isFile) {
        table.put(module.getName(), generator.getSymbolTable().getExternalContext(), module);
      }
      if (errors.isSuccess()) {
        module.levelCheck(1);
      }
    } catch (AbortException | RuntimeException e) {
      // After it has noted an error, SANY often trips over the gap that the error left.
      diagnostics.check(errors, origin);
      throw origin.error(
          "SANY cannot analyse " + origin.file() + ": " + e,
          origin.place(outline.nameToken().getLocation()));
    }
    diagnostics.check(errors, origin);
    // Clashes between extended modules are noted in the global context.
    diagnostics.check(Context.getGlobalContext().getErrors(), origin);
    addTopLevel(module, origin);
    return module;
  }

  private void addTopLevel(ModuleNode module, TextOrigin origin) {
    List<SymbolNode> symbols = symbols(module.getContext());
    symbolCount += symbols.size();
    if (symbolCount > InputLimits.SYMBOLS) {
      throw origin.error(
          "The modules have more than the limit of " + InputLimits.SYMBOLS + " names in scope.",
          origin.place(module.getLocation()));
    }
    for (SymbolNode symbol : symbols) {
      if (topLevel.add(symbol) && symbol instanceof ModuleNode inner) {
        addTopLevel(inner, origin);
      }
    }
  }
}
