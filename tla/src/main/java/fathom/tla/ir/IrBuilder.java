package fathom.tla.ir;

import fathom.tla.runtime.Closure;
import fathom.tla.runtime.Operations;
import fathom.tla.runtime.Thunk;
import fathom.tla.value.BoolValue;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Builds {@link Ir}. Each method converts its operands, works out the {@link CodeFacts}, and moves
 * an operand that has grown too large into a routine of its own, so no method nears the JVM's
 * limits.
 */
public final class IrBuilder {
  public static final Ir TRUE = new Ir.Literal(true, boolean.class);
  public static final Ir FALSE = new Ir.Literal(false, boolean.class);

  /** Small methods reach the optimising JIT sooner, and their cold neighbours never do. */
  private static final int MAX_OPERAND_BYTES = 600;

  private static final int MAX_ARRAY_ITEMS = 32;
  private static final Primitive JOIN = Primitive.of(Operations.class, "join");
  private static final Primitive AS_VALUES = Primitive.of(Operations.class, "asValues");
  private static final Primitive BOX_INT = Primitive.of(IntValue.class, "of");
  private static final Primitive BOX_BOOLEAN = Primitive.of(BoolValue.class, "of");
  private static final Map<Class<?>, Primitive> FROM_VALUE =
      Map.of(
          boolean.class, Primitive.of(Values.class, "asBoolean"),
          int.class, Primitive.of(Values.class, "asInt"),
          String.class, Primitive.of(Values.class, "asString"),
          SetValue.class, Primitive.of(Values.class, "asSet"),
          FiniteSet.class, Primitive.of(Values.class, "asFiniteSet"),
          FunctionValue.class, Primitive.of(Values.class, "asFunction"),
          Value[].class, Primitive.of(Values.class, "asSequence"));

  private IrBuilder() {}

  public static Ir truth(boolean truth) {
    return truth ? TRUE : FALSE;
  }

  public static Ir integer(int number) {
    return new Ir.Literal(number, int.class);
  }

  public static Ir literal(Object value) {
    return new Ir.Literal(value, value.getClass());
  }

  public static Ir local(Var var) {
    return new Ir.Local(var, false, var.type(), new CodeFacts(Vars.of(var), Vars.of(var), 0, 5));
  }

  /** Converts between values and the Java types that operators take, checking where it must. */
  public static Ir as(CodeSite site, Class<?> type, Ir code) {
    if (type.isAssignableFrom(code.type())) {
      return code;
    }
    Ir bare = unboxed(code);
    if (bare.type() == type) {
      return bare;
    }
    if (code.type().isPrimitive()) {
      return as(site, type, box(code, site));
    }
    Primitive check = Objects.requireNonNull(FROM_VALUE.get(type), type.getName());
    return invoke(site, check, code);
  }

  /** Returns the {@code int} or {@code boolean} inside code that only wraps one, else the code. */
  public static Ir unboxed(Ir code) {
    if (code instanceof Ir.Literal literal) {
      if (literal.value() instanceof IntValue integer) {
        return integer(integer.number);
      }
      return literal.value() instanceof BoolValue truth ? truth(truth == BoolValue.TRUE) : code;
    }
    return code instanceof Ir.Invoke call
            && (call.primitive() == BOX_INT || call.primitive() == BOX_BOOLEAN)
        ? call.arguments().get(0)
        : code;
  }

  static boolean isCheck(Primitive primitive) {
    return primitive.method().getDeclaringClass() == Values.class;
  }

  private static Ir box(Ir code, CodeSite site) {
    if (code instanceof Ir.Literal literal) {
      return literal(
          literal.value() instanceof Integer number
              ? IntValue.of(number)
              : BoolValue.of((Boolean) literal.value()));
    }
    return invoke(site, code.type() == int.class ? BOX_INT : BOX_BOOLEAN, code);
  }

  /** Whether the code may be repeated instead of shared. */
  public static boolean isTrivial(Ir code) {
    return code instanceof Ir.Literal || code instanceof Ir.Local || code instanceof Ir.Constant;
  }

  public static Ir invoke(CodeSite site, Primitive primitive, Ir... arguments) {
    return invoke(site, primitive, Arrays.asList(arguments));
  }

  public static Ir invoke(CodeSite site, Primitive primitive, List<Ir> arguments) {
    List<Ir> operands = new ArrayList<>(arguments.size());
    CodeFacts facts = new CodeFacts(Vars.NONE, Vars.NONE, primitive.effects(), 4);
    for (int i = 0; i < arguments.size(); i++) {
      Ir operand = bounded(site, as(site, primitive.operands().get(i), arguments.get(i)));
      operands.add(operand);
      facts = facts.then(operand.facts());
    }
    return new Ir.Invoke(primitive, operands, site, facts);
  }

  /** Calls a routine, delaying each argument that it may not need. */
  public static Ir call(CodeSite site, Routine routine, List<Ir> arguments) {
    List<Ir> operands = new ArrayList<>(arguments.size());
    CodeFacts facts = routine.facts().sized(4 + 2 * routine.captured().size());
    for (int i = 0; i < arguments.size(); i++) {
      Class<?> type = routine.parameterType(i);
      Ir argument = arguments.get(i);
      Ir operand =
          type == Object.class ? delayed(site, argument) : bounded(site, as(site, type, argument));
      operands.add(operand);
      facts = facts.then(operand.facts());
    }
    return new Ir.Call(routine, operands, site, facts);
  }

