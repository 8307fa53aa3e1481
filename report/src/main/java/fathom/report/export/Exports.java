package fathom.report.export;

import fathom.model.StateGraph;
import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.text.TextFormat;
import fathom.report.text.WholeFile;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files that were asked for beside the result file. One for which a check has nothing is left
 * as it is, since it may hold the trace that the user is about to replay.
 *
 * @param pick which trace goes to {@code itf} and {@code mermaid}, from 1
 */
public record Exports(
    @Nullable Path html,
    @Nullable Path itf,
    @Nullable Path mermaid,
    @Nullable Path graph,
    int pick) {
  public static final Exports NONE = new Exports(null, null, null, null, 1);

  /** Finds out before a search what could not be written after it. */
  public void prepare() throws IOException {
    for (Path file : new Path[] {html, itf, mermaid, graph}) {
      if (file != null) {
        requireWritable(file);
      }
    }
  }

  /** Writes the files, and returns a line for each one that it skipped for want of content. */
  public String write(CheckReport report) throws IOException {
    Result result = report.result();
    List<String> notes = new ArrayList<>();
    if (html != null) {
      writeIfItFits(html, out -> out.write(HtmlPage.render(report)), notes);
    }
    List<Result.Violation> traces = result.traces();
    boolean hasTrace = pick <= traces.size() && traces.get(pick - 1).trace().missing() == null;
    for (Path file : new Path[] {itf, mermaid}) {
      if (file != null && !hasTrace) {
        notes.add(file + " is not written: there is no trace" + (pick > 1 ? " " + pick : "") + ".");
      }
    }
    if (itf != null && hasTrace) {
      writeIfItFits(itf, out -> Itf.write(report.spec(), traces.get(pick - 1), out), notes);
    }
    if (mermaid != null && hasTrace) {
      Path file = mermaid;
      writeIfItFits(
          file, out -> out.write(fenced(file, Mermaid.trace(traces.get(pick - 1)))), notes);
    }
    if (graph != null && result.verdict().exitCode() != 0) {
      notes.add(graph + " is not written: only a model that passes is drawn.");
    } else if (graph != null && result.coverage().picture().nodes().isEmpty()) {
      notes.add(graph + " is not written: the search drew no state.");
    } else if (graph != null) {
      draw(graph, result.coverage().picture());
    }
    return String.join(
        "", notes.stream().map(note -> "fathom: " + TextFormat.line(note) + "\n").toList());
  }

  /** Returns what {@code --html} writes. */
  public static String page(CheckReport report) throws IOException {
    return HtmlPage.render(report);
  }

  private static void draw(Path file, StateGraph picture) throws IOException {
    Diagram diagram = Diagram.of(picture);
    boolean isDot = file.toString().endsWith(".dot") || file.toString().endsWith(".gv");
    write(file, isDot ? Dot.render(diagram) : fenced(file, List.of(Mermaid.picture(diagram))));
  }

  /** Only Markdown can hold more than one diagram. */
  private static String fenced(Path file, List<String> diagrams) {
    return file.toString().endsWith(".md") ? markdown(diagrams) : diagrams.get(0);
  }

  private static String markdown(List<String> diagrams) {
    return String.join("\n", diagrams.stream().map(it -> "```mermaid\n" + it + "```\n").toList());
  }

  /** Returns what {@code --mermaid} writes to a Markdown file. */
  public static String markdown(Result.Violation trace) {
    return markdown(Mermaid.trace(trace));
  }

  /** Returns what {@code --itf} writes. */
  public static String itf(Path spec, Result.Violation trace) throws IOException {
    var text = new StringWriter();
    Itf.write(spec, trace, text);
    return text.toString();
  }

  /** Removes a file, so that a run that is killed leaves no older result in it. */
  public static void remove(Path file) throws IOException {
    try {
      WholeFile.clear(file);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + TextFormat.reason(e), e);
    }
  }

  public static void requireWritable(Path file) throws IOException {
    Path directory = file.toAbsolutePath().resolveSibling("");
    if (Files.isDirectory(file)) {
      throw new IOException("cannot write " + file + ": it is a directory");
    } else if (!Files.isDirectory(directory)) {
      throw new IOException("cannot write " + file + ": no such directory");
    } else if (!Files.isWritable(Files.exists(file) ? file : directory)) {
      throw new IOException("cannot write " + file + ": permission denied");
    }
  }

  /** A trace that is too large for a format must not cost the check its exit code. */
  private static void writeIfItFits(Path file, WholeFile.Content content, List<String> notes)
      throws IOException {
    try {
      write(file, content);
    } catch (OutOfMemoryError e) {
      notes.add(file + " is not written: the trace does not fit in memory in that form.");
    }
  }

  public static void write(Path file, String text) throws IOException {
    write(file, out -> out.write(text));
  }

  public static void write(Path file, WholeFile.Content content) throws IOException {
    try {
      WholeFile.clear(file).write(content);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + TextFormat.reason(e), e);
    }
  }
}
