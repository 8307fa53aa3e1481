package fathom.tla.ir;

import fathom.tla.value.Value;
import java.util.List;

/** An expression whose operands have exactly the types that it needs. */
public sealed interface Ir {
  Class<?> type();

  CodeFacts facts();

  /** An object, or a boxed {@code int} or {@code boolean}. */
  record Literal(Object value, Class<?> type) implements Ir {
    @Override
    public CodeFacts facts() {
      return CodeFacts.NONE;
    }
  }

  /**
   * A name.
   *
   * @param isRaw whether it is passed on as it is, without being evaluated
   */
  record Local(Var var, boolean isRaw, Class<?> type, CodeFacts facts) implements Ir {}

  /** Binds a name. A lazy name's value may be a thunk. */
  record Let(Var var, Ir value, Ir body, Class<?> type, CodeFacts facts) implements Ir {}

  record If(Ir test, Ir then, Ir otherwise, Class<?> type, CodeFacts facts) implements Ir {}

  /** Calls a method of the runtime. The arguments leave out the context. */
  record Invoke(Primitive primitive, List<Ir> arguments, CodeSite site, CodeFacts facts)
      implements Ir {
    @Override
    public Class<?> type() {
      return primitive.method().getReturnType();
    }
  }

  record Call(Routine routine, List<Ir> arguments, CodeSite site, CodeFacts facts) implements Ir {
    @Override
    public Class<?> type() {
      return routine.type();
    }
  }

  /** The only loop: whether the body is true for some element, tried in order. */
  record Exists(Var var, Ir set, Ir body, CodeSite site, CodeFacts facts) implements Ir {
    @Override
    public Class<?> type() {
      return boolean.class;
    }
  }

  /**
   * The body, or if that has no value, the fallback. It is always all of a routine, since catching
   * an error empties the JVM's operand stack.
   */
  record Attempt(Ir body, Ir fallback, Class<?> type, CodeFacts facts) implements Ir {}

  /** Makes a {@link Closure} or a {@link Thunk}. */
  record Capture(Routine routine, Class<?> type, CodeFacts facts) implements Ir {}

  record Array(List<Ir> items, Class<?> type, CodeFacts facts) implements Ir {}

  /** The result of a routine that depends on nothing, computed once. */
  record Constant(Routine routine, CodeSite site) implements Ir {
    @Override
    public Class<?> type() {
      return Value.class;
    }

    @Override
    public CodeFacts facts() {
      return new CodeFacts(
          Vars.NONE, Vars.NONE, routine.facts().effects() & CodeFacts.TABULATES, 7);
    }
  }
}
