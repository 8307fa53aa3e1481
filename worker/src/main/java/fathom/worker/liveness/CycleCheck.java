package fathom.worker.liveness;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness.Pattern;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.liveness.CycleTask;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.liveness.graph.BehaviourGraph;
import fathom.worker.liveness.graph.PairMasks;
import fathom.worker.liveness.graph.ProductGraph;
import fathom.worker.liveness.graph.StateIndex;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One look for cycles on one worker: it makes each task's phase of what those before have left. */
final class CycleCheck implements AutoCloseable {
  private final List<Pattern> patterns;
  private final BehaviourGraph graph;
  private final GraphBuilder builder;
  private final SuperstepOutbox post;
  private TaskPhase phase;
  private @Nullable StateIndex directory;
  private @Nullable SavedSccCandidates saved;
  private @Nullable ProductGraph product;
  private @Nullable SccCandidates suspects;

  /** Takes the builder and the graph's cache over, and begins to deal. */
  CycleCheck(
      List<Pattern> patterns, BehaviourGraph graph, GraphBuilder builder, SuperstepOutbox post) {
    this.patterns = patterns;
    this.graph = graph;
    this.builder = builder;
    this.post = post;
    phase = builder.deal();
  }

  TaskPhase phase() {
    return phase;
  }

  /** Null until a pattern has any. */
  @Nullable SccCandidates suspects() {
    return suspects;
  }

  /** How many edges of the product were taken since the last call. */
  long takeSteps() {
    return product == null ? 0 : product.steps.takeCount();
  }

  void recall(int pattern, List<SectionPart> parts, CheckpointFiles shelf) {
    if (saved == null) {
      saved =
          new SavedSccCandidates(graph, PairMasks.wordsFor(patterns.get(pattern).pairs().size()));
    }
    for (SectionPart part : parts) {
      saved.recall(part, shelf, requireNonNull(directory));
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
      directory = new StateIndex(graph, index.piece(), index.pieces());
      return directory;
    } else if (task instanceof CycleTask.Link) {
      return builder.link(requireNonNull(directory));
    } else if (task instanceof CycleTask.Reach reach) {
      return new Reachability(turnTo(reach.pattern()), post);
    } else if (task instanceof CycleTask.SelectCandidates) {
      suspects = new SccCandidates(requireNonNull(product), ((Reachability) phase).candidates);
      return TaskPhase.DONE;
    } else if (task instanceof CycleTask.Resume resume) {
      suspects = requireNonNull(saved).resume(turnTo(resume.pattern()));
      return TaskPhase.DONE;
    } else if (task instanceof CycleTask.FindPath seek) {
      return new ShortestPath(requireNonNull(product), post, seek);
    }
    return decide(task, requireNonNull(suspects));
  }

  private ProductGraph turnTo(int pattern) {
    if (suspects != null) {
      suspects.drop();
      suspects = null;
    }
    product = new ProductGraph(graph, patterns.get(pattern));
    return product;
  }

  private TaskPhase decide(CycleTask task, SccCandidates left) {
    if (task instanceof CycleTask.Decompose) {
      return new SccDecomposition(left);
    } else if (task instanceof CycleTask.Count) {
      return SccTrimming.counting(left, post);
    } else if (task instanceof CycleTask.Trim) {
      return SccTrimming.clearing(left, post);
    } else if (task instanceof CycleTask.PropagateColours spread) {
      return new ColourPropagation(left, post, spread);
    } else if (task instanceof CycleTask.Refine) {
      return ((ColourPropagation) phase).narrow();
    }
    throw new IllegalStateException("a look has no task " + task);
  }

  /** Deletes the files. */
  @Override
  public void close() {
    try (builder) {
      graph.cache.close();
    }
  }
}
