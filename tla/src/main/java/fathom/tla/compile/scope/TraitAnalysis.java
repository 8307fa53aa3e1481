package fathom.tla.compile.scope;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Primitive;
import fathom.tla.stdlib.natives.TlcModule;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out what an expression may do, through all the definitions that it uses. An operator is
 * taken to have the traits of its body and of all its arguments.
 */
public final class TraitAnalysis {
  public static final int STATE = 1;
  public static final int ACTION = 2;
  public static final int TEMPORAL = 4;
  public static final int USES_ENABLED = 8;

  /** As part of an action, it may hold in more than one way. */
  public static final int BRANCHES = 16;

  /** It is a function whose body {@link #BRANCHES}. */
  private static final int BRANCHES_IF_APPLIED = 32;

  /** Each evaluation of it may draw a random value. */
  public static final int DRAWS = 64;

  /** It may set a register. */
  public static final int SERIAL = 1 << 11;

  /** It may reach an {@code Assert}. */
  public static final int ASSERTS = 1 << 12;

  /** It uses a name that was bound with this trait. */
  public static final int VARIES = 1 << 13;

  /** It mentions a variable, where {@link #STATE} may also stand for a register. */
  public static final int VARIABLE = 1 << 14;

  /** It may read one of the job's files. */
  public static final int READS_FILE = 1 << 15;

  public static final int NOT_CONSTANT = STATE | ACTION | TEMPORAL;

  private static final Primitive ASSERT = Primitive.of(TlcModule.class, "assertThat");

  private final NameLookup lookup;
  private final Map<Binding.Defined, Integer> known = new HashMap<>();
  private final Set<Definition> recursive = new HashSet<>();
  private final List<Binding.Defined> open = new ArrayList<>();

  /** The outermost open definition that the current one has used again. */
  private int cycleStart = Integer.MAX_VALUE;

  /** The lowering asks at each level of an expression, which would be quadratic in a long chain. */
  private final IdentityHashMap<Expr, Recent> recent = new IdentityHashMap<>();

  /** The finished members of open cycles. Going through them again would be exponential. */
  private final Map<Binding.Defined, Partial> partial = new HashMap<>();

  private record Recent(Scope scope, int traits) {}

  private record Partial(int traits, int cycleStart) {}

  TraitAnalysis(NameLookup lookup) {
    this.lookup = lookup;
  }

  public boolean has(ScopedExpr term, int traits) {
    return (traits(term.expr(), term.scope()) & traits) != 0;
  }

  public boolean has(Binding.Defined defined, int traits) {
    return (traits(defined) & traits) != 0;
  }

  /** Whether any argument of an applied symbol has one of the traits. */
  public boolean anyArgumentHas(ScopedExpr use, int traits) {
    return use.arguments().stream().anyMatch(argument -> has(argument, traits));
  }

  public boolean isConstant(ScopedExpr term) {
    return !has(term, NOT_CONSTANT);
  }

  public boolean isRecursive(Binding.Defined defined) {
    traits(defined);
    return recursive.contains(defined.definition());
  }

  private int traits(Expr expr, Scope scope) {
    if (expr instanceof Expr.Builtin builtin) {
      Recent last = recent.get(expr);
      if (last != null && last.scope() == scope) {
        return last.traits();
      }
      int traits = traitsOfBuiltin(builtin, scope);
      if (cycleStart == Integer.MAX_VALUE) {
        recent.put(expr, new Recent(scope, traits));
      }
      return traits;
    }
    if (expr instanceof Expr.Substitution substitution) {
      return traits(substitution.body(), lookup.instance(substitution, scope));
    }
    if (expr instanceof Expr.OperatorArgument operator) {
      return traits(lookup.find(operator.symbol(), scope));
    }
    int traits = 0;
    for (Expr child : SyntaxQueries.children(expr)) {
      traits |= traits(child, scope);
    }
    if (expr instanceof Expr.Apply apply) {
      Binding meaning = lookup.find(apply.symbol(), scope);
      traits |= traits(meaning);
      return meaning instanceof Binding.Defined defined && isOpaque(apply, defined, traits)
          ? traits & ~BRANCHES
          : traits;
    }
    if (expr instanceof Expr.Binding binding) {
      return switch (binding.binder()) {
        case EXISTS -> traits | BRANCHES;
        case FOR_ALL -> traits;
        case TEMPORAL_EXISTS, TEMPORAL_FOR_ALL -> traits | TEMPORAL;
        case FUNCTION -> asFunction(traits);
        default -> traits & ~BRANCHES;
      };
    }
    if (expr instanceof Expr.RecursiveFunction) {
      return asFunction(traits);
    }
    return expr instanceof Expr.Let ? traits : traits & ~BRANCHES;
  }

  /** TLC does not look inside a native operator, nor a constant that it computed at the start. */
  private boolean isOpaque(Expr.Apply use, Binding.Defined defined, int traits) {
    Definition definition = defined.definition();
    return lookup.nativeOf(definition) != null
        || (definition == use.symbol()
            && definition.arity() == 0
            && defined.scope() == lookup.root
            && definition.isTopLevel()
            && (traits & NOT_CONSTANT) == 0);
  }

