package fathom.tla.parse.sany;

import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Duplicate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.InstanceNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import util.UniqueString;

/** Finds the definitions that SANY dropped because their name was taken, and who inherits that. */
final class Duplicates {
  private final IdentityHashMap<ModuleNode, Set<Found>> known = new IdentityHashMap<>();
  private final List<ModuleNode> visited = new ArrayList<>();

  private record Found(OpDefNode used, OpDefNode kept, OpDefNode dropped) {}

  private Duplicates() {}

  static List<Duplicate> in(
      Collection<ModuleNode> modules,
      ModuleNode root,
      SymbolConverter symbols,
      Diagnostics diagnostics) {
    Duplicates duplicates = new Duplicates();
    modules.forEach(duplicates::of);
    List<Duplicate> all = new ArrayList<>();
    for (ModuleNode module : duplicates.visited) {
      for (Found found : duplicates.of(module)) {
        all.add(
            new Duplicate(
                (Definition) symbols.of(found.used()),
                (Definition) symbols.of(found.kept()),
                (Definition) symbols.of(found.dropped()),
                diagnostics.place(module.getLocation()).file(),
                module == root));
      }
    }
    return List.copyOf(all);
  }

  private Set<Found> of(ModuleNode module) {
    Set<Found> found = known.get(module);
    if (found != null) {
      return found;
    }
    found = new LinkedHashSet<>();
    known.put(module, found);
    visited.add(module);
    List<SemanticNode> offered = new ArrayList<>(module.getDefinitions());
    // The list also has the definitions of each LET. Defining a known name again is an error.
    offered.removeIf(node -> !isFromUnnamedInstance(node, module));
    List<ModuleNode> extended = new ArrayList<>(module.getExtendedModuleSet(false));
    extended.sort(Comparator.comparing(other -> other.getName().toString()));
    for (ModuleNode other : extended) {
      SanyModules.symbols(other.getContext()).stream()
          .filter(it -> !it.isLocal())
          .forEach(offered::add);
      inherit(module, other, "", found);
    }
    for (SemanticNode node : offered) {
      if (node instanceof OpDefNode dropped
          && dropped.getKind() == ASTConstants.UserDefinedOpKind
          && module.getContext().getSymbol(dropped.getName()) instanceof OpDefNode kept
          && kept.getKind() == ASTConstants.UserDefinedOpKind
          && kept.getBody() != dropped.getBody()) {
        found.add(new Found(kept, kept, dropped));
      }
    }
    for (InstanceNode instance : module.getInstances()) {
      String prefix = instance.getName() == null ? "" : instance.getName() + "!";
      inherit(module, instance.getModule(), prefix, found);
    }
    for (ModuleNode inner : module.getInnerModules()) {
      of(inner);
    }
    return found;
  }

  private static boolean isFromUnnamedInstance(SemanticNode node, ModuleNode module) {
    return node instanceof OpDefNode copy
        && Arrays.stream(module.getInstances())
            .filter(instance -> instance.getName() == null)
            .map(instance -> instance.getModule().getContext().getSymbol(copy.getName()))
            .anyMatch(it -> it instanceof OpDefNode other && other.getSource() == copy.getSource());
  }

  private void inherit(ModuleNode module, ModuleNode other, String prefix, Set<Found> into) {
    for (Found found : of(other)) {
      UniqueString name = UniqueString.uniqueStringOf(prefix + found.used().getName());
      if (!found.used().isLocal()
          && module.getContext().getSymbol(name) instanceof OpDefNode used
          && used.getSource() == found.used().getSource()) {
        into.add(new Found(used, found.kept(), found.dropped()));
      }
    }
  }
}
