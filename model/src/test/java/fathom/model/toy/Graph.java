package fathom.model.toy;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Liveness;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.Trace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A toy model whose states are numbers. The step to a state's n-th successor is the action {@code
 * An}, and each rule is named after its outcome.
 */
public final class Graph implements Model {
  /** Multiplying by an odd number spreads the states over the shards, and can be undone. */
  private static final long SPREAD = 0x9E3779B97F4A7C15L;

  private static final long UNSPREAD = 0xF1DE83E19937733DL;

  public final int[] initial;
  public final IntFunction<int[]> next;

  /** What the invariants give in a state. */
  public final Map<Integer, Outcome> inState = new HashMap<>();

  /** What any step into a state breaks. */
  public final Map<Integer, Outcome> onStep = new HashMap<>();

  /** What goes wrong while a state is expanded, with no state after it. */
  public final Map<Integer, Outcome> onExpansion = new HashMap<>();

  /** After how many states an explorer has its batches sealed, which makes small blocks. */
  public int statesPerReset = Integer.MAX_VALUE;

  public Liveness liveness = Liveness.NONE;

  public Labelling labels;

  /** The whole graph, if this one stands for it by a reduction that is not proved. */
  public Graph unreduced;

  public boolean assumptionHolds = true;
  public boolean postconditionHolds = true;

  /** Gives the label of the step from one state to another. */
  public interface Labelling {
    long[] apply(int from, int to);
  }

  public Graph(int[] initial, IntFunction<int[]> next) {
    this.initial = initial;
    this.next = next;
  }

  /** A graph that starts at 0, in which the n-th row holds the successors of n. */
  public static Graph of(int[]... rows) {
    return new Graph(new int[] {0}, state -> state < rows.length ? rows[state] : new int[0]);
  }

  /** Gives some of the states below {@code size} a fault of some kind. */
  public void scatterFaults(Random random, int faults, int size) {
    for (int fault = 0; fault < faults; fault++) {
      int state = random.nextInt(size);
      switch (random.nextInt(6)) {
        case 0 -> inState.put(state, Outcome.INVARIANT);
        case 1 -> inState.put(state, Outcome.INVARIANT_ERROR);
        case 2 -> onStep.put(state, Outcome.PROPERTY);
        case 3 -> onStep.put(state, Outcome.PROPERTY_ERROR);
        case 4 -> onExpansion.put(state, Outcome.DEADLOCK);
        default -> onExpansion.put(state, Outcome.UNSUPPORTED);
      }
    }
  }

  /** Has some of the states below {@code size} break a rule, and none raise an error. */
  public void scatterViolations(Random random, int violations, int size) {
    for (int i = 0; i < violations; i++) {
      int state = random.nextInt(size);
      switch (random.nextInt(3)) {
        case 0 -> inState.put(state, Outcome.INVARIANT);
        case 1 -> onStep.put(state, Outcome.PROPERTY);
        default -> onExpansion.put(state, Outcome.DEADLOCK);
      }
    }
  }

  /** What a state gives: as {@link Explorer#expand} does, or as {@link Explorer#diagnose} does. */
  public List<Finding> findings(int state, boolean withInvariants) {
    List<Finding> all = new ArrayList<>();
    add(all, onExpansion.get(state), "", false);
    int[] successors = next.apply(state);
    for (int i = 0; i < successors.length; i++) {
      add(all, onStep.get(successors[i]), "A" + i, true);
      add(all, withInvariants ? inState.get(successors[i]) : null, "A" + i, true);
    }
    return all;
  }

  public List<Finding> initialFindings() {
    List<Finding> all = new ArrayList<>();
    Arrays.stream(initial).forEach(state -> add(all, inState.get(state), "Init", true));
    return all;
  }

  private static void add(List<Finding> all, Outcome outcome, String action, boolean stepped) {
    if (outcome != null) {
      all.add(new Finding(outcome, outcome.name(), action, stepped));
    }
  }

  @Override
  public Description description() {
    List<String> reductions = unreduced == null ? List.of() : List.of("VIEW Toy");
    return new Description(
        List.of(),
        List.of(Outcome.INVARIANT.name()),
        List.of(Outcome.PROPERTY.name()),
        List.of(),
        reductions,
        true,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        List.of(),
        "",
        null,
        null,
        List.of());
  }

  @Override
  public List<String> proveReductions() {
    return unreduced == null ? List.of() : List.of("VIEW Toy is not proved.");
  }

  @Override
  public Model withProvedReductions() {
    return unreduced == null ? this : unreduced;
  }

  @Override
  public boolean isReduced() {
    return false;
  }

  @Override
  public void checkAssumptions() {
    if (!assumptionHolds) {
      throw new SpecException(Outcome.ASSUMPTION, "false assumption", null);
    }
  }

