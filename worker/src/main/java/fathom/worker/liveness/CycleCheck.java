package fathom.worker.liveness;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness.Pattern;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.liveness.CycleTask;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.paged.PageCache;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One worker's part of one cycle check. It builds each task's phase from the results of earlier
 * tasks.
 */
final class CycleCheck implements AutoCloseable {
  private final List<Pattern> patterns;
  private final BehaviourGraph graph;
  private final GraphBuilder builder;
  private final int threads;
  private TaskPhase phase;
  private @Nullable StateIndex stateIndex;
  private @Nullable SavedSccCandidates saved;
  private @Nullable ProductGraph product;
  private @Nullable SccCandidates candidates;

  /**
   * Takes ownership of the builder and of the graph's cache, and starts to distribute the edges.
   */
  CycleCheck(List<Pattern> patterns, BehaviourGraph graph, GraphBuilder builder, int threads) {
    this.patterns = patterns;
    this.graph = graph;
    this.builder = builder;
    this.threads = threads;
    phase = builder.distribute();
  }

  TaskPhase phase() {
    return phase;
  }

  PageCache cache() {
    return graph.cache;
  }

  /** Null until the current pattern's candidates are selected. */
  @Nullable SccCandidates candidates() {
    return candidates;
  }

  /** How many edges of the product were taken since the last call. */
  long takeEdgeCount() {
    return product == null ? 0 : product.takeEdgeCount();
  }

  void load(int pattern, List<SectionPart> parts, Downloads downloads) {
    if (saved == null) {
      saved =
          new SavedSccCandidates(graph, PairMasks.wordsFor(patterns.get(pattern).pairs().size()));
    }
    for (SectionPart part : parts) {
      saved.load(part, downloads, requireNonNull(stateIndex));
    }
  }

  void begin(CycleTask task) {
    if (task instanceof CycleTask.Advance) {
      ((ShortestPath) phase).advance();
    } else if (task instanceof CycleTask.Backtrack backtrack) {
      ((ShortestPath) phase).backtrack(backtrack);
    } else {
      phase.end();
      phase = build(task);
    }
  }

  private TaskPhase build(CycleTask task) {
    if (task instanceof CycleTask.Enumerate) {
      return builder.enumerate();
    } else if (task instanceof CycleTask.Index index) {
      stateIndex = new StateIndex(graph, index.piece(), index.pieces());
      return stateIndex;
    } else if (task instanceof CycleTask.Link) {
      return builder.link(requireNonNull(stateIndex));
    } else if (task instanceof CycleTask.Reach reach) {
      return new Reachability(selectPattern(reach.pattern()));
    } else if (task instanceof CycleTask.SelectCandidates) {
      candidates = new SccCandidates(requireNonNull(product), ((Reachability) phase).candidates);
      return TaskPhase.DONE;
    } else if (task instanceof CycleTask.Resume resume) {
      candidates = requireNonNull(saved).resume(selectPattern(resume.pattern()));
      return TaskPhase.DONE;
    } else if (task instanceof CycleTask.FindPath find) {
      return new ShortestPath(requireNonNull(product), find);
    }
    return decide(task, requireNonNull(candidates));
  }

  private ProductGraph selectPattern(int pattern) {
    if (candidates != null) {
      candidates.drop();
      candidates = null;
    }
    product = new ProductGraph(graph, patterns.get(pattern));
    return product;
  }

  private TaskPhase decide(CycleTask task, SccCandidates left) {
    if (task instanceof CycleTask.Decompose) {
      return new SccDecomposition(left, threads);
    } else if (task instanceof CycleTask.Count || task instanceof CycleTask.Trim) {
      return new SccTrimming(left, task instanceof CycleTask.Trim);
    } else if (task instanceof CycleTask.PropagateColours propagate) {
      return new ColourPropagation(left, propagate);
    } else if (task instanceof CycleTask.Refine) {
      return ((ColourPropagation) phase).refine();
    }
    throw new IllegalStateException("a cycle check has no task " + task);
  }

  /** Deletes the files. */
  @Override
  public void close() {
    try (builder) {
      graph.cache.close();
    }
  }
}
