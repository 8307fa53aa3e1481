package fathom.tla.parse.sany;

import fathom.model.Place;
import fathom.tla.parse.CommandLineExpr;
import fathom.tla.parse.DeferredBody;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.ExprNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LevelNode;
import tla2sany.semantic.ModuleNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.semantic.ThmOrAssumpDefNode;

/** Makes one symbol for each of SANY's. A definition's body waits in a queue to be converted. */
final class SymbolConverter {
  private final SanyModules modules;
  private final Diagnostics diagnostics;
  private final IdentityHashMap<SymbolNode, Symbol> symbols = new IdentityHashMap<>();
  private final Map<Symbol, SymbolNode> nodes = new LinkedHashMap<>();
  private final Deque<Pending> pending = new ArrayDeque<>();

  /** A body that is yet to be converted. */
  record Pending(LevelNode node, DeferredBody body) {}

  SymbolConverter(SanyModules modules, Diagnostics diagnostics) {
    this.modules = modules;
    this.diagnostics = diagnostics;
  }

  Symbol of(SymbolNode node) {
    Symbol symbol = symbols.get(node);
    if (symbol == null) {
      symbol = create(node);
      remember(node, symbol);
    }
    return symbol;
  }

  List<Declared> declared(SymbolNode[] declarations) {
    return declarations == null
        ? List.of()
        : Arrays.stream(declarations).map(node -> (Declared) of(node)).toList();
  }

  Definition option(OpDefNode node, CommandLineExpr option) {
    Place place = diagnostics.place(node.getBody().getLocation());
    Definition definition =
        new Definition(
            option.name(), option.label(), true, List.of(), place, later(node.getBody()));
    remember(node, definition);
    return definition;
  }

  @Nullable SymbolNode node(Symbol symbol) {
    return nodes.get(symbol);
  }

  @Nullable Pending nextPending() {
    return pending.poll();
  }

  /** Returns the definitions that have the body of the given one, under any substitutions. */
  List<Definition> copies(Definition definition) {
    ExprNode original = ((OpDefNode) Objects.requireNonNull(nodes.get(definition))).getBody();
    List<Definition> copies = new ArrayList<>();
    for (Map.Entry<Symbol, SymbolNode> entry : nodes.entrySet()) {
      if (entry.getValue() instanceof OpDefNode node) {
        ExprNode body = node.getBody();
        while (body != original && body instanceof SubstInNode substitution) {
          body = substitution.getBody();
        }
        if (body == original) {
          copies.add((Definition) entry.getKey());
        }
      }
    }
    return copies;
  }

  private void remember(SymbolNode node, Symbol symbol) {
    symbols.put(node, symbol);
    nodes.put(symbol, node);
  }

  private Symbol create(SymbolNode node) {
    if (node instanceof OpDefNode operator) {
      OpDefNode source = operator.getSource();
      return define(
          node,
          source,
          source.getOriginallyDefinedInModuleNode(),
          operator.getParams(),
          operator.getBody());
    }
    if (node instanceof ThmOrAssumpDefNode fact) {
      ThmOrAssumpDefNode source = fact.getSource();
      return define(
          node,
          source,
          source.getOriginallyDefinedInModuleNode(),
          fact.getParams(),
          fact.getBody());
    }
    Symbol.Kind kind =
        switch (node.getKind()) {
          case ASTConstants.ConstantDeclKind -> Symbol.Kind.CONSTANT;
          case ASTConstants.VariableDeclKind -> Symbol.Kind.VARIABLE;
          default -> Symbol.Kind.PARAMETER;
        };
    return new Declared(
        kind, node.getName().toString(), node.getArity(), diagnostics.place(node.getLocation()));
  }

  private Definition define(
      SymbolNode node,
      SymbolNode source,
      ModuleNode module,
      FormalParamNode[] parameters,
      LevelNode body) {
    return new Definition(
        node.getName().toString(),
        module.getName().toString(),
        modules.isTopLevel(node),
        modules.isTopLevel(source) ? source.getArity() : -1,
        declared(parameters),
        diagnostics.place(source.getLocation()),
        later(body));
  }

  private DeferredBody later(LevelNode node) {
    DeferredBody body = new DeferredBody();
    pending.add(new Pending(node, body));
    return body;
  }
}
