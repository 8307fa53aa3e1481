package fathom.tla.analysis.flow;

import fathom.tla.analysis.shape.Condition;
import fathom.tla.analysis.shape.Dependencies;

/**
 * When an evaluation may fail, and what decides whether and where it does.
 *
 * @param asserts whether the cause may be an {@code Assert}
 */
record Failure(Condition when, Dependencies decider, boolean asserts) {
  static final Failure NONE = new Failure(Condition.NEVER, Dependencies.NONE);

  Failure(Condition when, Dependencies decider) {
    this(when, decider, false);
  }

  Failure decidedBy(Dependencies other) {
    return new Failure(when, other, asserts);
  }

  boolean isPossible() {
    return when != Condition.NEVER;
  }

  Failure plus(Failure other) {
    if (!isPossible() || !other.isPossible()) {
      return isPossible() ? this : other;
    }
    return new Failure(when.or(other.when), decider.plus(other.decider), asserts || other.asserts);
  }

  /** Returns that of an evaluation which takes place only under a condition. */
  Failure onlyIf(Condition isReached, Dependencies reaching) {
    Condition both = when.and(isReached);
    return both == Condition.NEVER
        ? NONE
        : new Failure(both, decider.plus(reaching).onlyIf(both), asserts);
  }

  boolean isSameAs(Failure other) {
    return when.equals(other.when) && decider.equals(other.decider) && asserts == other.asserts;
  }
}
