package fathom.tla.stdlib;

import fathom.model.input.JavaCode;
import fathom.tla.ir.CodeFacts;
import fathom.tla.ir.Primitive;
import fathom.tla.override.JavaOverride;
import fathom.tla.override.UserClasses;
import fathom.tla.runtime.Operations;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a spec's definitions are operators of the {@link Registry}.
 *
 * <p>A definition is one if it has the operator's name, stands in a module of the right name, and
 * has the {@link DefinitionDigest} of a definition that the operator was tested against. Any other
 * is compiled as it is written, and has only the effects of what it uses.
 */
public final class Library {
  private static final Primitive REFUSAL = Primitive.of(Operations.class, "refuse");

  /** Nothing is assumed of a user's code, so it is called each time, as in TLC. */
  private static final Primitive JAVA_CALL =
      Primitive.of(JavaOverride.Call.class, "run", CodeFacts.IMPURE);

  private final Set<Symbol> replaced;
  private final Set<String> javaOverrides;
  private final UserClasses userClasses;
  private final BiPredicate<LibraryOperator, String> isTested;
  private final Map<Definition, Optional<LibraryOperator>> operators = new HashMap<>();
  private final Map<Definition, Optional<Primitive>> natives = new HashMap<>();
  private final Map<Definition, Optional<JavaOverride>> overrides = new HashMap<>();

  /** Makes the library of one spec. It is not for use by several threads. */
  public Library(Spec spec) {
    this(
        spec.overrides().keySet(),
        Set.copyOf(spec.javaOverrides()),
        new UserClasses(spec.javaCode(), spec.names()),
        TestedDefinitions::contains);
  }

  /** Makes the library of a spec with no config and no Java code. */
  Library(BiPredicate<LibraryOperator, String> isTested) {
    this(Set.of(), Set.of(), new UserClasses(JavaCode.NONE, List.of()), isTested);
  }

  private Library(
      Set<Symbol> replaced,
      Set<String> javaOverrides,
      UserClasses userClasses,
      BiPredicate<LibraryOperator, String> isTested) {
    this.replaced = replaced;
    this.javaOverrides = javaOverrides;
    this.userClasses = userClasses;
    this.isTested = isTested;
  }

  /**
   * Returns the operator that a definition stands for, in whatever instance it is used, or null.
   * The operator takes the last {@link Definition#exportedArity} arguments. If the config replaces
   * the definition itself, the caller has to follow that first.
   */
  public @Nullable LibraryOperator operator(Definition definition) {
    Optional<LibraryOperator> found = operators.get(definition);
    if (found == null) {
      // No library operators use each other in a circle, so one that is met again is none.
      operators.put(definition, Optional.empty());
      found = Optional.ofNullable(recognize(definition));
      operators.put(definition, found);
    }
    return found.orElse(null);
  }

  /** Returns the code that runs in place of a definition, which may be a refusal, or null. */
  public @Nullable Primitive find(Definition definition) {
    return natives.computeIfAbsent(definition, it -> Optional.ofNullable(code(it))).orElse(null);
  }

  public static boolean isRefusal(Primitive primitive) {
    return primitive == REFUSAL;
  }

  /** Says why a run that reaches a refused definition ends. */
  public String describe(Definition definition) {
    LibraryOperator known = operator(definition);
    if (known != null && known.has(OperatorEffect.RUNS_COMMAND)) {
      return "a spec runs no command, so " + fullName(definition);
    }
    return operator(definition) == null && override(definition) instanceof JavaOverride.Refused java
        ? "the Java override of " + fullName(definition) + " (" + java.advice() + ")"
        : fullName(definition);
  }

  /** Returns the user's Java code for a definition, or null if it has none. */
  public @Nullable JavaOverride override(Symbol symbol) {
    if (!(symbol instanceof Definition definition)
        || definition.exportedArity() < 0
        || !javaOverrides.contains(fullName(definition))) {
      return null;
    }
    return overrides
        .computeIfAbsent(
            definition,
            it ->
                Optional.ofNullable(
                    userClasses.find(it.module(), it.simpleName(), it.exportedArity())))
        .orElse(null);
  }

  private @Nullable Primitive code(Definition definition) {
    LibraryOperator operator = operator(definition);
    if (operator != null) {
      return operator.isRefused() ? REFUSAL : operator.code();
    } else if (runsJava(definition)) {
      return JAVA_CALL;
    }
    return isOverriddenInJava(definition) ? REFUSAL : null;
  }

  private boolean isOverriddenInJava(Symbol symbol) {
    return override(symbol) != null;
  }

  private boolean runsJava(Symbol symbol) {
    return override(symbol) instanceof JavaOverride.Call;
  }

  private @Nullable LibraryOperator recognize(Definition definition) {
    if (definition.exportedArity() < 0 || runsJava(definition)) {
      return null;
    }
    LibraryOperator candidate = Registry.named(fullName(definition));
    if (candidate != null) {
      return standsFor(candidate, definition) ? candidate : null;
    }
    return javaOverrides.isEmpty() ? null : recognizeCopy(definition);
  }

  /**
   * Recognises a library's definition that was copied into another module and overridden in Java
   * there. The native runs in place of the override, which would be refused. A copy without an
   * override runs as it is written.
   */
  private @Nullable LibraryOperator recognizeCopy(Definition definition) {
    for (LibraryOperator candidate : Registry.all()) {
      if (!candidate.isPrimitive()
          && candidate.name().equals(definition.simpleName())
          && standsFor(candidate, definition)
          && (isOverriddenInJava(definition)
              || DefinitionDigest.of(definition, this::isOverriddenInJava, this::operator)
                  == null)) {
        return candidate;
      }
    }
    return null;
  }

  private boolean standsFor(LibraryOperator operator, Definition definition) {
    Predicate<Symbol> isChanged =
        symbol -> !operator.isPrimitive() && (replaced.contains(symbol) || runsJava(symbol));
    String digest = DefinitionDigest.of(definition, isChanged, this::operator);
    return digest != null && isTested.test(operator, digest);
  }

  private static String fullName(Definition definition) {
    return definition.module() + "!" + definition.simpleName();
  }
}
