package fathom.tla.stdlib;

import fathom.model.encoding.Digest;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A hash of a definition's structure and of all that it depends on. Comments, layout, bullets and
 * the names of parameters and helpers do not count. A library operator that it uses counts by its
 * name, so a new version of that one does not change the digest.
 */
final class DefinitionDigest {
  private static final int BYTES = 10;

  /**
   * Operators that got a native after the digests of their users were taken, and so count whole.
   */
  private static final Set<String> WRITTEN_OUT = Set.of("FiniteSetsExt!Max");

  private final Predicate<Symbol> isReplaced;
  private final Function<Definition, @Nullable LibraryOperator> operators;
  private final StringBuilder text = new StringBuilder();

  /** Numbers bound names, and definitions by the body that their copies in instances share. */
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

  private boolean isClosed = true;

  private DefinitionDigest(
      Predicate<Symbol> isReplaced, Function<Definition, @Nullable LibraryOperator> operators) {
    this.isReplaced = isReplaced;
    this.operators = operators;
  }

  /**
   * Returns the digest, or null if the definition's meaning is not fixed by its text: it depends on
   * something that the config replaces, or on a constant or variable. Only those can be
   * substituted, so a definition that has a digest means the same in every instance.
   *
   * @param operators tells which library operator another definition is, if any
   */
  static @Nullable String of(
      Definition definition,
      Predicate<Symbol> isReplaced,
      Function<Definition, @Nullable LibraryOperator> operators) {
    DefinitionDigest digest = new DefinitionDigest(isReplaced, operators);
    digest.define(definition);
    byte[] bytes = digest.text.toString().getBytes(StandardCharsets.UTF_8);
    return digest.isClosed ? HexFormat.of().formatHex(Digest.sha256(bytes), 0, BYTES) : null;
  }

  private static Expr originalBody(Definition definition) {
    Expr body = definition.body();
    while (body instanceof Expr.Substitution instance) {
      body = instance.body();
    }
    return body;
  }

  private void define(Definition definition) {
    Expr body = originalBody(definition);
    numbers.put(body, numbers.size());
    text.append("define");
    // The parameters of an instance come first, and only its substitutions can use them.
    int own = definition.exportedArity() < 0 ? definition.arity() : definition.exportedArity();
    bind(definition.parameters().subList(definition.arity() - own, definition.arity()));
    write(body);
  }

  private void bind(List<Symbol.Declared> names) {
    text.append('[');
    for (Symbol.Declared name : names) {
      numbers.putIfAbsent(name, numbers.size());
      text.append(name.arity()).append(' ');
    }
    text.append(']');
  }

  private void refer(Symbol symbol) {
    Integer number =
        numbers.get(symbol instanceof Definition definition ? originalBody(definition) : symbol);
    if (isReplaced.test(symbol)) {
      isClosed = false;
    } else if (number != null) {
      text.append('#').append(number);
    } else if (symbol instanceof Definition definition) {
      LibraryOperator operator = operators.apply(definition);
      if (operator == null || WRITTEN_OUT.contains(operator.fullName())) {
        define(definition);
      } else {
        quote("library", operator.fullName());
      }
    } else {
      isClosed = false;
    }
  }

  private void write(Expr expr) {
    if (expr instanceof Expr.Let let) {
      // Its definitions are written where they are first used.
      write(let.body());
      return;
    }
    text.append('(');
    if (expr instanceof Expr.Int number) {
      text.append(number.value());
    } else if (expr instanceof Expr.Text string) {
      quote("string", string.value());
    } else if (expr instanceof Expr.Apply apply) {
      refer(apply.symbol());
      apply.arguments().forEach(this::write);
    } else if (expr instanceof Expr.OperatorArgument argument) {
      text.append("operator");
      refer(argument.symbol());
    } else if (expr instanceof Expr.Builtin builtin) {
      text.append(builtin.operator());
      writeOperands(builtin);
    } else if (expr instanceof Expr.Binding binding) {
      text.append(binding.binder());
      writeBinding(binding.bounds(), binding.body());
    } else if (expr instanceof Expr.RecursiveFunction function) {
      text.append("recursive");
      bind(List.of(function.self()));
      writeBinding(function.bounds(), function.body());
    } else if (expr instanceof Expr.Except except) {
      writeExcept(except);
    } else if (expr instanceof Expr.At) {
      text.append('@');
    } else {
      isClosed = false;
    }
    text.append(')');
  }

  /** A chain of infix conjunctions or disjunctions is the same as a bulleted list. */
  private void writeOperands(Expr.Builtin builtin) {
    Operator operator = builtin.operator();
    boolean isJunction = operator == Operator.AND || operator == Operator.OR;
    for (Expr operand : builtin.arguments()) {
      if (isJunction && operand instanceof Expr.Builtin inner && inner.operator() == operator) {
        writeOperands(inner);
      } else {
        write(operand);
      }
    }
  }

  private void writeBinding(List<Expr.Bound> bounds, Expr body) {
    for (Expr.Bound bound : bounds) {
      text.append(bound.isTuple() ? " tuple" : " name");
      bind(bound.names());
      if (bound.set() != null) {
        write(bound.set());
      }
    }
    text.append(':');
    write(body);
  }

  private void writeExcept(Expr.Except except) {
    text.append("except");
    write(except.base());
    for (Expr.Update update : except.updates()) {
      text.append('!');
      update.path().forEach(this::write);
      text.append('=');
      write(update.value());
    }
  }

  private void quote(String kind, String content) {
    text.append(kind).append(content.length()).append(':').append(content);
  }
}
