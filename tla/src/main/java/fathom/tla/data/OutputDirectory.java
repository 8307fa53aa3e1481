package fathom.tla.data;

import fathom.model.Outcome;
import fathom.tla.value.EvalError;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The one directory in which a spec may write. Relative paths start there. */
final class OutputDirectory {
  private final Path root;
  private final Set<Path> written = new HashSet<>();

  OutputDirectory(Path root) {
    this.root = root;
  }

  /** Writes a file, with the options of {@link Files#newOutputStream}. */
  void write(String path, byte[] content, List<StandardOpenOption> options) throws IOException {
    Files.createDirectories(root);
    Path file = resolve(path);
    if (file == null) {
      throw new EvalError(
          Outcome.UNSUPPORTED,
          "the spec may not write %s, which is outside the --output-dir".formatted(path));
    }
    Files.createDirectories(file.resolveSibling(""));
    List<OpenOption> all = new ArrayList<>(options);
    if (options.isEmpty()) {
      all.addAll(List.of(StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING));
    }
    all.add(LinkOption.NOFOLLOW_LINKS);
    try (OutputStream out = Files.newOutputStream(file, all.toArray(OpenOption[]::new))) {
      out.write(content);
    }
    written.add(file);
  }

  boolean hasWritten(String path) throws IOException {
    return written.contains(resolve(path));
  }

  /** Returns the content of a file in the directory, or null if it has none of that name. */
  byte @Nullable [] read(String path) throws IOException {
    Path file = resolve(path);
    if (file == null || !Files.isRegularFile(file)) {
      return null;
    } else if (Files.size(file) > DataSource.MAX_BYTES) {
      throw new IOException("it is larger than " + (DataSource.MAX_BYTES >> 20) + " MiB");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.readAllBytes();
    }
  }

  private @Nullable Path resolve(String path) throws IOException {
    try {
      Path file = root.resolve(path).normalize();
      return LocalData.isUnder(file, root) ? file : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }
}
