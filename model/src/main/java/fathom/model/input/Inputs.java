package fathom.model.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a spec can see or touch beyond its text. A worker's own files and environment are no
 * part of it.
 *
 * @param variables the fields of {@code IOEnv}
 * @param files the files that the spec may ask for
 * @param outputDirectory the absolute path under which the spec may write, if there is one
 * @param depthFirst whether the search takes the newest state from its queue, and not the oldest
 */
public record Inputs(
    Map<String, String> variables,
    List<DataFile> files,
    @Nullable String outputDirectory,
    boolean depthFirst) {

  /** No variable, no file, and nowhere to write. */
  public static final Inputs NONE = new Inputs(Map.of(), List.of(), null, false);

  public Inputs {
    variables = Collections.unmodifiableMap(new TreeMap<>(variables));
  }

  /**
   * A file as it was when the job was made.
   *
   * @param path as the spec names it; it is only ever a key
   * @param sha256 of the content; null if there is none
   * @param gzip the content, compressed and in Base64; null if the file is missing or refused
   * @param refusal why the spec may not read it, if it may not
   */
  public record DataFile(
      String path, @Nullable String sha256, @Nullable String gzip, @Nullable String refusal) {

    public DataFile {
      if (path == null || (sha256 == null) != (gzip == null)) {
        throw new IllegalArgumentException(
            "a data file needs a path, and its sha256 with its gzip");
      }
    }

    /** Returns what tells its content from any other. */
    public String version() {
      return sha256 != null ? sha256 : refusal != null ? "refused" : "missing";
    }
  }

  /** Returns a line for each input that can change a result, for a hash to cover. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>();
    variables.forEach((name, value) -> lines.add("env " + name + "=" + value));
    files.forEach(file -> lines.add("data " + file.version() + " " + file.path()));
    if (depthFirst) {
      lines.add("depth-first");
    }
    return lines;
  }
}
