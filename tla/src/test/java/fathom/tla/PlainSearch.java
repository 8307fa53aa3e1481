package fathom.tla;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Liveness;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.model.input.CheckRequests;
import fathom.tla.parse.FrontEnd;
import fathom.tla.parse.JavaPolicy;
import fathom.tla.syntax.Spec;
import fathom.tla.temporal.SmallGraph;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The simplest breadth-first search over a model, to test the compiler without a cluster. */
public final class PlainSearch implements Explorer.Sink {
  private static final int BLOCK_STATES = 512;
  private static final int SHARED_BLOCK_STATES = 7;

  /**
   * How a search ended.
   *
   * @param outcome null if nothing is wrong
   * @param endings all that was found at the last level
   * @param whole the trace, if there is one
   */
  public record Result(
      @Nullable Outcome outcome,
      long distinct,
      long generated,
      int depth,
      List<Trace.Step> trace,
      @Nullable Problem problem,
      List<Trace.Reason> reasons,
      List<Ending> endings,
      @Nullable Trace whole) {

    public int exitCode() {
      return outcome == null ? 0 : outcome.exitCode();
    }
  }

  /** A kind of finding, and how many states its trace has. */
  public record Ending(Outcome outcome, int length) {}

  private record Candidate(long parent, long rank, int depth, int position) {}

  private record Sighting(Finding finding, long state, int depth) {
    int length() {
      return depth + (finding.stepped() ? 1 : 0);
    }
  }

  private final Model model;

  /** They take the blocks in turn, as the threads of a worker do. */
  private final List<Explorer> explorers;

  private Explorer explorer;
  private Explorer.Batch batch;
  private final Map<Long, Candidate> seen = new HashMap<>();
  private final List<Sighting> sightings = new ArrayList<>();
  private final List<Long> initial = new ArrayList<>();
  private final Map<Long, List<SmallGraph.Edge>> edges = new HashMap<>();
  private List<byte[]> blocks = new ArrayList<>();
  private BitSet live = new BitSet();
  private int added;
  private int batched;
  private int depth;
  private long current;
  private long generated;
  private boolean isBroken;

  private PlainSearch(Model model, List<Explorer> explorers) {
    this.model = model;
    this.explorers = explorers;
    explorer = explorers.get(0);
    batch = explorer.newBatch();
  }

  /** Checks a spec. A small budget makes the explorer empty its tables again and again. */
  public static Result check(
      Path spec, Path config, List<Path> libs, TlaModels.Settings settings, long budgetBytes) {
    try {
      return check(read(spec, config, libs), settings, budgetBytes);
    } catch (SpecException e) {
      return refused(e);
    }
  }

  static Spec read(Path spec, Path config, List<Path> libs) {
    return FrontEnd.read(
            spec, config, libs, List.of(), List.of(), CheckRequests.NONE, JavaPolicy.REFUSE)
        .spec();
  }

  public static Result check(Spec spec, TlaModels.Settings settings, long budgetBytes) {
    try {
      return check(TlaModels.compile(spec, settings), budgetBytes);
    } catch (SpecException e) {
      return refused(e);
    }
  }

  public static Result check(Model model, long budgetBytes) {
    return check(model, budgetBytes, Integer.MAX_VALUE);
  }

  /** Expands only so many levels, and looks for a lasso only if those are all. */
  public static Result check(Model model, long budgetBytes, int levels) {
    return check(model, () -> List.of(model.newExplorer(budgetBytes)), levels);
  }

  /** Checks a spec once in each setup. */
  public static Map<SearchSetup, Result> checkInEachSetup(
      Supplier<Spec> spec, TlaModels.Settings settings) {
    try {
      return checkInEachSetup(TlaModels.compile(spec.get(), settings));
    } catch (SpecException e) {
      return Map.of(SearchSetup.USUAL, refused(e));
    }
  }

  static Map<SearchSetup, Result> checkInEachSetup(TlaModel model) {
    Map<SearchSetup, Result> results = new EnumMap<>(SearchSetup.class);
    for (SearchSetup setup : SearchSetup.values()) {
      results.put(setup, check(model, setup, Integer.MAX_VALUE));
    }
    return results;
  }

  static Result check(TlaModel model, SearchSetup setup, int levels) {
    return check(model, () -> setup.explorers(model.plan()), levels);
  }

