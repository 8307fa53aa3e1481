package fathom.tla.parse.sany;

import fathom.tla.parse.CommandLineExpr;
import fathom.tla.parse.ModuleGraph;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Duplicate;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec.Named;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.AssumeNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDeclNode;
import tla2sany.semantic.SymbolNode;
import util.UniqueString;

/** SANY's modules, seen as the syntax that the compiler takes. */
final class SanyGraph implements ModuleGraph {
  private final SanyModules modules;
  private final ModuleNode root;
  private final Diagnostics diagnostics;
  private final SymbolConverter symbols;
  private final ExprConverter expressions;
  private final OptionModules options;

  SanyGraph(
      SanyModules modules, ModuleNode root, Diagnostics diagnostics, List<String> firstNames) {
    this.modules = modules;
    this.root = root;
    this.diagnostics = diagnostics;
    this.symbols = new SymbolConverter(modules, diagnostics);
    this.options = new OptionModules(modules, root, diagnostics);
    this.expressions = new ExprConverter(symbols, options, diagnostics);
    firstNames.forEach(this::addName);
  }

  @Override
  public String root() {
    return root.getName().toString();
  }

  @Override
  public List<String> modules() {
    return List.copyOf(modules.resolved().keySet());
  }

  @Override
  public List<Declared> variables() {
    return symbols.declared(root.getVariableDecls());
  }

  @Override
  public List<Declared> constants() {
    return symbols.declared(root.getConstantDecls());
  }

  @Override
  public List<Named> assumptions() {
    // A module that is extended along two paths lists its assumptions twice.
    Set<AssumeNode> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Named> assumptions = new ArrayList<>();
    for (AssumeNode node : root.getAssumptions()) {
      if (!node.getIsAxiom() && seen.add(node)) {
        Expr expr = expressions.shared(node.getAssume());
        String name =
            node.getDef() == null ? expr.place().toString() : node.getDef().getName().toString();
        assumptions.add(new Named(name, expr));
      }
    }
    return List.copyOf(assumptions);
  }

  @Override
  public @Nullable Symbol find(String module, String name) {
    ModuleNode node = Objects.requireNonNull(modules.resolved().get(module));
    SymbolNode symbol = node.getContext().getSymbol(UniqueString.uniqueStringOf(name));
    return symbol != null && canBeNamed(symbol) ? symbols.of(symbol) : null;
  }

  @Override
  public void load(String module) {
    modules.load(module);
  }

  @Override
  public List<String> namesInScope() {
    return SanyModules.symbols(root.getContext()).stream()
        .filter(symbol -> canBeNamed(symbol) && symbol.getKind() != ASTConstants.VariableDeclKind)
        .map(symbol -> symbol.getName().toString())
        .toList();
  }

  @Override
  public List<String> warnings() {
    return diagnostics.warnings();
  }

  @Override
  public List<Duplicate> duplicates() {
    return Duplicates.in(modules.resolved().values(), root, symbols, diagnostics);
  }

  @Override
  public int level(Definition definition) {
    SymbolNode node = symbols.node(definition);
    return node == null ? CONSTANT_LEVEL : node.getLevel();
  }

  @Override
  public boolean uses(Definition definition, Declared constant) {
    SymbolNode node = symbols.node(definition);
    return node != null && node.getAllParams().contains(symbols.node(constant));
  }

  @Override
  public Definition define(CommandLineExpr option) {
    return symbols.option(options.define(option), option);
  }

  @Override
  public void addName(String name) {
    expressions.name(UniqueString.uniqueStringOf(name));
  }

  @Override
  public void complete() {
    for (SymbolConverter.Pending next = symbols.nextPending();
        next != null;
        next = symbols.nextPending()) {
      next.body().set(expressions.shared(next.node()));
    }
  }

  @Override
  public List<Definition> copies(Definition definition) {
    return symbols.copies(definition);
  }

  @Override
  public List<String> names() {
    return expressions.names();
  }

  private static boolean canBeNamed(SymbolNode symbol) {
    return symbol instanceof OpDeclNode || symbol.getKind() == ASTConstants.UserDefinedOpKind;
  }
}
