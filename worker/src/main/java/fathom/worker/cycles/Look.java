package fathom.worker.cycles;

import static java.util.Objects.requireNonNull;

import fathom.model.Liveness.Pattern;
import fathom.protocol.checkpoint.Part;
import fathom.protocol.cycles.Task;
import fathom.worker.shelf.Shelf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One look for cycles on one worker: it makes each task's phase of what those before have left. */
final class Look implements AutoCloseable {
  private final List<Pattern> patterns;
  private final Graph graph;
  private final Builder builder;
  private final Post post;
  private Phase phase;
  private @Nullable Directory directory;
  private @Nullable SavedSuspects saved;
  private @Nullable Product product;
  private @Nullable Suspects suspects;

  /** Takes the builder and the graph's cache over, and begins to deal. */
  Look(List<Pattern> patterns, Graph graph, Builder builder, Post post) {
    this.patterns = patterns;
    this.graph = graph;
    this.builder = builder;
    this.post = post;
    phase = builder.deal();
  }

  Phase phase() {
    return phase;
  }

  /** Null until a pattern has any. */
  @Nullable Suspects suspects() {
    return suspects;
  }

  /** How many edges of the product were taken since the last call. */
  long takeSteps() {
    return product == null ? 0 : product.steps.takeCount();
  }

  void recall(int pattern, List<Part> parts, Shelf shelf) {
    if (saved == null) {
      saved = new SavedSuspects(graph, Masks.wordsFor(patterns.get(pattern).pairs().size()));
    }
    for (Part part : parts) {
      saved.recall(part, shelf, requireNonNull(directory));
    }
  }

  void begin(Task task) {
    if (task instanceof Task.Advance) {
      ((Walk) phase).advance();
    } else if (task instanceof Task.Backtrack backtrack) {
      ((Walk) phase).backtrack(backtrack);
    } else {
      phase.end();
      phase = build(task);
    }
  }

  private Phase build(Task task) {
    if (task instanceof Task.Enumerate) {
      return builder.enumerate();
    } else if (task instanceof Task.Index index) {
      directory = new Directory(graph, index.piece(), index.pieces());
      return directory;
    } else if (task instanceof Task.Link) {
      return builder.link(requireNonNull(directory));
    } else if (task instanceof Task.Reach reach) {
      return new Reach(turnTo(reach.pattern()), post);
    } else if (task instanceof Task.Enlist) {
      suspects = new Suspects(requireNonNull(product), ((Reach) phase).candidates);
      return Phase.DONE;
    } else if (task instanceof Task.Resume resume) {
      suspects = requireNonNull(saved).resume(turnTo(resume.pattern()));
      return Phase.DONE;
    } else if (task instanceof Task.Seek seek) {
      return new Walk(requireNonNull(product), post, seek);
    }
    return decide(task, requireNonNull(suspects));
  }

  private Product turnTo(int pattern) {
    if (suspects != null) {
      suspects.drop();
      suspects = null;
    }
    product = new Product(graph, patterns.get(pattern));
    return product;
  }

  private Phase decide(Task task, Suspects left) {
    if (task instanceof Task.Decompose) {
      return new Decompose(left);
    } else if (task instanceof Task.Count) {
      return Trim.counting(left, post);
    } else if (task instanceof Task.Trim) {
      return Trim.clearing(left, post);
    } else if (task instanceof Task.Spread spread) {
      return new Spread(left, post, spread);
    } else if (task instanceof Task.Narrow) {
      return ((Spread) phase).narrow();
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
