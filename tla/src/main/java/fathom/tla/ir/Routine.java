package fathom.tla.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Code that becomes one JVM method. It takes the context, its parameters, and then the names that
 * it uses from around it.
 */
public final class Routine {
  private final List<Var> parameters;
  private final Class<?> type;
  private final Signature signature;
  private @Nullable Ir body;

  /**
   * What a caller needs to know.
   *
   * @param strict for each parameter, whether the caller evaluates it
   */
  public record Signature(CodeFacts facts, List<Boolean> strict) {
    /** Returns the most optimistic guess, from which that of a recursive routine is worked out. */
    public static Signature optimistic(int arity) {
      return new Signature(CodeFacts.NONE, Collections.nCopies(arity, true));
    }

    public static Signature of(List<Var> parameters, Ir body) {
      CodeFacts outside = body.facts();
      List<Boolean> strict = new ArrayList<>();
      for (Var parameter : parameters) {
        strict.add(!parameter.isLazy() || body.facts().needs(parameter));
        outside = outside.binding(parameter);
      }
      return new Signature(outside, strict);
    }

    /** Returns a signature that is safe wherever either is needed: this one if it already is. */
    public Signature covering(Signature other) {
      List<Boolean> both = new ArrayList<>(strict);
      for (int i = 0; i < both.size(); i++) {
        both.set(i, strict.get(i) && other.strict.get(i));
      }
      CodeFacts merged = facts.then(other.facts).maybe();
      boolean same =
          both.equals(strict)
              && merged.effects() == facts.effects()
              && merged.free().list().equals(facts.free().list());
      return same ? this : new Signature(merged, both);
    }
  }

  /** Declares a routine that can be called before it has a body. */
  public Routine(List<Var> parameters, Class<?> type, Signature signature) {
    this.parameters = parameters;
    this.type = type;
    this.signature = signature;
  }

  public static Routine of(List<Var> parameters, Ir body) {
    Routine routine = new Routine(parameters, body.type(), Signature.of(parameters, body));
    routine.define(body);
    return routine;
  }

  public void define(Ir code) {
    body = code;
  }

  public boolean isDefined() {
    return body != null;
  }

  public List<Var> parameters() {
    return parameters;
  }

  /** Returns the type under which a parameter is passed. */
  public Class<?> parameterType(int index) {
    return signature.strict().get(index) ? parameters.get(index).type() : Object.class;
  }

  public List<Var> captured() {
    return facts().free().list();
  }

  public Class<?> type() {
    return type;
  }

  public CodeFacts facts() {
    return signature.facts();
  }

  public Ir body() {
    return Objects.requireNonNull(body);
  }
}
