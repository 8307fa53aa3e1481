package fathom.tla.parse;

import fathom.tla.syntax.Expr;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A definition's body, set after the definition is made so that definitions can recurse. It lives
 * outside SANY's class loader, which a spec would otherwise keep from being collected.
 */
public final class DeferredBody implements Supplier<Expr> {
  private @Nullable Expr expr;

  public void set(Expr expr) {
    this.expr = expr;
  }

  @Override
  public Expr get() {
    return Objects.requireNonNull(expr, "the body has not been converted yet");
  }
}
