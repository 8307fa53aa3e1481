package fathom.worker.liveness.edges;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.Downloads;
import fathom.worker.exchange.PeerMessage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the breadth-first search must do for liveness checking: record the edges that it finds, and
 * include them in checkpoints.
 */
public interface GraphRecorder extends AutoCloseable {
  /** Records nothing, for a model that has no liveness property. */
  GraphRecorder NONE =
      new GraphRecorder() {
        @Override
        public @Nullable EdgeWriter newWriter() {
          return null;
        }

        @Override
        public void receive(PeerMessage message) {
          throw new IllegalStateException("the model has no liveness property");
        }

        @Override
        public Saved save(Saved before, ChunkWriter edges, ChunkWriter shortLived) {
          return before;
        }

        @Override
        public Saved restore(
            Sections share, Downloads downloads, Map<Extent, List<EdgeLog.Logged>> kept) {
          return Saved.NONE;
        }

        @Override
        public Map<Extent, List<EdgeLog.Logged>> savedEdges() {
          return Map.of();
        }

        @Override
        public void stopChecking() {}

        @Override
        public void close() {}
      };

  /**
   * What the checkpoint store holds of the graph.
   *
   * @param version tells whether the SCC candidates have changed since they were written
   */
  record Saved(EdgeLog.Saved edges, List<SectionPart> candidates, @Nullable Object version) {

    /** The section's name is part of the checkpoint format. */
    public static final String SCC_CANDIDATES = "suspects";

    public static final Saved NONE = new Saved(EdgeLog.Saved.NONE, List.of(), null);

    /** The sections of a checkpoint that name it. A safety check has none. */
    public Map<String, List<SectionPart>> sections() {
      return this == NONE
          ? Map.of()
          : Map.of(Sections.EDGES, edges.parts(), SCC_CANDIDATES, candidates);
    }
  }

  /** Makes one thread's writer of edges; null if no edges are wanted. */
  @Nullable EdgeWriter newWriter();

  /** Takes a peer's batch of cycle-check messages, from any thread. */
  void receive(PeerMessage message);

  /**
   * Writes the new edges to one file, and the SCC candidates, which are soon garbage, to another.
   */
  Saved save(Saved before, ChunkWriter edges, ChunkWriter shortLived);

  /**
   * Reads this worker's edges. The SCC candidates are read once their states have numbers again.
   *
   * @param kept the {@link #savedEdges} of the last epoch, which are not read again
   */
  Saved restore(Sections share, Downloads downloads, Map<Extent, List<EdgeLog.Logged>> kept);

  /** The blocks of edges that the store has too, by their extent. */
  Map<Extent, List<EdgeLog.Logged>> savedEdges();

  /** Frees the graph of any cycle check that is under way. The edges stay. */
  void stopChecking();

  /** Deletes the files. No message may arrive any more. */
  @Override
  void close();
}
