package fathom.tla.expand;

import fathom.model.Coverage;
import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.tla.compile.part.Part;
import fathom.tla.memo.Memo;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.state.BlockReader;
import fathom.tla.state.BlockWriter;
import fathom.tla.state.IntList;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepSource;
import fathom.tla.value.EvalError;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of expansion. It only notices that something is wrong at a state, and leaves it to
 * the {@link StepInspector} to say what.
 */
public final class TlaExplorer implements Explorer {
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final BlockReader reader;
  private final BlockWriter writer;
  private final boolean checksDeadlock;
  private final boolean isReduced;
  private final boolean checksSteps;
  private final boolean checksEverySuccessor;
  private final long tableBudgetBytes;

  private final CoverageCollector surveyor;
  private final @Nullable StepOrder order;
  private final @Nullable EdgeLabeller labeller;
  private final Part[] parts;
  private final StepSource source;
  private final Memo actions;
  private final MemoizedPredicates invariants;
  private final MemoizedPredicates constraints;
  private final MemoizedPredicates actionConstraints;
  private final MemoizedPredicates stepProperties;

  private final IntList listed = new IntList();

  /** The two halves of each step's fingerprint. */
  private long[] measured = new long[0];

  /** What the steps of the current state have come to so far. */
  private long generated;

  private boolean isSound;

  private boolean hasFingerprint;
  private long fingerprint;
  private int fingerprintLow;

  /** The step that the sink is being handed. */
  private int[] handed = StateCursor.NO_STEP;

  private int handedAt;

  /** What the open block took when the table was last emptied, which no reset can free. */
  private long blockBytes;

  /** Makes an explorer. One that hands over successors in TLC's order keeps no true coverage. */
  public TlaExplorer(ExplorationPlan plan, long budgetBytes, boolean isOrdered) {
    long share = plan.memoizes() ? budgetBytes / 36 : 0;
    cursor = new StateCursor(plan, 2 * share);
    reduction = Reduction.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
    reader = new BlockReader(plan.spec().runtime().names(), cursor.table, cursor.slots);
    writer = new BlockWriter(cursor.table, cursor.slots);
    checksDeadlock = plan.checksDeadlock();
    isReduced = !(reduction instanceof Reduction.None);
    tableBudgetBytes = budgetBytes / 2;
    parts = plan.parts(Part.Role.ACTION).toArray(new Part[0]);
    source = new StepSource(plan, cursor, tableBudgetBytes);
    surveyor = new CoverageCollector(plan, cursor, reduction, share);
    order = isOrdered ? new StepOrder() : null;
    Memo.Runner runner =
        isOrdered
            ? StepOrder.runner(source, parts)
            : (index, output) -> source.list(parts[index], output);
    labeller = plan.checksLiveness() ? new EdgeLabeller(plan, cursor, 5 * share, true) : null;
    actions = new Memo(parts.length, cursor.view, runner, (labeller == null ? 10 : 5) * share);
    invariants = new MemoizedPredicates(plan.parts(Part.Role.INVARIANT), cursor, 3 * share);
    constraints = new MemoizedPredicates(plan.parts(Part.Role.CONSTRAINT), cursor, share);
    actionConstraints =
        new MemoizedPredicates(plan.parts(Part.Role.ACTION_CONSTRAINT), cursor, share);
    stepProperties = new MemoizedPredicates(plan.parts(Part.Role.STEP_PROPERTY), cursor, share);
    checksEverySuccessor = plan.checksEverySuccessor();
    checksSteps = !actionConstraints.isEmpty() || !stepProperties.isEmpty();
  }

  @Override
  public long initialStates(Sink sink) {
    handed = StateCursor.NO_STEP;
    handedAt = 0;
    long count =
        inspector.initialStates(
            new StepInspector.Listener() {
              @Override
              public void state(String action, long high, int low, long rank) {
                sink.state(high, low, isReduced ? rank : 0);
              }

              @Override
              public void fault(StepInspector.Fault fault) {
                sink.finding(fault.finding());
              }
            },
            // A reduction may drop this state for another, and then nobody would check it.
            () -> (!isReduced && sink.defersInvariants()) || keepsInvariants());
    surveyor.steps[0] += count;
    return count;
  }

  @Override
  public int open(byte[] block) {
    int rows = reader.open(block);
    surveyor.open(block, rows);
    return rows;
  }

  @Override
  public void select(int index, int depth) {
    reader.read(index, cursor.ids);
    surveyor.select(index);
    cursor.become(reader.high, reader.low, depth);
    hasFingerprint = false;
  }

  @Override
  public long fingerprint() {
    if (!hasFingerprint) {
      reduction.ofState();
      fingerprint = reduction.high;
      fingerprintLow = reduction.low;
      hasFingerprint = true;
    }
    return fingerprint;
  }

  @Override
  public boolean holds() {
    return surveyor.visit() && keepsInvariants();
  }

