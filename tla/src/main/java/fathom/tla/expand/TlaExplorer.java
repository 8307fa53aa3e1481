package fathom.tla.expand;

import fathom.model.Coverage;
import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.tla.compile.part.Part;
import fathom.tla.memo.Memo;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.state.IntList;
import fathom.tla.state.ShapeInference;
import fathom.tla.state.block.BlockReader;
import fathom.tla.state.block.BlockRows;
import fathom.tla.state.block.BlockWriter;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepRules;
import fathom.tla.step.StepSource;
import fathom.tla.value.EvalError;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The fast path of expansion: it takes a state's steps from the {@link Memo}, checks each against
 * the {@link StepRules}, and hands on the successors. It only notices that something is wrong at a
 * state, and leaves it to the {@link StepInspector} to say what.
 */
public class TlaExplorer implements Explorer {
  protected final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final BlockReader reader;
  private final BlockWriter writer;

  private final @Nullable ShapeInference shapes;
  private final boolean isReduced;
  private final boolean isDivisible;

  /** If a reduction or a constraint drops an initial state, nobody checks it later. */
  private final boolean keepsEveryState;

  private final boolean checksEverySuccessor;
  private final long tableBudgetBytes;

  private final CoverageCollector coverage;
  private final @Nullable StepOrder order;
  private final @Nullable EdgeLabeller labeller;
  private final Part[] parts;
  private final StepSource source;
  private final Memo actions;
  private final StepRules rules;

  private final IntList listed = new IntList();

  /** The start and the end of each stretch of a list that holds the current state's steps. */
  private final IntList pieces = new IntList();

  /** For each step: the high half of its fingerprint; then its position, above the low half. */
  private long[] hashed = new long[64];

  /** How many successors of the current state have been generated so far. */
  private long generated;

  /** Whether those have broken no rule and raised no error. */
  private boolean isFaultless;

  private boolean hasFingerprint;
  private long fingerprint;
  private int fingerprintLow;

  /** The list that holds the step which the sink is being handed, and its position there. */
  private int[] handed = StateCursor.NO_STEP;

  private int handedAt;

  /** What the open block took when the table was last emptied, which no reset can free. */
  private long blockBytes;

  /** What an explorer is for. */
  public enum Mode {
    SEARCH,
    /** Successors come in TLC's order. The coverage is then meaningless. */
    ORDERED,
    /** A search in which every set and function is flat from the start, to put that to the test. */
    FLAT,
    /** A search that defers assignments from the start, for the same reason. */
    DEFERRED,
    FLAT_AND_DEFERRED
  }

  public TlaExplorer(ExplorationPlan plan, long budgetBytes, Mode mode) {
    boolean isOrdered = mode == Mode.ORDERED;
    boolean flattens = mode == Mode.FLAT || mode == Mode.FLAT_AND_DEFERRED;
    boolean defers = mode == Mode.DEFERRED || mode == Mode.FLAT_AND_DEFERRED;
    long share = plan.cacheShare(budgetBytes);
    cursor = new StateCursor(plan, 4 * share);
    reduction = Reductions.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
    reader = new BlockReader(plan.spec().runtime().names(), cursor.view);
    writer = new BlockWriter(cursor.view);
    shapes = plan.memoizes() && !isOrdered ? new ShapeInference(cursor.view, flattens) : null;

    if (flattens || defers) {
      cursor.view.reads.factorAlways();
    }
    isReduced = !(reduction instanceof Reduction.None);
    isDivisible = InitialDivision.appliesTo(plan);
    keepsEveryState = !isReduced && plan.parts(Part.Role.CONSTRAINT).isEmpty();
    tableBudgetBytes = budgetBytes / 2;
    parts = plan.parts(Part.Role.ACTION).toArray(new Part[0]);
    source = new StepSource(plan, cursor, tableBudgetBytes);
    coverage = new CoverageCollector(plan, cursor, reduction, share);
    order = isOrdered ? new StepOrder() : null;
    Memo.Runner runner =
        isOrdered
            ? StepOrder.runner(source, parts)
            : (index, output) -> source.list(parts[index], output);
    labeller = plan.checksLiveness() ? new EdgeLabeller(plan, cursor, 5 * share, true) : null;
    actions = new Memo(parts.length, cursor.view, runner, (labeller == null ? 8 : 3) * share);
    if (!isOrdered) {
      actions.forking(cursor.context, List.of(parts)).deferring(cursor.context, source, defers);
    }
    rules = MemoizedPredicates.rules(plan, cursor, share);
    checksEverySuccessor = plan.checksEverySuccessor();
  }

  @Override
  public long initialStates(Sink sink) {
    return initialStates(sink, null);
  }

  @Override
  public OptionalLong fewInitialStates(Sink sink) {
    try {
      return OptionalLong.of(initialStates(sink, isDivisible ? new InitialDivision(null) : null));
    } catch (InitialDivision.WorthDividing many) {
      return OptionalLong.empty();
    }
  }

  @Override
  public InitialShare shareOfInitialStates(Sink sink, LongPredicate wantsPiece) {
    if (!isDivisible) {
      return Explorer.super.shareOfInitialStates(sink, wantsPiece);
    }
    var division = new InitialDivision(wantsPiece);
    return new InitialShare(initialStates(sink, division), division.digest());
  }

