package fathom.tla.parse.sany;

import fathom.model.Place;
import fathom.tla.parse.DeferredBody;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tla2sany.semantic.APSubstInNode;
import tla2sany.semantic.ASTConstants;
import tla2sany.semantic.AtNode;
import tla2sany.semantic.DecimalNode;
import tla2sany.semantic.ExprOrOpArgNode;
import tla2sany.semantic.FormalParamNode;
import tla2sany.semantic.LabelNode;
import tla2sany.semantic.LetInNode;
import tla2sany.semantic.NumeralNode;
import tla2sany.semantic.OpApplNode;
import tla2sany.semantic.OpArgNode;
import tla2sany.semantic.OpDefNode;
import tla2sany.semantic.SemanticNode;
import tla2sany.semantic.StringNode;
import tla2sany.semantic.Subst;
import tla2sany.semantic.SubstInNode;
import tla2sany.semantic.SymbolNode;
import tla2sany.semantic.ThmOrAssumpDefNode;
import util.UniqueString;

/** Converts SANY's expressions, and collects the names that can be values. */
final class ExprConverter {
  private final SymbolConverter symbols;
  private final OptionModules options;
  private final Diagnostics diagnostics;
  private final IdentityHashMap<SemanticNode, Expr> bodies = new IdentityHashMap<>();
  private final IdentityHashMap<Subst[], List<Expr.Replacement>> instances =
      new IdentityHashMap<>();
  private final Map<Integer, String> namesByRank = new TreeMap<>();

  ExprConverter(SymbolConverter symbols, OptionModules options, Diagnostics diagnostics) {
    this.symbols = symbols;
    this.options = options;
    this.diagnostics = diagnostics;
  }

  /** Converts a definition's body, which its copies in instances share. */
  Expr shared(SemanticNode node) {
    Expr expr = bodies.get(node);
    if (expr == null) {
      expr = convert(node);
      bodies.put(node, expr);
    }
    return expr;
  }

  /** Notes a string, field or model value. */
  String name(UniqueString name) {
    namesByRank.put(name.getTok(), name.toString());
    return name.toString();
  }

  List<String> names() {
    return List.copyOf(namesByRank.values());
  }

  private Expr convert(SemanticNode node) {
    Place place = diagnostics.place(node.getLocation());
    if (node instanceof OpApplNode application) {
      return application(application, place);
    } else if (node instanceof StringNode string) {
      return new Expr.Text(name(string.getRep()), place);
    } else if (node instanceof NumeralNode number) {
      return number.useVal()
          ? new Expr.Int(number.val(), place)
          : new Expr.Invalid("The number " + number + " does not fit in 32 bits.", place);
    } else if (node instanceof LetInNode let) {
      return let(let, place);
    } else if (node instanceof AtNode) {
      return new Expr.At(place);
    } else if (node instanceof OpArgNode argument) {
      SymbolNode operator = argument.getOp();
      return new Expr.OperatorArgument(
          isBuiltIn(operator) ? wrap(operator, place) : symbols.of(operator), place);
    } else if (node instanceof SubstInNode instance) {
      return new Expr.Substitution(
          replacements(instance.getSubsts()), shared(instance.getBody()), place);
    } else if (node instanceof APSubstInNode instance) {
      return new Expr.Substitution(
          replacements(instance.getSubsts()), shared(instance.getBody()), place);
    } else if (node instanceof LabelNode label) {
      return convert(label.getBody());
    } else if (node instanceof DecimalNode) {
      return new Expr.Invalid("Real numbers such as " + node + " cannot be evaluated.", place);
    }
    return new Expr.Invalid("ASSUME ... PROVE has no value.", place);
  }

  private List<Expr> convert(SemanticNode[] nodes) {
    List<Expr> exprs = new ArrayList<>(nodes.length);
    for (SemanticNode node : nodes) {
      // Only the guard of a CASE's OTHER arm is null.
      if (node != null) {
        exprs.add(convert(node));
      }
    }
    return List.copyOf(exprs);
  }

  private Expr application(OpApplNode node, Place place) {
    SymbolNode symbol = node.getOperator();
    ExprOrOpArgNode[] arguments = node.getArgs();
    if (options.isModelValue(symbol)) {
      return new Expr.ModelValue(name(symbol.getName()), place);
    }
    if (symbol instanceof OpDefNode definition
        && definition.getBody() == null
        && !isBuiltIn(symbol)) {
      return new Expr.Invalid(symbol.getName() + " is not an expression.", place);
    }
    if (!isBuiltIn(symbol)) {
      return new Expr.Apply(symbols.of(symbol), convert(arguments), place);
    }
    String name = symbol.getName().toString();
    Expr.Binder binder = SanyOperators.binder(name);
    if (binder != null) {
      return new Expr.Binding(binder, bounds(node, binder), convert(arguments[0]), place);
    }
    return switch (name) {
      case "$Nop" -> convert(arguments[0]);
      case "$Case" -> new Expr.Builtin(Operator.CASE, pairs(arguments), place);
      case "$RcdConstructor" -> new Expr.Builtin(Operator.RECORD, pairs(arguments), place);
      case "$SetOfRcds" -> new Expr.Builtin(Operator.RECORD_SET, pairs(arguments), place);
      case "$Except" -> except(arguments, place);
      case "$RecursiveFcnSpec" ->
          new Expr.RecursiveFunction(
              symbols.declared(node.getUnbdedQuantSymbols()).get(0),
              bounds(node, Expr.Binder.FUNCTION),
              convert(arguments[0]),
              place);
      default -> builtIn(name, convert(arguments), place);
    };
  }

