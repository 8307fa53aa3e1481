package fathom.tla.compile.lower;

import fathom.tla.compile.scope.Binding;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Primitive;
import fathom.tla.stdlib.LibraryOperator;
import fathom.tla.stdlib.external.IoUtilsModule;
import fathom.tla.stdlib.external.JsonModule;
import fathom.tla.stdlib.external.RegisterOperators;
import fathom.tla.stdlib.external.TlcExtModule;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import fathom.tla.syntax.Spec;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers the natives that reach outside the state, whose effects depend on how they are used. */
public final class ExternalCalls {
  private static final int REGISTER = CodeFacts.IMPURE | CodeFacts.STATEFUL | CodeFacts.SERIAL;
  private static final Primitive COUNT_POSSIBLE =
      Primitive.of(RegisterOperators.class, "countPossible", REGISTER);
  private static final Primitive WAS_POSSIBLE =
      Primitive.of(RegisterOperators.class, "wasPossible", REGISTER);
  private static final Primitive CACHED = Primitive.of(TlcExtModule.class, "cached", REGISTER);
  private static final Primitive HAS_VARIABLE =
      Primitive.of(IoUtilsModule.class, "hasVariable", CodeFacts.READS_VARIABLE);
  private static final Primitive VARIABLE =
      Primitive.of(IoUtilsModule.class, "variable", CodeFacts.READS_VARIABLE);

  private final Lowering lowering;
  private final boolean mayWrite;
  private boolean simulates;

  ExternalCalls(Lowering lowering, Spec spec) {
    this.lowering = lowering;
    mayWrite = spec.inputs().outputDirectory() != null;
  }

  /** Makes the code from here on that of a simulation, where it is serial for fewer reasons. */
  public void simulate() {
    simulates = true;
  }

  /** Whether a simulation is being compiled. */
  public boolean simulates() {
    return simulates;
  }

  /** Calls the native of a library's definition. */
  Ir call(CodeSite site, Definition definition, Primitive primitive, List<Ir> arguments) {
    LibraryOperator operator = lowering.library.operator(definition);
    String name = operator == null ? "" : operator.fullName();
    if (name.equals("TLCExt!TLCDefer")) {
      Ir later = ActionCalls.asClosure(site, simulates ? arguments.get(0) : IrBuilder.TRUE);
      return IrBuilder.invoke(
          site, simulates ? Primitive.of(primitive.method(), REGISTER) : primitive, later);
    } else if (name.equals("TLCExt!AssertError")) {
      return IrBuilder.invoke(
          site, primitive, arguments.get(0), ActionCalls.asClosure(site, arguments.get(1)));
    } else if (name.equals("Sequences!Head")) {
      return IrBuilder.invoke(
          site, primitive, lowering.logCalls.beforeHead(site, arguments.get(0)));
    }
    int effects = primitive.effects();
    if (simulates && isOfOneBehaviour(name, arguments)) {
      effects &= ~CodeFacts.SERIAL;
    } else if (name.equals("TLC!TLCGet") && mayDependOnOrder(arguments.get(0))) {
      effects |= CodeFacts.SERIAL;
    } else if (mayWrite && !simulates && (effects & CodeFacts.WRITES_FILE) != 0) {
      effects |= CodeFacts.SERIAL;
    } else if (mayWrite && (effects & CodeFacts.READS_FILE) != 0) {
      // The spec may change the file between two reads.
      effects |= CodeFacts.IMPURE;
    }
    Primitive used =
        effects == primitive.effects() ? primitive : Primitive.of(primitive.method(), effects);
    return IrBuilder.invoke(site, used, arguments);
  }