  private long initialStates(Sink sink, @Nullable InitialDivision division) {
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
            () -> (keepsEveryState && sink.defersInvariants()) || rules.invariantsSurelyHold(),
            division);
    coverage.steps[0] += count;
    return count;
  }

  @Override
  public int open(byte[] block) {
    int rows = reader.open(block);
    coverage.open(block, rows);
    return rows;
  }

  @Override
  public void select(int index, int depth) {
    if (shapes != null) {
      shapes.countState();
    }
    reader.select(index);
    coverage.select(index);
    cursor.setCurrent(depth);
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
    return coverage.visit() && rules.invariantsSurelyHold();
  }

  @Override
  public long expand(Sink sink) {
    fingerprint();
    generated = 0;
    isFaultless = true;
    try {
      source.begin();
      pieces.size = 0;
      IntList steps = actions.locate(pieces);
      if (source.hasOverflowed()) {
        streamSteps(sink);
      } else if (order != null || labeller != null) {
        takeAsOneList(steps.items, sink);
      } else {
        takeSteps(steps.items, sink);
      }
    } catch (EvalError | StackOverflowError e) {
      isFaultless = false;
    }
    if (source.hasOverflowed()) {
      // The memo has learnt a list with steps missing.
      actions.clear();
    }
    // After an error some successors were never handed over, so their invariants are checked here.
    if ((!isFaultless || rules.isDeadlock(generated != 0)) && !report(sink)) {
      throw new IllegalStateException("a fault in a step did not come again when it was examined");
    }
    return generated;
  }

  private void takeAsOneList(int[] all, Sink sink) {
    listed.size = 0;
    for (int i = 0; i < pieces.size; i += 2) {
      listed.addAll(all, pieces.items[i], pieces.items[i + 1] - pieces.items[i]);
    }
    if (order != null) {
      order.sort(listed);
    }
    if (labeller != null) {
      labeller.enter(listed);
      sink.edge(fingerprint, fingerprintLow, labeller.ofStuttering());
    }
    takeWholeList(listed, sink);
  }

  private void takeWholeList(IntList steps, Sink sink) {
    pieces.size = 0;
    pieces.add(0);
    pieces.add(steps.size);
    takeSteps(steps.items, sink);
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
            takeWholeList(chunk, sink);
          },
          sink::makeRoom);
    }
  }

  /** Takes the steps in the {@link #pieces} of a list. */
  private void takeSteps(int[] all, Sink sink) {
    int count = hashAll(all);
    long[] known = hashed;
    // All successors are announced first, so that the sink's cache misses overlap.
    for (int step = 0; step < count && !isReduced; step += 2) {
      sink.expect(known[step]);
    }
    handed = all;
    if (count > 0) {
      rules.anchorConstraints();
    }
    for (int step = 0; step < count; step += 2) {
      int at = (int) (known[step + 1] >>> Integer.SIZE);
      generated += all[at + StateCursor.WEIGHT];
      coverage.steps[all[at + StateCursor.ACTION]] += all[at + StateCursor.WEIGHT];
      cursor.nextHigh = known[step];
      cursor.nextLow = (int) known[step + 1];
      isFaultless &= takeStep(all, at, sink);
    }
  }

  /** Fills {@link #hashed}, and returns how much of it. */
  private int hashAll(int[] all) {
    int count = 0;
    for (int piece = 0; piece < pieces.size; piece += 2) {
      for (int at = pieces.items[piece];
          at < pieces.items[piece + 1];
          at = StateCursor.end(all, at)) {
        if (count == hashed.length) {
          hashed = Arrays.copyOf(hashed, 2 * count);
        }
        cursor.hashStep(all, at);
        hashed[count++] = cursor.nextHigh;
        hashed[count++] = (long) at << Integer.SIZE | Integer.toUnsignedLong(cursor.nextLow);
      }
    }
    return count;
  }

  /** Hands over a successor if the constraints allow it, and returns whether it breaks no rule. */
  private boolean takeStep(int[] all, int at, Sink sink) {
    StepRules.Judgement judgement = rules.check(all, at);
    boolean keepsRules = !judgement.isViolating();
    if (!judgement.isAllowed()) {
      return keepsRules;
    }
    if (checksEverySuccessor) {
      keepsRules &= rules.invariantsHoldAfter(all, at);
    }
    reduction.ofStep(all, at);
    if (coverage.graph != null) {
      coverage.graph.step(all, at);
    }
    handedAt = at;
    sink.state(reduction.high, reduction.low, isReduced ? cursor.nextHigh : 0);
    if (labeller != null && !cursor.isStuttering()) {
      sink.edge(reduction.high, reduction.low, labeller.ofStep(all, at));
    }
    return keepsRules;
  }

  @Override
  public void diagnose(Sink sink) {
    fingerprint();
    report(sink);
  }

  /** Whether the invariants hold in the successor that the sink is being handed. */
  public boolean successorHolds() {
    try {
      return rules.invariantsHoldAfter(handed, handedAt);
    } catch (EvalError | StackOverflowError e) {
      return false;
    }
  }

  /** Takes the current state's steps with the inspector. */
  public void inspect(StepInspector.Listener listener) {
    fingerprint();
    inspector.successors(listener, true);
  }

  @Override
  public Coverage takeCoverage() {
    return coverage.take();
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
    return reduction.tableBytes() > tableBudgetBytes + blockBytes;
  }

  @Override
  public void reset() {
    reduction.clearTables();
    actions.clear();
    coverage.clear();
    if (labeller != null) {
      labeller.clear();
    }
    rules.clear();
    reader.reopen();
    blockBytes = reduction.tableBytes();
  }

  /** Holds states as ids until it is sealed. */
  private final class Rows implements Batch {
    private final BlockRows rows = new BlockRows(cursor.view.vectors);
    private final IntList origins = new IntList();

    @Override
    public void add() {
      rows.add(handed, handedAt + StateCursor.CHANGES, StateCursor.end(handed, handedAt));
      origins.add(handed[handedAt + StateCursor.ACTION]);
    }

    @Override
    public byte[] seal() {
      byte[] block = coverage.appendActions(writer.encode(rows), origins.items, origins.size);
      origins.size = 0;

      return block;
    }
  }
}
