package fathom.tla.compile.part;

import fathom.model.Place;
import fathom.tla.runtime.Closure;

/**
 * A compiled action, or a conjunct of something to check.
 *
 * @param name TLC's name for an action; for all else, the name in the config
 * @param isPure whether its result follows from the state alone
 * @param hasEffects whether it may do more than read the state and its depth
 * @param draws whether it may draw a random value
 * @param delaysEffect whether a lazy argument or {@code LET} value in it may have an effect
 */
public record Part(
    Role role,
    String name,
    Place place,
    Closure code,
    boolean isPure,
    boolean hasEffects,
    boolean draws,
    boolean delaysEffect) {
  /** What a part is for. */
  public enum Role {
    ASSUMPTION,
    INITIAL_PREDICATE,
    ACTION,
    INVARIANT,
    /** The part of a property that speaks of the initial states. */
    INITIAL_PROPERTY,
    /** The {@code [A]_v} of a property's {@code [][A]_v}. */
    STEP_PROPERTY,
    /** A predicate of a state in a temporal formula. */
    STATE_ATOM,
    /** An action in a temporal formula. */
    STEP_ATOM,
    /** The {@code ENABLED <<A>>_v} of a fairness condition. Its place is that of {@code A}. */
    ENABLED_ATOM,
    /** The {@code <<A>>_v} of a fairness condition. Its place is that of {@code A}. */
    TAKEN_ATOM,
    CONSTRAINT,
    ACTION_CONSTRAINT,
    SYMMETRY,
    /** An item of the view that is more than a variable. */
    VIEW_COMPONENT,
    /** Says that there is a view, and where. It is never evaluated. */
    VIEW,
    ALIAS,
    /** What some state must satisfy. */
    GOAL,
    /** What a picture shows of each state. */
    PROJECTION,
    POSTCONDITION;

    /**
     * Whether such a part can affect which states are searched, or which of them are violations.
     */
    public boolean bearsOnSearch() {
      return this != ASSUMPTION && this != POSTCONDITION && this != ALIAS && this != PROJECTION;
    }

    /** Whether such a part is a conjunct of an invariant or of a safety property. */
    public boolean isRule() {
      return this == INVARIANT || this == INITIAL_PROPERTY || this == STEP_PROPERTY;
    }

    /** Whether such a part is tested on a step, and not in a state. */
    public boolean isOfStep() {
      return this == STEP_PROPERTY
          || this == ACTION_CONSTRAINT
          || this == STEP_ATOM
          || this == TAKEN_ATOM;
    }
  }
}
