package fathom.tla.ir;

import fathom.tla.runtime.Frame;
import fathom.tla.runtime.Laziness;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Makes local names, and binds the lazy ones as cheaply as their uses allow. */
public final class Locals {
  private static final Primitive FRAME = Primitive.of(Laziness.class, "frame");
  private static final Primitive MARK = Primitive.of(Laziness.class, "mark");
  private static final Primitive RECOVER = Primitive.of(Laziness.class, "recover");

  private int count;

  public Var strict(Class<?> type) {
    return new Var(count++, type, false);
  }

  /** Makes a name for a value that must not be evaluated unless it is used. */
  public Var lazy() {
    return new Var(count++, Value.class, true);
  }

  /** Computes a value once, and builds the code that uses it. */
  public Ir with(CodeSite site, Ir value, UnaryOperator<Ir> body) {
    if (value instanceof Ir.Literal || (value instanceof Ir.Local name && !name.var().isLazy())) {
      return body.apply(value);
    }
    Var var = strict(value.type());
    return IrBuilder.let(site, var, value, body.apply(IrBuilder.local(var)));
  }

  /**
   * Builds code that gives a value or, after an evaluation error in it, a fallback. Neither may
   * assign a variable, except under an {@code ENABLED}.
   */
  public Ir attempt(CodeSite site, Ir value, Ir fallback) {
    Var frame = strict(Frame.class);
    Var mark = strict(int.class);
    Ir recover = IrBuilder.invoke(site, RECOVER, IrBuilder.local(frame), IrBuilder.local(mark));
    Class<?> type = value.type().isPrimitive() ? value.type() : Value.class;
    Ir second = with(site, recover, unused -> IrBuilder.as(site, type, fallback));
    CodeFacts facts = value.facts().then(second.facts().maybe());
    return IrBuilder.call(
        site,
        Routine.of(List.of(frame, mark), new Ir.Attempt(value, second, type, facts)),
        List.of(IrBuilder.invoke(site, FRAME), IrBuilder.invoke(site, MARK)));
  }

  /**
   * Binds a lazy name. The binding moves down to the smallest part that holds all its uses, and
   * there it replaces a lone use, or is evaluated at once if it is sure to be needed. Only
   * otherwise does it cost a thunk.
   */
  public static Ir bindLazy(CodeSite site, Var var, Ir value, Ir body) {
    if (!uses(body, var)) {
      return body;
    }
    if (body instanceof Ir.Local use && !use.isRaw()) {
      return value;
    }
    List<Ir> parts = mayGoStaleIn(body, value) ? List.of() : partsRunOnce(body, var);
    int only = -1;
    int users = 0;
    for (int i = 0; i < parts.size(); i++) {
      if (uses(parts.get(i), var)) {
        only = i;
        users++;
      }
    }
    if (users == 1) {
      List<Ir> changed = new ArrayList<>(parts);
      changed.set(only, bindLazy(site, var, value, parts.get(only)));
      return rebuild(site, body, changed);
    }
    return IrBuilder.let(
        site, var, body.facts().needs(var) ? value : IrBuilder.delayed(site, value), body);
  }

  /** A lazy name may read a primed variable, so no value made from it is kept across steps. */
  private static boolean mayGoStaleIn(Ir code, Ir value) {
    return code instanceof Ir.Invoke invoke
        && (invoke.primitive().effects() & CodeFacts.TRIES_STEPS) != 0
        && value.facts().free().list().stream().anyMatch(Var::isLazy);
  }

  private static boolean uses(Ir code, Var var) {
    return code.facts().free().contains(var);
  }

  /** Returns the parts of the code, or none if the name is used in one that may run many times. */
  private static List<Ir> partsRunOnce(Ir code, Var var) {
    if (code instanceof Ir.If choice) {
      return List.of(choice.test(), choice.then(), choice.otherwise());
    } else if (code instanceof Ir.Let let) {
      return List.of(let.value(), let.body());
    } else if (code instanceof Ir.Invoke invoke) {
      return invoke.arguments();
    } else if (code instanceof Ir.Array array) {
      return array.items();
    } else if (code instanceof Ir.Call call && !call.routine().facts().free().contains(var)) {
      return call.arguments();
    } else if (code instanceof Ir.Exists loop && !uses(loop.body(), var)) {
      return List.of(loop.set());
    }
    return List.of();
  }

  private static Ir rebuild(CodeSite site, Ir code, List<Ir> parts) {
    Ir rebuilt;
    if (code instanceof Ir.If) {
      rebuilt = IrBuilder.choice(site, parts.get(0), parts.get(1), parts.get(2));
    } else if (code instanceof Ir.Let let) {
      rebuilt = IrBuilder.let(site, let.var(), parts.get(0), parts.get(1));
    } else if (code instanceof Ir.Invoke invoke) {
      Ir bare = IrBuilder.unboxed(parts.get(0));
      // Checking that a freshly wrapped number is a number leaves just the number.
      boolean cancels = IrBuilder.isCheck(invoke.primitive()) && bare.type() == code.type();
      rebuilt = cancels ? bare : IrBuilder.invoke(invoke.site(), invoke.primitive(), parts);
    } else if (code instanceof Ir.Array) {
      rebuilt = IrBuilder.array(site, code.type(), parts);
    } else if (code instanceof Ir.Call call) {
      rebuilt = IrBuilder.call(call.site(), call.routine(), parts);
    } else {
      Ir.Exists loop = (Ir.Exists) code;
      rebuilt = IrBuilder.exists(loop.site(), loop.var(), parts.get(0), loop.body());
    }
    return IrBuilder.as(site, code.type(), rebuilt);
  }
}
