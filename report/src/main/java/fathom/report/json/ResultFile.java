package fathom.report.json;

import fathom.report.CheckReport;
import fathom.report.text.EscapingWriter;
import fathom.report.text.TextFormat;
import fathom.report.text.WholeFile;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where {@code --json} points. */
public final class ResultFile {
  /** The name that stands for standard output. */
  public static final String STANDARD_OUTPUT = "-";

  private final String name;

  /** Null for standard output. */
  private final @Nullable WholeFile file;

  private ResultFile(String name, @Nullable WholeFile file) {
    this.name = name;
    this.file = file;
  }

  /**
   * Removes the file before the search. So a bad path costs no time, and a run that is killed
   * leaves no older verdict in its place.
   */
  public static ResultFile open(String name) throws IOException {
    try {
      return new ResultFile(
          name, name.equals(STANDARD_OUTPUT) ? null : WholeFile.clear(Path.of(name)));
    } catch (IOException e) {
      throw cannotWrite(name, e);
    }
  }

  /** Records a verdict whose traces are still to come, if the file can be replaced then. */
  public void writeAhead(CheckReport report) throws IOException {
    if (isReplaceable()) {
      write(report);
    }
  }

  /** Writes the result: without its traces, if the disk or the heap has no room for them. */
  public void write(CheckReport report) throws IOException {
    try {
      writeContent(out -> ResultJson.write(report, out));
    } catch (IOException | OutOfMemoryError e) {
      if (!isReplaceable() || report.result().traces().isEmpty()) {
        throw e;
      }
      String reason = e instanceof IOException ? e.getMessage() : "out of memory";
      CheckReport bare = report.with(report.result().withoutTraces(String.valueOf(reason)));
      writeContent(out -> ResultJson.write(bare, out));
      System.err.println("fathom: the result file has no trace: " + TextFormat.line("" + reason));
    }
  }

  public void write(String json) throws IOException {
    writeContent(out -> out.write(json));
  }

  private boolean isReplaceable() {
    return file != null && file.isReplaceable();
  }

  private void writeContent(WholeFile.Content json) throws IOException {
    WholeFile.Content escaped = out -> json.writeTo(new EscapingWriter(out));
    try {
      if (file == null) {
        WholeFile.write(escaped, new FileOutputStream(FileDescriptor.out));
      } else {
        file.write(escaped);
      }
    } catch (IOException e) {
      throw cannotWrite(name, e);
    }
  }

  private static IOException cannotWrite(String name, IOException cause) {
    return new IOException(
        "cannot write the result file " + name + ": " + TextFormat.reason(cause), cause);
  }
}