  private static Result check(Model model, Supplier<List<Explorer>> explorers, int levels) {
    try {
      model.checkAssumptions();
      return new PlainSearch(model, explorers.get()).run(levels);
    } catch (SpecException e) {
      return refused(e);
    }
  }

  private static Result refused(SpecException e) {
    return new Result(e.outcome(), 0, 0, 0, List.of(), e.problem(), List.of(), List.of(), null);
  }

  private Result run(int levels) {
    generated = explorer.initialStates(this);
    initial.addAll(seen.keySet());
    while (!live.isEmpty() && sightings.isEmpty() && depth < levels) {
      expandLevel();
    }
    Trace lasso = sightings.isEmpty() && live.isEmpty() ? lasso() : null;
    if (lasso != null) {
      return result(Outcome.LIVENESS, lasso);
    }
    if (sightings.isEmpty()) {
      model.checkPostconditions(seen.size(), generated, depth);
      return new Result(
          null, seen.size(), generated, depth, List.of(), null, List.of(), List.of(), null);
    }
    Sighting first =
        Collections.min(
            sightings,
            Comparator.comparingInt(Sighting::length).thenComparing(s -> s.finding().outcome()));
    long[] path = new long[first.depth()];
    for (int i = path.length - 1; i >= 0; i--) {
      path[i] = i == path.length - 1 ? first.state() : seen.get(path[i + 1]).parent();
    }
    return result(first.finding().outcome(), model.replay(path, first.finding()));
  }

  private @Nullable Trace lasso() {
    List<Liveness.Pattern> patterns = model.liveness().violations();
    for (int i = 0; i < patterns.size(); i++) {
      SmallGraph.Lasso found = SmallGraph.find(initial, edges::get, patterns.get(i));
      if (found != null) {
        long[] path = found.edges().stream().mapToLong(SmallGraph.Edge::from).toArray();
        return model.replayLasso(path, found.loop(), i);
      }
    }
    return null;
  }

  private Result result(Outcome outcome, Trace trace) {
    return new Result(
        outcome,
        seen.size(),
        generated,
        depth,
        trace.steps(),
        trace.problem(),
        trace.reasons(),
        sightings.stream()
            .map(s -> new Ending(s.finding().outcome(), s.length()))
            .distinct()
            .toList(),
        trace);
  }

  private void expandLevel() {
    seal();
    List<byte[]> level = blocks;
    BitSet members = live;
    blocks = new ArrayList<>();
    live = new BitSet();
    added = 0;
    depth++;
    visit(level, members, depth, () -> generated += explorer.expand(this));
    seal();
    visit(blocks, live, depth + 1, () -> isBroken |= !explorer.holds());
    if (isBroken) {
      visit(level, members, depth, () -> explorer.diagnose(this));
      if (sightings.isEmpty()) {
        throw new AssertionError("an invariant fails, but no step is found to break it");
      }
    }
  }

  private void visit(List<byte[]> level, BitSet members, int stateDepth, Runnable action) {
    int position = 0;
    for (byte[] block : List.copyOf(level)) {
      if (explorers.size() > 1) {
        seal();
        explorer = explorers.get((explorers.indexOf(explorer) + 1) % explorers.size());
        batch = explorer.newBatch();
      }
      int size = explorer.open(block);
      for (int row = 0; row < size; row++) {
        if (members.get(position++)) {
          makeRoom();
          explorer.select(row, stateDepth);
          current = explorer.fingerprint();
          action.run();
        }
      }
    }
  }

  @Override
  public void makeRoom() {
    if (explorer.isFull()) {
      seal();
      explorer.reset();
    }
  }

  private void seal() {
    if (batched > 0) {
      blocks.add(batch.seal());
      batched = 0;
    }
  }

  @Override
  public void state(long high, int low, long rank) {
    Candidate known = seen.get(high);
    if (known != null) {
      if (known.depth() <= depth || known.rank() <= rank) {
        return;
      }
      live.clear(known.position());
    }
    seen.put(high, new Candidate(current, rank, depth + 1, added));
    live.set(added++);
    batch.add();
    if (++batched == (explorers.size() > 1 ? SHARED_BLOCK_STATES : BLOCK_STATES)) {
      seal();
    }
  }

  @Override
  public void edge(long high, int low, long[] label) {
    edges
        .computeIfAbsent(current, key -> new ArrayList<>())
        .add(new SmallGraph.Edge(current, high, label.clone()));
  }

  @Override
  public void finding(Finding finding) {
    sightings.add(new Sighting(finding, current, depth));
  }
}
