package fathom.tla.syntax;

import fathom.model.Place;
import java.util.List;
import java.util.function.Supplier;

/**
 * A defined operator, a named assumption or theorem, or a {@code LAMBDA}.
 *
 * <p>A definition that comes through an {@code INSTANCE} is a definition of its own. Its parameters
 * are the instance's and then the original's, and its body is an {@link Expr.Substitution} around
 * the original's body.
 */
public final class Definition implements Symbol {
  private final String name;
  private final String module;
  private final boolean topLevel;
  private final int exportedArity;
  private final List<Declared> parameters;
  private final Place place;
  private final Supplier<Expr> body;

  /**
   * Makes a definition.
   *
   * @param name as written where it is used, such as {@code Spec} or {@code Inner!Spec}
   * @param module the module in which its text stands
   * @param body gives the same object each time; it is a supplier because definitions can recurse
   */
  public Definition(
      String name,
      String module,
      boolean topLevel,
      List<Declared> parameters,
      Place place,
      Supplier<Expr> body) {
    this(name, module, topLevel, topLevel ? parameters.size() : -1, parameters, place, body);
  }

  /** Makes a definition that may come through an instance, given its {@link #exportedArity}. */
  public Definition(
      String name,
      String module,
      boolean topLevel,
      int exportedArity,
      List<Declared> parameters,
      Place place,
      Supplier<Expr> body) {
    this.exportedArity = exportedArity;
    this.name = name;
    this.module = module;
    this.topLevel = topLevel;
    this.parameters = parameters;
    this.place = place;
    this.body = body;
  }

  @Override
  public String name() {
    return name;
  }

  /** Returns the name without the instances that it came through. */
  public String simpleName() {
    return name.endsWith("!!") ? "!!" : name.substring(name.lastIndexOf('!') + 1);
  }

  public String module() {
    return module;
  }

  /** Whether it stands in a module, and not in a {@code LET} or as a {@code LAMBDA}. */
  public boolean isTopLevel() {
    return topLevel;
  }

  /** Returns the arity of the original at the top level of its module, or -1 if it is not there. */
  public int exportedArity() {
    return exportedArity;
  }

  public List<Declared> parameters() {
    return parameters;
  }

  @Override
  public int arity() {
    return parameters.size();
  }

  @Override
  public Place place() {
    return place;
  }

  public Expr body() {
    return body.get();
  }
}
