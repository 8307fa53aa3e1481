package fathom.tla.oracle;

import java.util.ArrayList;
import java.util.List;

/**
 * What a random expression may use.
 *
 * @param variables those that an {@code ENABLED} may assign
 * @param mayPrime whether every variable has a next value
 */
record NamesInScope(List<Name> names, List<Name> variables, boolean mayPrime) {
  static final int CONSTANT = 0;
  static final int STATE = 1;
  static final int ACTION = 2;
  static final NamesInScope EMPTY = new NamesInScope(List.of(), List.of(), false);

  /**
   * A value or an operator.
   *
   * @param parameters their levels bound those of the arguments
   */
  record Name(String text, Type type, int level, List<Name> parameters) {
    Name(String text, Type type, int level) {
      this(text, type, level, List.of());
    }

    Name as(String other, int otherLevel) {
      return new Name(other, type, otherLevel, parameters);
    }
  }

  NamesInScope with(Name name) {
    return with(List.of(name));
  }

  NamesInScope with(List<Name> more) {
    List<Name> all = new ArrayList<>(names);
    all.addAll(more);
    return new NamesInScope(all, variables, mayPrime);
  }

  NamesInScope withVariables(List<Name> declared) {
    return new NamesInScope(with(declared).names, declared, false);
  }

  NamesInScope withPrimes(List<Name> assigned) {
    return with(assigned.stream().map(name -> name.as(name.text() + "'", ACTION)).toList());
  }

  /** Returns the scope of a formula about a given step. */
  NamesInScope onStep() {
    return new NamesInScope(withPrimes(variables).names, variables, true);
  }

  NamesInScope upTo(int level) {
    List<Name> kept = names.stream().filter(name -> name.level() <= level).toList();
    return new NamesInScope(
        kept, level == CONSTANT ? List.of() : variables, mayPrime && level == ACTION);
  }

  /** Returns the highest level that an expression in it can have. */
  int level() {
    return names.stream().mapToInt(Name::level).max().orElse(CONSTANT);
  }
}