  /**
   * Lowers {@code ToJsonObject} of a tuple or a function constructor, or returns null for any other
   * use. TLC makes an object of the first, and an array of the second if it is a sequence.
   */
  @Nullable Ir jsonObject(Definition definition, ScopedExpr use) {
    Primitive general =
        definition.name().equals("ToJsonObject") && definition.module().equals("Json")
            ? lowering.resolver.nativeOf(definition)
            : null;
    if (general == null || general.method().getDeclaringClass() != JsonModule.class) {
      return null;
    }
    ScopedExpr argument = use.arguments().get(0);
    ScopedExpr built = lowering.resolver.unfold(argument);
    boolean isFunction =
        built.expr() instanceof Expr.Binding binding && binding.binder() == Expr.Binder.FUNCTION;
    if (!isFunction && !built.is(Operator.TUPLE)) {
      return null;
    }
    String method = isFunction ? "toJson" : "tupleToJsonObject";
    return IrBuilder.invoke(
        use.site(),
        Primitive.of(JsonModule.class, method, general.effects()),
        lowering.value(argument));
  }

  /**
   * Whether this is a {@code TLCCache} whose caching shows, as that of a constant with effects
   * does.
   */
  boolean mustCache(Definition definition, ScopedExpr use) {
    return definition.name().equals("TLCCache")
        && definition.module().equals("TLCExt")
        && lowering.analysis.has(use.arguments().get(0), TraitAnalysis.SERIAL)
        && !lowering.analysis.has(use.arguments().get(0), TraitAnalysis.VARIABLE);
  }

  Ir cached(ScopedExpr use) {
    CodeSite site = use.site();
    return IrBuilder.invoke(
        site,
        CACHED,
        IrBuilder.literal(site.place().toString()),
        lowering.value(use.arguments().get(1)),
        ActionCalls.asClosure(site, lowering.value(use.arguments().get(0))));
  }

  /** Whether a call needs nothing of other behaviours, nor the path of its own. */
  private static boolean isOfOneBehaviour(String operator, List<Ir> arguments) {
    return (operator.equals("TLC!TLCGet") || operator.equals("TLC!TLCSet"))
        && arguments.get(0) instanceof Ir.Literal literal
        && literal.value() instanceof StringValue key
        && List.of("exit", "duration", "diameter").contains(key.text);
  }

  /** A register does not, unless the search sets it, and then that makes the search serial. */
  private static boolean mayDependOnOrder(Ir key) {
    if (key instanceof Ir.Literal literal && literal.value() instanceof StringValue name) {
      return RegisterOperators.ORDERED_KEYS.contains(name.text);
    }
    return IrBuilder.unboxed(key).type() != int.class;
  }

  /** Lowers {@code name \in DOMAIN IOEnv}, or returns null for any other membership. */
  @Nullable Ir member(ScopedExpr term) {
    ScopedExpr set = lowering.resolver.unfold(term.operand(1));
    return set.is(Operator.DOMAIN) && isEnvironment(set.operand(0))
        ? IrBuilder.invoke(term.site(), HAS_VARIABLE, lowering.value(term.operand(0)))
        : null;
  }

  /** Lowers {@code IOEnv[name]}, or returns null for any other application. */
  @Nullable Ir variable(ScopedExpr term, Ir key) {
    return isEnvironment(term.operand(0)) ? IrBuilder.invoke(term.site(), VARIABLE, key) : null;
  }

  private boolean isEnvironment(ScopedExpr term) {
    LibraryOperator operator =
        lowering.resolver.applied(lowering.resolver.unfold(term)) instanceof Binding.Defined it
            ? lowering.library.operator(it.definition())
            : null;
    return operator != null && operator.fullName().equals("IOUtils!IOEnv");
  }

  /** Returns a constraint that counts where a predicate under {@code _POSSIBLE} holds. */
  public Ir countPossible(String name, ScopedExpr predicate) {
    return IrBuilder.invoke(
        predicate.site(), COUNT_POSSIBLE, text(name), lowering.truth(predicate));
  }

  /** Returns the postcondition that it has held somewhere. */
  public Ir wasPossible(String name, CodeSite site) {
    return IrBuilder.invoke(site, WAS_POSSIBLE, text(name));
  }

  private Ir text(String name) {
    Value value = lowering.names.string(name);
    return IrBuilder.literal(value);
  }
}