  private static int asFunction(int traits) {
    return (traits & BRANCHES) == 0 ? traits : (traits & ~BRANCHES) | BRANCHES_IF_APPLIED;
  }

  private int traitsOfBuiltin(Expr.Builtin builtin, Scope scope) {
    int traits = 0;
    List<Expr> arguments = builtin.arguments();
    for (int i = 0; i < arguments.size(); i++) {
      boolean isTest =
          switch (builtin.operator()) {
            case AND, OR -> false;
            case IF, IMPLIES -> i == 0;
            case CASE -> i % 2 == 0 && i + 1 < arguments.size();
            case BOX_ACTION, ANGLE_ACTION -> i == 1;
            default -> true;
          };
      traits |= traits(arguments.get(i), scope) & (isTest ? ~BRANCHES : -1);
    }
    return switch (builtin.operator()) {
      case OR -> traits | BRANCHES;
      case APPLY -> (traits & BRANCHES_IF_APPLIED) == 0 ? traits : traits | BRANCHES;
      case BOX_ACTION -> traits | ACTION | BRANCHES;
      case PRIME, UNCHANGED, ANGLE_ACTION -> traits | ACTION;
      // Like ENABLED, it has states of its own, in which an argument means something else.
      case COMPOSE -> traits | ACTION | USES_ENABLED;
      case ENABLED -> (traits & ~ACTION) | STATE | USES_ENABLED;
      case ALWAYS, EVENTUALLY, LEADS_TO, WHILE_PLUS -> traits | TEMPORAL;
      case WEAK_FAIRNESS, STRONG_FAIRNESS -> traits | TEMPORAL | USES_ENABLED;
      default -> traits;
    };
  }

  private int traits(@Nullable Binding meaning) {
    if (meaning instanceof Binding.Named named) {
      if (named.definition != null) {
        return traits(named.asDefined());
      }
      int traits = named.traits >= 0 ? named.traits : traits(named.term.expr(), named.term.scope());
      named.traits = cycleStart == Integer.MAX_VALUE ? traits : -1;
      return traits;
    }
    if (meaning instanceof Binding.Defined defined) {
      return traitsOfDefinition(defined);
    }
    if (meaning instanceof Binding.Bound bound) {
      return bound.traits();
    }
    return meaning == null ? 0 : STATE | VARIABLE;
  }

  private int traitsOfDefinition(Binding.Defined defined) {
    Integer cached = known.get(defined);
    if (cached != null) {
      return cached;
    }
    Primitive primitive = lookup.nativeOf(defined.definition());
    if (primitive != null) {
      return ((primitive.effects() & CodeFacts.STATEFUL) != 0 ? STATE : 0)
          | ((primitive.effects() & CodeFacts.DRAWS) != 0 ? DRAWS : 0)
          | ((primitive.effects() & CodeFacts.SERIAL) != 0 ? SERIAL : 0)
          | ((primitive.effects() & CodeFacts.READS_FILE) != 0 ? READS_FILE : 0)
          | (primitive.method().equals(ASSERT.method()) ? ASSERTS : 0);
    }
    Partial seen = partial.get(defined);
    int depth = seen != null ? seen.cycleStart() : depthOf(defined);
    if (depth >= 0) {
      cycleStart = Math.min(cycleStart, depth);
      open.subList(depth, open.size()).forEach(each -> recursive.add(each.definition()));
      return seen != null ? seen.traits() : 0;
    }
    int outerStart = cycleStart;
    cycleStart = Integer.MAX_VALUE;
    open.add(defined);
    int traits = traits(defined.definition().body(), defined.scope());
    open.remove(open.size() - 1);
    Definition definition = defined.definition();
    if (definition.isTopLevel() && definition.arity() == 0 && (traits & NOT_CONSTANT) == 0) {
      // A module's constant is drawn once.
      traits &= ~DRAWS;
    }
    // Inside a cycle, only its outermost definition has seen all of it.
    if (cycleStart >= open.size()) {
      known.put(defined, traits);
      cycleStart = Integer.MAX_VALUE;
      partial.values().removeIf(each -> each.cycleStart() >= open.size());
    } else {
      partial.replaceAll(
          (key, each) ->
              each.cycleStart() >= open.size() ? new Partial(each.traits(), cycleStart) : each);
      partial.put(defined, new Partial(traits, cycleStart));
    }
    cycleStart = Math.min(cycleStart, outerStart);
    return traits;
  }

  private int depthOf(Binding.Defined defined) {
    for (int depth = 0; depth < open.size(); depth++) {
      Binding.Defined other = open.get(depth);
      if (other.definition() == defined.definition()
          && (other.scope().module == defined.scope().module || open.size() - depth > 1000)) {
        return depth;
      }
    }
    return -1;
  }
}
