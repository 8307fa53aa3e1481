package fathom.tla.analysis;

import fathom.tla.syntax.Symbol;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A definition as it reads in one instance of its module, or what replaces a constant or variable.
 * Its body may use the local names of the place where it stands. It is compared by identity.
 */
public final class Subroutine {
  private final String name;
  private final List<Symbol.Declared> parameters;
  private final boolean replacesVariable;
  private @Nullable Node body;

  /** Makes a subroutine whose body comes later, since it may recurse. */
  public Subroutine(String name, List<Symbol.Declared> parameters, boolean replacesVariable) {
    this.name = name;
    this.parameters = parameters;
    this.replacesVariable = replacesVariable;
  }

  public void define(Node definition) {
    body = definition;
  }

  public String name() {
    return name;
  }

  public List<Symbol.Declared> parameters() {
    return parameters;
  }

  /** Whether it replaces an instance's variable, which that module's {@code ENABLED} can assign. */
  public boolean replacesVariable() {
    return replacesVariable;
  }

  public Node body() {
    return Objects.requireNonNull(body);
  }
}
