package fathom.tla.step;

import fathom.tla.compile.part.Part;
import fathom.tla.value.EvalError;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of what is checked on a step, and in which order. The search, simulations and
 * replays all use it, and differ only in how they evaluate a {@link Conjunction}.
 *
 * <ol>
 *   <li>The action properties are checked on every step, even one that a constraint excludes.
 *   <li>The state constraints are evaluated in the successor.
 *   <li>If those hold, the action constraints are evaluated on the step.
 *   <li>If a constraint excludes the successor, its invariants are checked at once, since nothing
 *       will see it again.
 * </ol>
 *
 * <p>The caller checks the invariants of an allowed successor, with {@link #invariantsHoldAfter} or
 * once it is the current state. That lets a search deduplicate it first.
 */
public final class StepRules {
  /** All the parts of one role, evaluated on the cursor's current state and its primed state. */
  public interface Conjunction {
    boolean isEmpty();

    /** Evaluates the parts. An error in one may be thrown. */
    boolean hold();

    /**
     * Whether their value follows from the state and its depth, and evaluating them does nothing
     * else.
     */
    default boolean isRepeatable() {
      return false;
    }

    /** Takes the current state as the one that {@link #surelyHoldAfter} starts from. */
    default void anchor() {}

    /** Whether they held at the anchor, and a step from there changes nothing that they read. */
    default boolean surelyHoldAfter(int[] steps, int at) {
      return false;
    }

    /** Drops all that depends on the ids of the cursor's table. */
    default void clear() {}
  }

  /** Whether the constraints allow a step, and whether it breaks a rule. */
  public enum Judgement {
    ALLOWED,
    EXCLUDED,
    ALLOWED_BUT_VIOLATING,
    EXCLUDED_AND_VIOLATING;

    public boolean isAllowed() {
      return this == ALLOWED || this == ALLOWED_BUT_VIOLATING;
    }

    public boolean isViolating() {
      return this == ALLOWED_BUT_VIOLATING || this == EXCLUDED_AND_VIOLATING;
    }
  }

  private final StateCursor cursor;
  private final Conjunction actionProperties;
  private final Conjunction constraints;
  private final Conjunction actionConstraints;
  private final Conjunction invariants;
  private final boolean readsPrimedState;
  private final boolean allowsEveryStep;
  private final boolean checksDeadlock;

  /** Null if the rules of a state must be evaluated each time. */
  private final @Nullable JudgedStates judged;

  public StepRules(
      ExplorationPlan plan, StateCursor cursor, Function<Part.Role, Conjunction> conjunctions) {
    this.cursor = cursor;
    actionProperties = conjunctions.apply(Part.Role.STEP_PROPERTY);
    constraints = conjunctions.apply(Part.Role.CONSTRAINT);
    actionConstraints = conjunctions.apply(Part.Role.ACTION_CONSTRAINT);
    invariants = conjunctions.apply(Part.Role.INVARIANT);
    readsPrimedState = !actionProperties.isEmpty() || !actionConstraints.isEmpty();
    allowsEveryStep = !readsPrimedState && constraints.isEmpty();
    checksDeadlock = plan.checksDeadlock();
    judged = constraints.isRepeatable() && invariants.isRepeatable() ? new JudgedStates() : null;
  }

  /**
   * Evaluates the constraints in the current state, so that {@link #check} can skip them after a
   * step that changes nothing that they read. A caller that does this must do it in every state
   * whose steps it checks.
   */
  public void anchorConstraints() {
    if (!constraints.isEmpty()) {
      constraints.anchor();
    }
  }

  /** Checks the step that the cursor last hashed. It runs for every step, and allocates nothing. */
  public Judgement check(int[] steps, int at) {
    // Small enough for the JIT to inline, so that the usual step costs one test.
    return allowsEveryStep ? Judgement.ALLOWED : judge(steps, at);
  }

  private Judgement judge(int[] steps, int at) {
    boolean holds = true;
    if (readsPrimedState) {
      cursor.prime(steps, at);
      holds = actionProperties.hold();
    }
    boolean isInBounds = constraints.isEmpty() || constraints.surelyHoldAfter(steps, at);
    int facts = isInBounds ? JudgedStates.ALLOWED : judgeSuccessor(steps, at);
    if ((facts & JudgedStates.ALLOWED) != 0 && (!readsPrimedState || actionConstraints.hold())) {
      return holds ? Judgement.ALLOWED : Judgement.ALLOWED_BUT_VIOLATING;
    }
    holds &=
        (facts & JudgedStates.EXCLUDED) != 0
            ? (facts & JudgedStates.SAFE) != 0
            : invariantsHoldAfter(steps, at);
    return holds ? Judgement.EXCLUDED : Judgement.EXCLUDED_AND_VIOLATING;
  }

  /** Evaluates the state constraints in the successor and, if they exclude it, the invariants. */
  private int judgeSuccessor(int[] steps, int at) {
    int facts = knownOfSuccessor();
    if ((facts & (JudgedStates.ALLOWED | JudgedStates.EXCLUDED)) != 0) {
      return facts;
    }
    cursor.peek(steps, at);
    try {
      return note(
          constraints.hold() ? JudgedStates.ALLOWED : JudgedStates.EXCLUDED | checkInvariants());
    } finally {
      cursor.unpeek();
    }
  }

  /** Checks the invariants in the successor that the cursor last hashed. */
  public boolean invariantsHoldAfter(int[] steps, int at) {
    if ((knownOfSuccessor() & JudgedStates.SAFE) != 0) {
      return true;
    }
    cursor.peek(steps, at);
    try {
      return note(checkInvariants()) != 0;
    } finally {
      cursor.unpeek();
    }
  }

  private int checkInvariants() {
    return invariants.hold() ? JudgedStates.SAFE : 0;
  }

  private int knownOfSuccessor() {
    return judged == null ? 0 : judged.find(cursor.nextHigh, cursor.nextLow, cursor.depth);
  }

  private int note(int facts) {
    if (judged != null) {
      judged.add(facts);
    }
    return facts;
  }

  /** Whether the invariants have a value in the current state, and are true. */
  public boolean invariantsSurelyHold() {
    try {
      return invariants.hold();
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  /**
   * Whether a state is a deadlock that must be reported.
   *
   * @param hasSteps whether it has any step, even one that stutters or that a constraint excludes
   */
  public boolean isDeadlock(boolean hasSteps) {
    return checksDeadlock && !hasSteps && !cursor.context.environment().hasLeftOutSteps();
  }

  /** Drops all that depends on the ids of the cursor's table. */
  public void clear() {
    List.of(actionProperties, constraints, actionConstraints, invariants)
        .forEach(Conjunction::clear);
  }
}