  private boolean keepsInvariants() {
    try {
      return invariants.hold();
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  @Override
  public long expand(Sink sink) {
    fingerprint();
    generated = 0;
    isSound = true;
    try {
      listed.size = 0;
      source.begin();
      actions.collect(listed);
      if (source.hasOverflowed()) {
        streamSteps(sink);
      } else {
        takeListedSteps(sink);
      }
    } catch (EvalError | StackOverflowError e) {
      isSound = false;
    }
    if (source.hasOverflowed()) {
      // The memo has learnt a list with steps missing.
      actions.clear();
    }
    // After an error some successors were never handed over, so their invariants are checked here.
    if ((!isSound || (generated == 0 && checksDeadlock)) && !report(sink)) {
      throw new IllegalStateException("a fault in a step did not come again when it was examined");
    }
    return generated;
  }

  private void takeListedSteps(Sink sink) {
    if (order != null) {
      order.sort(listed);
    }
    measureAll(listed, sink);
    if (labeller != null) {
      labeller.enter(listed);
      sink.edge(fingerprint, fingerprintLow, labeller.ofStuttering());
    }
    takeMeasuredSteps(listed, sink);
  }

  /** Takes the steps of a state that has too many to list, in the order of the spec. */
  private void streamSteps(Sink sink) {
    if (labeller != null) {
      // Every label says whether Next is enabled, which only all the steps together can tell.
      listed.size = 0;
      labeller.enter(listed);
      for (Part part : parts) {
        source.streamSilently(part, labeller::add, sink::makeRoom);
      }
      sink.edge(fingerprint, fingerprintLow, labeller.ofStuttering());
    }
    for (Part part : parts) {
      source.stream(
          part,
          chunk -> {
            reduction.ofState();
            measureAll(chunk, sink);
            takeMeasuredSteps(chunk, sink);
          },
          sink::makeRoom);
    }
  }

  private void takeMeasuredSteps(IntList steps, Sink sink) {
    int[] all = steps.items;
    handed = all;
    if (!constraints.isEmpty() && steps.size > 0) {
      constraints.anchor();
    }
    for (int at = 0, step = 0; at < steps.size; at = StateCursor.end(all, at), step += 2) {
      generated += all[at + StateCursor.WEIGHT];
      surveyor.steps[all[at + StateCursor.ACTION]] += all[at + StateCursor.WEIGHT];
      cursor.nextHigh = measured[step];
      cursor.nextLow = (int) measured[step + 1];
      isSound &= takeStep(all, at, sink);
    }
  }

  /** Announces all the successors first, so that the sink's cache misses overlap. */
  private void measureAll(IntList steps, Sink sink) {
    int[] all = steps.items;
    if (measured.length < steps.size) {
      measured = new long[all.length];
    }
    for (int at = 0, step = 0; at < steps.size; at = StateCursor.end(all, at), step += 2) {
      cursor.measure(all, at);
      measured[step] = cursor.nextHigh;
      measured[step + 1] = cursor.nextLow;
      if (!isReduced) {
        sink.expect(cursor.nextHigh);
      }
    }
  }

  /** Hands over a successor if the constraints allow it, and returns whether it breaks no rule. */
  private boolean takeStep(int[] all, int at, Sink sink) {
    boolean keepsRules = true;
    if (checksSteps) {
      cursor.show(all, at);
      keepsRules = stepProperties.hold();
    }
    boolean isAllowed =
        constraints.isEmpty()
            || constraints.surelyHoldAfter(all, at)
            || holdAfter(constraints, all, at);
    if (!isAllowed || (checksSteps && !actionConstraints.hold())) {
      return keepsRules && holdAfter(invariants, all, at);
    }
    if (checksEverySuccessor) {
      keepsRules &= holdAfter(invariants, all, at);
    }
    reduction.ofStep(all, at);
    if (surveyor.sketch != null) {
      surveyor.sketch.step(all, at);
    }
    handedAt = at;
    sink.state(reduction.high, reduction.low, isReduced ? cursor.nextHigh : 0);
    if (labeller != null && !cursor.isStuttering()) {
      sink.edge(reduction.high, reduction.low, labeller.ofStep(all, at));
    }
    return keepsRules;
  }

  private boolean holdAfter(MemoizedPredicates predicates, int[] all, int at) {
    cursor.enter(all, at);
    try {
      return predicates.hold();
    } finally {
      cursor.leave(all, at);
    }
  }

  @Override
  public void diagnose(Sink sink) {
    fingerprint();
    report(sink);
  }

  /** Whether the invariants hold in the successor that the sink is being handed. */
  public boolean successorHolds() {
    try {
      return holdAfter(invariants, handed, handedAt);
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  /** Takes the current state's steps the slow way. */
  public void inspect(StepInspector.Listener listener) {
    fingerprint();
    inspector.successors(listener, true);
  }

  @Override
  public Coverage takeCoverage() {
    return surveyor.take();
  }

  private boolean report(Sink sink) {
    Set<Finding> findings = new LinkedHashSet<>();
    inspector.successors(
        new StepInspector.Listener() {
          @Override
          public void fault(StepInspector.Fault fault) {
            findings.add(fault.finding());
          }

          @Override
          public void makeRoom() {
            sink.makeRoom();
          }
        },
        true);
    findings.forEach(sink::finding);
    return !findings.isEmpty();
  }

  @Override
  public Batch newBatch() {
    return new Rows();
  }

  @Override
  public boolean isFull() {
    return cursor.table.bytes() + reduction.bytes() > tableBudgetBytes + blockBytes;
  }

  @Override
  public void reset() {
    cursor.clearTable();
    reduction.forget();
    actions.clear();
    surveyor.forget();
    if (labeller != null) {
      labeller.forget();
    }
    List.of(invariants, constraints, actionConstraints, stepProperties)
        .forEach(MemoizedPredicates::forget);
    reader.reopen();
    blockBytes = cursor.table.bytes() + reduction.bytes();
  }

  /** Holds states as ids until it is sealed. */
  private final class Rows implements Batch {
    private final IntList rows = new IntList();
    private final IntList origins = new IntList();
    private int count;

    @Override
    public void add() {
      rows.reserve(cursor.slots);
      cursor.copy(handed, handedAt, rows.items, rows.size);
      rows.size += cursor.slots;
      origins.add(handed[handedAt + StateCursor.ACTION]);
      count++;
    }

    @Override
    public byte[] seal() {
      byte[] block = surveyor.stamp(writer.encode(rows.items, count), origins.items, count);
      origins.size = 0;
      rows.size = 0;
      count = 0;
      return block;
    }
  }
}
