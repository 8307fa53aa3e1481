package fathom.tla.expand;

import fathom.tla.compile.part.Part;
import fathom.tla.compile.part.TemporalSpec;
import fathom.tla.memo.Memo;
import fathom.tla.query.Queries;
import fathom.tla.runtime.EvalContext;
import fathom.tla.runtime.EvalEnvironment;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.Redraws;
import fathom.tla.step.StateCursor;
import fathom.tla.value.EvalError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Works out the labels of the edges from the cursor's state.
 *
 * <p>Testing {@code <<A>>_v} on a step reads both states whole, which no memo can spare. So the
 * steps of a fair action are listed instead, as those of the next-state relation are, and looked up
 * by fingerprint. In a state where that fails, as when the action leaves a variable open, its two
 * atoms are evaluated like any others. An error in an atom is thrown, unless {@link UndefinedAtoms}
 * excuses it.
 */
public final class EdgeLabeller {
  /** An action may allow far more steps than the model takes. */
  private static final int MAX_LISTED_INTS = 1 << 14;

  private final StateCursor cursor;

  /** Separate from the cursor's, so that running a fair action does not count in the coverage. */
  private final EvalContext context;

  private final UndefinedAtoms undefined;
  private final TemporalSpec.FairAction[] actions;
  private final TemporalSpec.Atom[] stateAtoms;
  private final TemporalSpec.Atom[] stepAtoms;

  /** The {@code ENABLED} of each action that other draws than those listed may enable. */
  private final TemporalSpec.Atom[] enabledByDraws;

  /** The parts that are listed, and the index of each one's action. */
  private final List<Part> parts = new ArrayList<>();

  private final IntList actionOfPart = new IntList();
  private final boolean isGivenNext;
  private final Memo listings;
  private final Memo ofStates;
  private final Memo ofSteps;

  private final IntList listed = new IntList();
  private final IntList trueBits = new IntList();

  /** The actions that could not be listed in this state. */
  private final BitSet unlisted = new BitSet();

  private final StepLabels taken;
  private final long[] stateLabel;
  private final long[] label;
  private @Nullable Part running;

  /**
   * Makes a labeller.
   *
   * @param budgetBytes for its memos; 0 for none
   * @param isGivenNext whether {@link #enter} is given the steps of the next-state relation
   */
  public EdgeLabeller(
      ExplorationPlan plan, StateCursor cursor, long budgetBytes, boolean isGivenNext) {
    this.cursor = cursor;
    this.isGivenNext = isGivenNext;
    TemporalSpec temporal = plan.spec().temporal();
    context = plan.spec().newContext(cursor.view);
    Queries.install(context, budgetBytes / 5);
    undefined = new UndefinedAtoms(temporal, cursor, context);
    actions = temporal.actions().toArray(new TemporalSpec.FairAction[0]);
    BitSet ofActions = new BitSet();
    for (int index = 0; index < actions.length; index++) {
      ofActions.set(actions[index].enabled().bit());
      ofActions.set(actions[index].taken().bit());
      for (Part part : isGiven(actions[index]) ? List.<Part>of() : actions[index].parts()) {
        parts.add(part);
        actionOfPart.add(index);
      }
    }
    List<TemporalSpec.Atom> plain =
        temporal.atoms().stream().filter(atom -> !ofActions.get(atom.bit())).toList();
    stateAtoms = plain.stream().filter(atom -> !isOfStep(atom)).toArray(TemporalSpec.Atom[]::new);
    stepAtoms = plain.stream().filter(EdgeLabeller::isOfStep).toArray(TemporalSpec.Atom[]::new);
    enabledByDraws =
        Arrays.stream(actions)
            .map(TemporalSpec.FairAction::enabled)
            .filter(atom -> atom.part().draws())
            .toArray(TemporalSpec.Atom[]::new);
    listings =
        new Memo(parts.size(), cursor.view, this::list, 2 * budgetBytes / 5)
            .forking(context, parts);
    ofStates = memo(stateAtoms, budgetBytes / 5);
    ofSteps = memo(stepAtoms, budgetBytes / 5);
    stateLabel = new long[temporal.liveness().labelWords()];
    label = new long[stateLabel.length];
    taken = new StepLabels(label.length);
  }

  private boolean isGiven(TemporalSpec.FairAction action) {
    return isGivenNext && action.isNext();
  }

  private static boolean isOfStep(TemporalSpec.Atom atom) {
    return atom.part().role().isOfStep();
  }

  private Memo memo(TemporalSpec.Atom[] atoms, long budgetBytes) {
    Memo.Runner runner =
        (index, output) -> {
          if (holds(atoms[index])) {
            output.add(atoms[index].bit());
          }
        };
    return new Memo(atoms.length, cursor.view, runner, budgetBytes);
  }

  /** Returns the atom in which the latest error was thrown. */
  public @Nullable Part running() {
    return running;
  }

  /**
   * Prepares the labels of the cursor's state. It overwrites the cursor's hashed and primed steps.
   *
   * @param next the state's steps, if this labeller is given them
   */
  public void enter(IntList next) {
    EvalEnvironment environment = context.environment();
    environment.copySettings(cursor.context.environment());
    environment.enter(cursor.high, cursor.depth);
    Arrays.fill(stateLabel, 0);
    listed.size = 0;
    unlisted.clear();
    // What a fair action prints, it has printed as part of the next-state relation.
    environment.mute(true);
    listings.collect(listed);
    environment.mute(cursor.context.environment().isMuted());
    taken.clear();
    add(next);
    addListedSteps();
    collect(ofStates, stateLabel);
    for (int i = unlisted.nextSetBit(0); i >= 0; i = unlisted.nextSetBit(i + 1)) {
      evaluate(actions[i].enabled(), stateLabel);
    }
    for (TemporalSpec.Atom enabled : enabledByDraws) {
      if ((stateLabel[enabled.bit() >>> 6] & (1L << enabled.bit())) == 0) {
        evaluate(enabled, stateLabel);
      }
    }
  }