  /** Returns code for a value or a thunk, which evaluates nothing. */
  public static Ir delayed(CodeSite site, Ir code) {
    if (code.type() == Object.class || code.type() == Thunk.class) {
      return code;
    }
    Ir value = as(site, Value.class, code);
    if (value instanceof Ir.Local local) {
      return new Ir.Local(local.var(), true, Object.class, local.facts().maybe());
    }
    return value instanceof Ir.Literal ? value : capture(Routine.of(List.of(), value), Thunk.class);
  }

  public static Ir closure(Routine routine) {
    return capture(routine, Closure.class);
  }

  private static Ir capture(Routine routine, Class<?> type) {
    CodeFacts facts = routine.facts().maybe().sized(18 + 6 * routine.captured().size());
    if (type == Thunk.class && facts.has(CodeFacts.IMPURE)) {
      facts = facts.then(new CodeFacts(Vars.NONE, Vars.NONE, CodeFacts.DELAYS_EFFECT, 0));
    }
    return new Ir.Capture(routine, type, facts);
  }

  /** Returns a call of a new routine that holds the code, so that it can stand in many places. */
  public static Ir shared(CodeSite site, Ir code) {
    return isTrivial(code) || (code instanceof Ir.Call call && call.arguments().isEmpty())
        ? code
        : call(site, Routine.of(List.of(), code), List.of());
  }

  private static Ir bounded(CodeSite site, Ir code) {
    return code.facts().size() > MAX_OPERAND_BYTES
        ? call(site, Routine.of(List.of(), code), List.of())
        : code;
  }

  /** Has code that depends on nothing computed once, and returns other code as it is. */
  public static Ir constantIfPure(CodeSite site, Ir code) {
    return code.facts().has(CodeFacts.IMPURE) ? code : constantIfClosed(site, code);
  }

  /**
   * Has code that depends on nothing but random draws computed once, and returns other code as it
   * is.
   */
  public static Ir constantIfClosed(CodeSite site, Ir code) {
    boolean closed = code.facts().free().isEmpty() && !code.facts().has(CodeFacts.STATEFUL);
    return closed && isValue(code.type()) && !isTrivial(code)
        ? new Ir.Constant(Routine.of(List.of(), as(site, Value.class, code)), site)
        : code;
  }

  /** Binds a name to a value that is computed first. */
  public static Ir let(CodeSite site, Var var, Ir value, Ir body) {
    boolean isThunk = value.type() == Object.class || value.type() == Thunk.class;
    Ir bound = bounded(site, isThunk ? value : as(site, var.type(), value));
    Ir rest = bounded(site, body);
    CodeFacts facts = bound.facts().then(rest.facts().binding(var));
    return new Ir.Let(var, bound, rest, rest.type(), facts.sized(facts.size() + 2));
  }

  public static Ir choice(CodeSite site, Ir test, Ir then, Ir otherwise) {
    Ir condition = as(site, boolean.class, test);
    if (condition instanceof Ir.Literal literal) {
      return (Boolean) literal.value() ? then : otherwise;
    }
    Class<?> type = join(unboxed(then).type(), unboxed(otherwise).type());
    condition = bounded(site, condition);
    Ir yes = bounded(site, as(site, type, then));
    Ir no = bounded(site, as(site, type, otherwise));
    CodeFacts facts = condition.facts().then(yes.facts().or(no.facts()));
    return new Ir.If(condition, yes, no, type, facts.sized(facts.size() + 4));
  }

  private static Class<?> join(Class<?> a, Class<?> b) {
    if (a == b) {
      return a;
    }
    return isValue(a) && isValue(b) ? Value.class : Object.class;
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive() || Value.class.isAssignableFrom(type);
  }

  public static Ir and(CodeSite site, Ir first, Ir second) {
    return choice(site, first, as(site, boolean.class, second), FALSE);
  }

  public static Ir or(CodeSite site, Ir first, Ir second) {
    return choice(site, first, TRUE, as(site, boolean.class, second));
  }

  /**
   * Returns {@code shortcut \/ code}, where the shortcut has the code run later. So a lazy name
   * that the code needs is still sure to be needed.
   */
  public static Ir unless(CodeSite site, Ir shortcut, Ir code) {
    Ir truth = as(site, boolean.class, code);
    return new Ir.If(shortcut, TRUE, truth, boolean.class, shortcut.facts().then(truth.facts()));
  }

  public static Ir not(CodeSite site, Ir code) {
    return choice(site, code, FALSE, TRUE);
  }

  public static Ir exists(CodeSite site, Var var, Ir set, Ir body) {
    Ir elements = bounded(site, as(site, SetValue.class, set));
    Ir test = bounded(site, as(site, boolean.class, body));
    CodeFacts facts = elements.facts().then(test.facts().binding(var).maybe());
    return new Ir.Exists(var, elements, test, site, facts.sized(facts.size() + 40));
  }

  public static Ir values(CodeSite site, List<Ir> items) {
    if (items.size() <= MAX_ARRAY_ITEMS) {
      return array(site, Value[].class, items);
    }
    int half = items.size() / 2;
    Ir front = values(site, items.subList(0, half));
    Ir back = values(site, items.subList(half, items.size()));
    return invoke(site, AS_VALUES, invoke(site, JOIN, front, back));
  }

  public static Ir array(CodeSite site, Class<?> type, List<Ir> items) {
    List<Ir> operands = new ArrayList<>(items.size());
    CodeFacts facts = CodeFacts.NONE.sized(5 + 4 * items.size());
    for (Ir item : items) {
      Ir operand = bounded(site, as(site, type.getComponentType(), item));
      operands.add(operand);
      facts = facts.then(operand.facts());
    }
    return new Ir.Array(operands, type, facts);
  }
}
