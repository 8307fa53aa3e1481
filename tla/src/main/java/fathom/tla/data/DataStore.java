package fathom.tla.data;

import fathom.model.Outcome;
import fathom.tla.value.EvalError;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A compiled spec's files and variables as values. Each file is parsed once, for all threads. */
public final class DataStore {
  private final DataSource source;
  private final Names names;
  private final List<String> specStrings;
  private final @Nullable OutputDirectory output;
  private final @Nullable LogLines lines;
  private final Map<Key, Supplier<Optional<Value>>> parsed = new HashMap<>();
  private boolean isLoading;

  /** A way to read a file. Equal formats give equal values. */
  public interface Format {
    /**
     * Parses a file.
     *
     * @param lines is told where each record comes from
     */
    Value parse(String path, byte[] content, Names names, @Nullable LogLines lines);
  }

  private record Key(String path, Format format) {}

  /**
   * Makes a store.
   *
   * @param specStrings the strings and field names of the spec's text
   * @param lines null unless the lines from which records come are to be known
   */
  public DataStore(
      DataSource source,
      Names names,
      List<String> specStrings,
      @Nullable String outputDirectory,
      @Nullable LogLines lines) {
    this.source = source;
    this.names = names;
    this.specStrings = specStrings;
    this.lines = lines;
    output = outputDirectory == null ? null : new OutputDirectory(Path.of(outputDirectory));
  }

  /**
   * Runs the code that reads the spec's data ahead of the search. As in TLC, the strings that it
   * meets are ordered by their first appearance. Nothing is written meanwhile.
   */
  public void load(Runnable reading) {
    isLoading = true;
    try {
      names.rankWhile(reading);
    } finally {
      isLoading = false;
    }
  }

  public @Nullable String variable(String name) {
    source.requirePassed(List.of(name));
    return source.variables().get(name);
  }

  /** Returns all of {@code IOEnv}, in which the spec may look for any string that it has. */
  public FunctionValue variables() {
    source.requirePassed(specStrings);
    Map<Value, Value> fields = new HashMap<>();
    new TreeMap<>(source.variables())
        .forEach((name, value) -> fields.put(names.string(name), names.string(value)));
    return FunctionValue.of(fields);
  }

  /** Returns a file's value, which must exist. */
  public Value read(String path, Format format) {
    return find(path, format)
        .orElseThrow(() -> EvalError.inData("cannot read " + path + ": there is no such file"));
  }

  /** Returns a file's value, or nothing if it does not exist. */
  public synchronized Optional<Value> find(String path, Format format) {
    byte[] own = ownOutput(path);
    if (own != null) {
      return Optional.of(format.parse(path, own, names, null));
    }
    return parsed.computeIfAbsent(new Key(path, format), this::parse).get();
  }

  private Supplier<Optional<Value>> parse(Key key) {
    try {
      Optional<Value> value =
          Optional.ofNullable(source.read(key.path()))
              .map(content -> key.format().parse(key.path(), content, names, lines));
      return () -> value;
    } catch (EvalError e) {
      return () -> {
        throw e.again();
      };
    }
  }

  /**
   * A file of the output directory counts if this run has written it, or if no input has its name.
   */
  private byte @Nullable [] ownOutput(String path) {
    try {
      byte[] own = output == null ? null : output.read(path);
      return own != null && output != null && (output.hasWritten(path) || !isInput(path))
          ? own
          : null;
    } catch (IOException e) {
      throw EvalError.inData("cannot read " + path + ": " + e.getMessage());
    }
  }

  private boolean isInput(String path) {
    try {
      return source.read(path) != null;
    } catch (EvalError refused) {
      return false;
    }
  }

  /**
   * Writes a file, with the options of {@link java.nio.file.Files#newOutputStream}.
   *
   * @param isRepeated whether this evaluation only repeats one that has written already
   */
  public synchronized void write(
      String path, byte[] content, List<StandardOpenOption> options, boolean isRepeated)
      throws IOException {
    if (output == null) {
      throw new EvalError(
          Outcome.UNSUPPORTED,
          "the spec may not write %s: on one machine, give it a directory with --output-dir"
              .formatted(path));
    } else if (!isRepeated && !isLoading) {
      output.write(path, content, options);
    }
  }
}