  @Override
  public void checkPostconditions(long distinct, long generated, int depth) {
    if (!postconditionHolds) {
      throw new SpecException(
          Outcome.POSTCONDITION, distinct + " " + generated + " " + depth, null);
    }
  }

  @Override
  public Explorer newExplorer(long budgetBytes) {
    return new Walker(Set.of());
  }

  @Override
  public Explorer newExplorer(long budgetBytes, Set<String> rules) {
    return new Walker(rules);
  }

  @Override
  public Trace replay(long[] path, Finding finding) {
    List<Trace.Step> steps = new ArrayList<>();
    int[] allowed = initial;
    List<Finding> found = initialFindings();
    for (long high : path) {
      int state = (int) (high * UNSPREAD);
      if (IntStream.of(allowed).noneMatch(successor -> successor == state)) {
        throw new IllegalStateException("no step leads to " + state);
      }
      steps.add(new Trace.Step("" + state, List.of()));
      allowed = next.apply(state);
      found = findings(state, true);
    }
    if (!found.contains(finding)) {
      throw new IllegalStateException("the path does not end in " + finding);
    }
    if (finding.stepped()) {
      steps.add(new Trace.Step(finding.action(), List.of()));
    }
    return new Trace(steps, null);
  }

  @Override
  public Liveness liveness() {
    return liveness;
  }

  @Override
  public Trace replayLasso(long[] path, int loop, int pattern) {
    int[] states = LongStream.of(path).mapToInt(high -> (int) (high * UNSPREAD)).toArray();
    List<List<PlainCycles.Step>> steps = new ArrayList<>();
    boolean isPath = IntStream.of(initial).anyMatch(state -> state == states[0]);
    for (int i = 0; i < states.length; i++) {
      int after = i + 1 < states.length ? i + 1 : loop;
      int to = states[after];
      isPath &= to == states[i] || IntStream.of(next.apply(states[i])).anyMatch(s -> s == to);
      steps.add(List.of(new PlainCycles.Step(after, labels.apply(states[i], to))));
    }
    Liveness.Pattern broken = liveness.patterns().get(pattern);
    if (!isPath || !PlainCycles.hasFairCycle(new int[] {0}, steps::get, broken)) {
      throw new IllegalStateException("no fair lasso: " + Arrays.toString(states) + " to " + loop);
    }
    var shown = IntStream.of(states).mapToObj(state -> new Trace.Step("" + state, List.of()));
    return new Trace(shown.toList(), null, List.of(), loop, null, null);
  }

  private final class Walker implements Explorer {
    private final Set<String> dropped;
    private ByteBuffer block;
    private int current;
    private int handed;
    private int selected;

    Walker(Set<String> dropped) {
      this.dropped = dropped;
    }

    private void report(List<Finding> findings, Sink sink) {
      findings.stream().filter(it -> !dropped.contains("" + it.rule())).forEach(sink::finding);
    }

    @Override
    public long initialStates(Sink sink) {
      report(initialFindings(), sink);
      return hand(initial, sink);
    }

    @Override
    public int open(byte[] bytes) {
      block = ByteBuffer.wrap(bytes);
      return bytes.length / Integer.BYTES;
    }

    @Override
    public void select(int index, int depth) {
      selected++;
      current = block.getInt(index * Integer.BYTES);
    }

    @Override
    public long fingerprint() {
      return current * SPREAD;
    }

    @Override
    public boolean holds() {
      return !inState.containsKey(current) || dropped.contains(inState.get(current).name());
    }

    @Override
    public long expand(Sink sink) {
      report(findings(current, false), sink);
      if (!liveness.isEmpty()) {
        IntStream.concat(IntStream.of(next.apply(current)), IntStream.of(current))
            .forEach(to -> sink.edge(to * SPREAD, to + 1, labels.apply(current, to)));
      }
      return hand(next.apply(current), sink);
    }

    private long hand(int[] states, Sink sink) {
      for (int state : states) {
        handed = state;
        sink.state(state * SPREAD, state + 1, 0);
      }
      return states.length;
    }

    @Override
    public void diagnose(Sink sink) {
      report(findings(current, true), sink);
    }

    @Override
    public Batch newBatch() {
      ByteBuffer states = ByteBuffer.allocate(Batch.MAX_STATES * Integer.BYTES);
      return new Batch() {
        @Override
        public void add() {
          states.putInt(handed);
        }

        @Override
        public byte[] seal() {
          byte[] bytes = Arrays.copyOf(states.array(), states.position());
          states.clear();
          return bytes;
        }
      };
    }

    @Override
    public boolean isFull() {
      return selected >= statesPerReset;
    }

    @Override
    public void reset() {
      selected = 0;
    }
  }
}
