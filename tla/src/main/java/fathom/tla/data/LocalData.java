package fathom.tla.data;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.input.Inputs;
import fathom.model.input.Inputs.DataFile;
import fathom.tla.value.EvalError;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The data on the user's machine, as far as a spec may see it: under the spec's directory, under
 * {@code --data}, and at the paths that are given with {@code --env}. Links are followed before
 * that is decided. It keeps what was asked for, to make a job's {@link Inputs} of it.
 */
public final class LocalData implements DataSource {
  private static final Pattern DATA_NAME = Pattern.compile("[^.].*\\.((nd)?json|jsonl|[ct]sv|txt)");
  private static final int MAX_FILES = 10_000;

  private final DataOptions options;
  private final Path specDirectory;

  /** The files and directories that the user has named. */
  private final List<Path> named = new ArrayList<>();

  private final Map<String, Content> contents = new TreeMap<>();
  private long bytes;
  private boolean expectsAnyFile;

  /** Neither is there if the file is missing. */
  private record Content(byte @Nullable [] bytes, @Nullable String refusal) {}

  public LocalData(Path spec, DataOptions options) {
    this.options = options;
    specDirectory = spec.toAbsolutePath().resolveSibling("");
    named.addAll(options.paths());
    for (String value : new TreeMap<>(options.variables()).values()) {
      Path file = value.isEmpty() ? null : find(value);
      if (file != null) {
        named.add(file);
      }
    }
  }

  @Override
  public Map<String, String> variables() {
    return options.variables();
  }

  @Override
  public void requirePassed(Collection<String> names) {
    for (String name : names) {
      if (options.set().contains(name) && !options.variables().containsKey(name)) {
        throw new SpecException(
            Outcome.UNSUPPORTED,
            new Problem(
                "the spec asks for the variable " + name + ", which is set but was not passed",
                null,
                List.of("Give --env " + name + " to pass it, or unset it.")));
      }
    }
  }

  @Override
  public void expectAnyFile() {
    expectsAnyFile = true;
  }

  @Override
  public synchronized byte @Nullable [] read(String path) {
    Content content = contents.computeIfAbsent(path, this::load);
    if (content.refusal() != null) {
      throw new EvalError(Outcome.UNSUPPORTED, content.refusal());
    }
    return content.bytes();
  }

  /** Whether the spec has asked for a file by this name. */
  public synchronized boolean hasRead(String path) {
    return contents.containsKey(path);
  }

  /** Returns the variables, and the files that the spec has asked for or may yet ask for. */
  public synchronized Inputs pack() {
    if (expectsAnyFile) {
      possiblePaths().forEach(path -> contents.computeIfAbsent(path, this::load));
    }
    List<DataFile> files = new ArrayList<>();
    contents.forEach(
        (path, content) ->
            files.add(
                content.bytes() != null
                    ? PackedData.pack(path, content.bytes())
                    : new DataFile(path, null, null, content.refusal())));
    Path output = options.outputDirectory();
    return new Inputs(
        options.variables(),
        files,
        output == null ? null : output.toAbsolutePath().toString(),
        options.depthFirst());
  }

  /** Lists the files that the user has named, and the data files under the spec's directory. */
  private Set<String> possiblePaths() {
    Set<String> paths = new LinkedHashSet<>();
    for (Path file : filesUnder(specDirectory)) {
      if (DATA_NAME.matcher(String.valueOf(file.getFileName())).matches()) {
        paths.add(specDirectory.relativize(file).toString());
      }
    }
    for (Path root : named) {
      for (Path file : filesUnder(root)) {
        paths.add(file.toString());
        paths.add(specDirectory.normalize().relativize(file.toAbsolutePath()).toString());
      }
    }
    return paths;
  }

  private static List<Path> filesUnder(Path root) {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).limit(MAX_FILES).toList();
    } catch (IOException | UncheckedIOException e) {
      // A file that is left out is refused by name, if the spec does ask for it.
      return List.of();
    }
  }

  private List<Path> candidates(String path) {
    try {
      return List.of(Path.of(path), specDirectory.resolve(path));
    } catch (InvalidPathException e) {
      return List.of();
    }
  }

  private @Nullable Path find(String path) {
    return candidates(path).stream().filter(Files::exists).findFirst().orElse(null);
  }

  private Content load(String path) {
    Path file = find(path);
    // The user's own path may be anything that can be read, such as a pipe.
    boolean isGiven = options.variables().containsValue(path);
    try {
      List<Path> meant = file == null ? candidates(path) : List.of(file);
      if (!isGiven && !isAnyAllowed(meant)) {
        return refusal(
            "the spec may not read %s, which is outside its directory: allow it with --data", path);
      } else if (file == null) {
        return new Content(null, null);
      } else if (!isGiven && !Files.isRegularFile(file)) {
        return refusal("the spec may not read %s, which is not a plain file", path);
      }
      return readWithinLimit(path, file);
    } catch (IOException e) {
      String reason = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      return new Content(null, "cannot read " + path + ": " + reason);
    }
  }

  private Content readWithinLimit(String path, Path file) throws IOException {
    int room = (int) (MAX_BYTES - bytes);
    if (Files.size(file) <= room) {
      try (InputStream in = Files.newInputStream(file)) {
        byte[] content = in.readNBytes(room);
        if (in.read() < 0) {
          bytes += content.length;
          return new Content(content, null);
        }
      }
    }
    return refusal(
        "%s takes the spec's data past the limit of " + (MAX_BYTES >> 20) + " MiB", path);
  }

  private static Content refusal(String template, String path) {
    return new Content(null, template.replace("%s", path));
  }

  private boolean isAnyAllowed(List<Path> files) throws IOException {
    List<Path> roots = new ArrayList<>(named);
    roots.add(specDirectory);
    for (Path file : files) {
      for (Path root : roots) {
        if (isUnder(file, root)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether a file, which need not exist, is a root or lies under it once links are followed. */
  static boolean isUnder(Path file, Path root) throws IOException {
    return (Files.isDirectory(root) || Files.isRegularFile(root))
        && real(file.toAbsolutePath()).startsWith(root.toRealPath());
  }

  private static Path real(Path file) throws IOException {
    Path parent = file.getParent();
    return parent == null || Files.exists(file)
        ? file.toRealPath()
        : real(parent).resolve(file.getFileName()).normalize();
  }
}