  /** Takes more of the state's steps. All must come before the first label is asked for. */
  void add(IntList next) {
    for (int index = 0; index < actions.length; index++) {
      int size = isGiven(actions[index]) ? next.size : 0;
      for (int at = 0; at < size; at = StateCursor.end(next.items, at)) {
        addFairStep(actions[index], next.items, at);
      }
    }
  }

  /**
   * Lists a part's steps under the index of its action, or, if that fails, one step of weight 0.
   */
  private void list(int part, IntList output) {
    int start = output.size;
    int fairAction = actionOfPart.items[part];
    try {
      context.takeSteps(
          parts.get(part).code(),
          () -> {
            StateCursor.record(context, fairAction, output);
            if (output.size - start > MAX_LISTED_INTS && !actions[fairAction].isNext()) {
              throw new EvalError("the steps are too many to list");
            }
          });
      if (parts.get(part).draws() && !actions[fairAction].isNext()) {
        cursor.redraws.takeSteps(
            context, parts.get(part), () -> StateCursor.record(context, fairAction, output));
      }
    } catch (EvalError | StackOverflowError e) {
      output.size = start;
      output.addAll(StateCursor.NO_STEP, 0, StateCursor.CHANGES);
      output.items[start + StateCursor.ACTION] = fairAction;
    }
  }

  private void addListedSteps() {
    int[] all = listed.items;
    for (int at = 0; at < listed.size; at = StateCursor.end(all, at)) {
      if (all[at + StateCursor.WEIGHT] == 0) {
        unlisted.set(all[at + StateCursor.ACTION]);
      }
    }
    for (int at = 0; at < listed.size; at = StateCursor.end(all, at)) {
      if (!unlisted.get(all[at + StateCursor.ACTION])) {
        addFairStep(actions[all[at + StateCursor.ACTION]], all, at);
      }
    }
  }

  private void addFairStep(TemporalSpec.FairAction action, int[] steps, int at) {
    cursor.hashStep(steps, at);
    if (cursor.isStuttering()) {
      return;
    }
    Part changes = action.changes();
    if (changes != null) {
      cursor.prime(steps, at);
    }
    if (changes == null || holds(changes)) {
      set(stateLabel, action.enabled().bit());
      taken.add(cursor.nextHigh, cursor.nextLow, action.taken().bit());
    }
  }

  /** Returns the label of the step that the cursor last hashed, valid until the next call. */
  public long[] ofStep(int[] steps, int at) {
    for (int word = 0; word < label.length; word++) {
      label[word] = stateLabel[word];
    }
    taken.addTo(label, cursor.nextHigh, cursor.nextLow);
    if (stepAtoms.length > 0 || !unlisted.isEmpty()) {
      cursor.prime(steps, at);
      collect(ofSteps, label);
      for (int i = unlisted.nextSetBit(0); i >= 0; i = unlisted.nextSetBit(i + 1)) {
        evaluate(actions[i].taken(), label);
      }
    }
    return label;
  }

  /** Returns the label of the step that changes nothing, which it hashes. */
  public long[] ofStuttering() {
    cursor.hashStep(StateCursor.NO_STEP, 0);
    return ofStep(StateCursor.NO_STEP, 0);
  }

  /**
   * Returns a step's label with every atom evaluated as it is written, as a check on the listing.
   * Where that has no value, or draws random values of its own, the listed value is kept.
   */
  public long[] confirmed(int[] steps, int at) {
    long[] known = ofStep(steps, at).clone();
    cursor.prime(steps, at);
    for (TemporalSpec.FairAction action : actions) {
      for (TemporalSpec.Atom atom : List.of(action.enabled(), action.taken())) {
        try {
          long bit = 1L << atom.bit();
          int word = atom.bit() / Long.SIZE;
          if (atom.part().isPure()) {
            known[word] = holds(atom.part()) ? known[word] | bit : known[word] & ~bit;
          }
        } catch (EvalError | StackOverflowError e) {
          // Such as x' = 1, on a step that makes x a string.
        }
      }
    }
    return known;
  }

  public void clear() {
    List.of(listings, ofStates, ofSteps).forEach(Memo::clear);
  }

  private void collect(Memo memo, long[] into) {
    trueBits.size = 0;
    memo.collect(trueBits);
    for (int i = 0; i < trueBits.size; i++) {
      set(into, trueBits.items[i]);
    }
  }

  private void evaluate(TemporalSpec.Atom atom, long[] into) {
    if (holds(atom.part())) {
      set(into, atom.bit());
    }
  }

  private boolean holds(TemporalSpec.Atom atom) {
    try {
      return holds(atom.part());
    } catch (EvalError e) {
      return undefined.valueOf(atom, e);
    }
  }

  private boolean holds(Part part) {
    running = part;
    return (part.draws() && part.role() != Part.Role.STATE_ATOM)
        ? cursor.redraws.holds(context, part)
        : Redraws.holdsOnce(context, part);
  }

  private static void set(long[] bits, int bit) {
    bits[bit >>> 6] |= 1L << bit;
  }
}
