package fathom.tla.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol.Declared;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Makes specs from text, and shows expressions without their places. */
public final class Specs {
  private Specs() {}

  /** Wraps a body in a module. The header is line 1. */
  public static String module(String name, String body) {
    return "---- MODULE " + name + " ----\n" + body + "\n====\n";
  }

  public static Spec parse(String body, String config) {
    return parse(Map.of("M", module("M", body)), config);
  }

  static Spec parse(Map<String, String> modules, String config) {
    return FrontEnd.parse(new Sources("M", modules, "M.cfg", config, List.of(), List.of()));
  }

  static SpecException fault(Runnable work) {
    SpecException fault = catchThrowableOfType(SpecException.class, work::run);
    assertThat(fault).isNotNull();
    return fault;
  }

  /** Returns a fault as its exit code, place and message. */
  public static String report(Runnable work) {
    SpecException fault = fault(work);
    return fault.outcome().exitCode() + " " + fault.problem().place() + " " + fault.getMessage();
  }

  static List<String> assumptions(Spec spec) {
    return spec.assumptions().stream().map(named -> show(named.expr())).toList();
  }

  /** Returns each override, with a replacing operator as its body. */
  static Map<String, String> overrides(Spec spec) {
    Map<String, String> shown = new HashMap<>();
    spec.overrides()
        .forEach(
            (symbol, value) ->
                shown.put(
                    symbol.name(),
                    show(
                        value instanceof Expr.OperatorArgument
                            ? definition(value).body()
                            : value)));
    return shown;
  }

  static Definition definition(Expr use) {
    return (Definition)
        (use instanceof Expr.Apply apply ? apply.symbol() : ((Expr.OperatorArgument) use).symbol());
  }

  static String show(Expr expr) {
    if (expr instanceof Expr.Int number) {
      return String.valueOf(number.value());
    } else if (expr instanceof Expr.Text text) {
      return '"' + text.value() + '"';
    } else if (expr instanceof Expr.ModelValue value) {
      return "#" + value.name();
    } else if (expr instanceof Expr.Apply apply) {
      return apply.symbol().name() + show(apply.arguments());
    } else if (expr instanceof Expr.Builtin builtin) {
      return builtin.operator() + show(builtin.arguments());
    } else if (expr instanceof Expr.OperatorArgument) {
      return "&" + show(definition(expr).body());
    } else if (expr instanceof Expr.Binding binding) {
      return binding.binder()
          + ""
          + binding.bounds().stream().map(Specs::show).toList()
          + show(binding.body());
    } else if (expr instanceof Expr.Except except) {
      return show(except.base())
          + except.updates().stream()
              .map(update -> "!" + show(update.path()) + show(update.value()))
              .toList();
    } else if (expr instanceof Expr.Let let) {
      return "LET" + let.definitions().stream().map(Definition::name).toList() + show(let.body());
    } else if (expr instanceof Expr.Substitution with) {
      return with.replacements().stream()
              .map(each -> each.target().name() + "<-" + show(each.value()))
              .toList()
          + show(with.body());
    }
    return expr.getClass().getSimpleName();
  }

  private static String show(Expr.Bound bound) {
    String names = bound.names().stream().map(Declared::name).collect(Collectors.joining(" "));
    return (bound.isTuple() ? "<" + names + ">" : names)
        + (bound.set() == null ? "" : ":" + show(bound.set()));
  }

  private static String show(List<Expr> exprs) {
    return exprs.isEmpty()
        ? ""
        : exprs.stream().map(Specs::show).collect(Collectors.joining(",", "(", ")"));
  }
}
