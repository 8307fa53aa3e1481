package fathom.report.tlc;

import fathom.tla.replay.StateSpaceListing;
import fathom.tla.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A state space as {@code -dump} writes it: numbered states, or a graph in DOT. */
public final class StateDump {
  /** The colours of Graphviz's scheme {@code paired12}, of which TLC leaves out the first. */
  private static final int COLOURS = 12;

  private StateDump() {}

  /**
   * What follows {@code -dump dot}.
   *
   * @param isStrict whether two states have at most one edge between them, in either direction
   */
  public record DotStyle(boolean hasColours, boolean hasLabels, boolean isStrict) {}

  /** Writes what a listing hands to its listener, as a graph if there is a style for one. */
  public static void write(
      Writer out, @Nullable DotStyle style, Consumer<StateSpaceListing.Listener> listing)
      throws IOException {
    try {
      if (style == null) {
        listing.accept(new Numbered(out));
      } else {
        var graph = new Digraph(out, style);
        listing.accept(graph);
        graph.close();
      }
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private static void append(Writer out, String text) {
    try {
      out.write(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Numbered implements StateSpaceListing.Listener {
    private final Writer out;
    private long count;

    Numbered(Writer out) {
      this.out = out;
    }

    @Override
    public void state(long id, int depth, Map<String, Value> variables, Map<String, Value> shown) {
      append(out, "State " + ++count + ":\n" + TlcNotation.state(variables) + "\n");
    }
  }

  private static final class Digraph implements StateSpaceListing.Listener {
    private final Writer out;
    private final DotStyle style;
    private final List<LongStream.Builder> levels = new ArrayList<>();
    private final Map<String, Integer> colours = new LinkedHashMap<>();
    private final Set<List<Long>> joined = new HashSet<>();

    Digraph(Writer out, DotStyle style) {
      this.out = out;
      this.style = style;
      append(
          out,
          "strict digraph DiskGraph {\nnode [shape=box,style=rounded]\n"
              + (style.hasColours() ? "edge [colorscheme=\"paired12\"]\n" : "")
              + "nodesep=0.35;\nsubgraph cluster_graph {\ncolor=\"white\";\n");
    }

    @Override
    public boolean takesSteps() {
      return true;
    }

    @Override
    public void state(long id, int depth, Map<String, Value> variables, Map<String, Value> shown) {
      if (depth > levels.size()) {
        levels.add(LongStream.builder());
      }
      levels.get(depth - 1).add(id);
      String rest =
          depth == 1 ? "style = filled]" : "tooltip=" + quote(TlcNotation.state(variables)) + "];";
      append(out, id + " [label=" + quote(TlcNotation.state(shown)) + "," + rest + "\n");
    }

    @Override
    public void step(long from, long to, String action, String signature) {
      if (style.isStrict() && !joined.add(List.of(Math.min(from, to), Math.max(from, to)))) {
        return;
      }
      colours.putIfAbsent(action, colours.size() % (COLOURS - 1) + 2);
      String colour = quote(style.hasColours() ? String.valueOf(colours.get(action)) : "black");
      String label = quote(style.hasLabels() ? signature : "");
      append(
          out,
          from
              + " -> "
              + to
              + " [label="
              + label
              + ",color="
              + colour
              + ",fontcolor="
              + colour
              + "];\n");
    }

    void close() {
      for (LongStream.Builder level : levels) {
        append(out, "{rank = same; ");
        level.build().forEach(id -> append(out, id + ";"));
        append(out, "}\n");
      }
      append(out, "}\n");
      if (style.hasColours() && colours.size() > 1) {
        append(
            out,
            """
            subgraph cluster_legend {graph[style=bold];label = "Next State Actions" style="solid"
            node [ labeljust="l",colorscheme="paired12",style=filled,shape=record ]
            """);
        colours.forEach(
            (action, colour) ->
                append(
                    out,
                    quote(action) + " [label=" + quote(action) + ",fillcolor=" + colour + "]\n"));
        append(out, "}");
      }
      append(out, "}");
    }

    private static String quote(String text) {
      return '"'
          + text.strip().replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n")
          + '"';
    }
  }
}