  private static Expr builtIn(String name, List<Expr> arguments, Place place) {
    Operator operator = SanyOperators.operator(name);
    return operator == null
        ? new Expr.Invalid("The operator " + name + " has no value.", place)
        : new Expr.Builtin(operator, arguments, place);
  }

  /** Makes a definition of an operator of the language, so that it can be passed as an argument. */
  private static Definition wrap(SymbolNode operator, Place place) {
    List<Declared> parameters = new ArrayList<>();
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < operator.getArity(); i++) {
      Declared parameter = new Declared(Symbol.Kind.PARAMETER, "argument" + (i + 1), 0, place);
      parameters.add(parameter);
      arguments.add(new Expr.Apply(parameter, List.of(), place));
    }
    String name = operator.getName().toString();
    DeferredBody body = new DeferredBody();
    body.set(builtIn(name, arguments, place));
    return new Definition(name, "", false, parameters, place, body);
  }

  private List<Expr> pairs(ExprOrOpArgNode[] pairs) {
    List<Expr> flat = new ArrayList<>();
    for (ExprOrOpArgNode pair : pairs) {
      flat.addAll(convert(((OpApplNode) pair).getArgs()));
    }
    return List.copyOf(flat);
  }

  private Expr except(ExprOrOpArgNode[] arguments, Place place) {
    List<Expr.Update> updates = new ArrayList<>();
    for (int i = 1; i < arguments.length; i++) {
      ExprOrOpArgNode[] pair = ((OpApplNode) arguments[i]).getArgs();
      updates.add(new Expr.Update(convert(((OpApplNode) pair[0]).getArgs()), convert(pair[1])));
    }
    return new Expr.Except(convert(arguments[0]), List.copyOf(updates), place);
  }

  private List<Expr.Bound> bounds(OpApplNode node, Expr.Binder binder) {
    List<Expr.Bound> bounds = new ArrayList<>();
    FormalParamNode[][] groups = node.getBdedQuantSymbolLists();
    if (groups == null || groups.length == 0) {
      List<Declared> names = symbols.declared(node.getUnbdedQuantSymbols());
      addBounds(bounds, names, binder == Expr.Binder.CHOOSE && names.size() > 1, null);
    } else {
      for (int i = 0; i < groups.length; i++) {
        addBounds(
            bounds,
            symbols.declared(groups[i]),
            node.isBdedQuantATuple()[i],
            convert(node.getBdedQuantBounds()[i]));
      }
    }
    return List.copyOf(bounds);
  }

  private static void addBounds(
      List<Expr.Bound> bounds, List<Declared> names, boolean isTuple, @Nullable Expr set) {
    if (isTuple) {
      bounds.add(new Expr.Bound(names, true, set));
    } else {
      for (Declared name : names) {
        bounds.add(new Expr.Bound(List.of(name), false, set));
      }
    }
  }

  private Expr let(LetInNode node, Place place) {
    List<Definition> definitions = new ArrayList<>();
    for (OpDefNode definition : node.getLets()) {
      definitions.add((Definition) symbols.of(definition));
    }
    for (SymbolNode symbol : SanyModules.symbols(node.context)) {
      if (symbol instanceof ThmOrAssumpDefNode) {
        definitions.add((Definition) symbols.of(symbol));
      }
    }
    return new Expr.Let(List.copyOf(definitions), convert(node.getBody()), place);
  }

  private List<Expr.Replacement> replacements(Subst[] substitutions) {
    List<Expr.Replacement> replacements = instances.get(substitutions);
    if (replacements == null) {
      List<Expr.Replacement> converted = new ArrayList<>();
      for (Subst substitution : substitutions) {
        converted.add(
            new Expr.Replacement(
                (Declared) symbols.of(substitution.getOp()), convert(substitution.getExpr())));
      }
      replacements = Collections.unmodifiableList(converted);
      instances.put(substitutions, replacements);
    }
    return replacements;
  }

  private static boolean isBuiltIn(SymbolNode symbol) {
    return symbol.getKind() == ASTConstants.BuiltInKind;
  }
}
