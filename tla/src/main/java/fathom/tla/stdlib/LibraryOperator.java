package fathom.tla.stdlib;

import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Primitive;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An operator of a standard module or of CommunityModules that Fathom runs natively, or refuses.
 *
 * @param owner the class of the native, or null if the operator is refused
 * @param method the native's name. Its parameter types say what it needs, and the compiler converts
 *     the arguments: {@code Value[]} is a sequence, and a {@code Closure} is an operator.
 * @param isPrimitive whether the definition only identifies the operator and is not meant to be
 *     run, as that of {@code +} or {@code Len}. Overriding {@code Nat} leaves those as they are.
 * @param effects its own, apart from those of the operators that it is given
 */
public record LibraryOperator(
    String module,
    String name,
    @Nullable Class<?> owner,
    String method,
    boolean isPrimitive,
    Set<OperatorEffect> effects) {

  /** With no other effects, an operator gives the same value each time within a job. */
  private static final Set<OperatorEffect> REPEATABLE =
      Set.of(
          OperatorEffect.DEPENDS_ON_ORDER,
          OperatorEffect.READS_FILE,
          OperatorEffect.READS_VARIABLE);

  /** Returns a name such as {@code TLC!Print}. */
  public String fullName() {
    return module + "!" + name;
  }

  public boolean has(OperatorEffect effect) {
    return effects.contains(effect);
  }

  /** Whether a run that reaches it ends as unsupported. */
  public boolean isRefused() {
    return owner == null;
  }

  /** Returns the native, with the effects that the optimiser has to respect. */
  @Nullable Primitive code() {
    boolean isPure = REPEATABLE.containsAll(effects);
    int facts =
        (isPure ? 0 : CodeFacts.IMPURE)
            | (has(OperatorEffect.READS_SEARCH) ? CodeFacts.STATEFUL : 0)
            | (has(OperatorEffect.DRAWS) ? CodeFacts.DRAWS : 0)
            | (has(OperatorEffect.READS_FILE) ? CodeFacts.READS_FILE : 0)
            | (has(OperatorEffect.READS_VARIABLE) ? CodeFacts.READS_VARIABLE : 0)
            | (has(OperatorEffect.WRITES_FILE) ? CodeFacts.WRITES_FILE : 0)
            | (has(OperatorEffect.NEEDS_SERIAL_SEARCH) ? CodeFacts.SERIAL : 0);
    return owner == null ? null : Primitive.of(owner, method, facts);
  }
}
