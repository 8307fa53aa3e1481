package fathom.report.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.Trace;
import fathom.report.text.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A spec's files in the directory of {@code --tests}. New ones replace all that an earlier run has
 * written for that spec, since a stale trace would fail a correct implementation. Nothing else in
 * the directory is touched.
 *
 * @param module the name of the spec, with which those of its files begin
 */
public record TestFiles(Path directory, String module) {
  private static final String SUFFIX = ".itf.json";
  private static final String DESCRIPTION = "Written by fathom check --tests";

  /** Holds a file's own {@code #meta}. */
  private static final int HEAD_BYTES = 1024;

  /** Finds out before a search what could not be written after it. */
  public void prepare() throws IOException {
    Path existing = directory.toAbsolutePath();
    while (!Files.exists(existing) && existing.getNameCount() > 0) {
      existing = existing.resolveSibling("");
    }
    if (!Files.isDirectory(existing)) {
      throw cannotWrite(existing + " is not a directory");
    } else if (!Files.isWritable(existing)) {
      throw cannotWrite("permission denied");
    }
    requireOwn(earlierFiles());
  }

  /**
   * Writes so many traces. The earlier ones stay until all of these are written, under names that
   * no reader takes for a trace's.
   */
  public void write(int count, IntFunction<Trace> traces) throws IOException {
    Path staging = directory.resolve("." + module + ".partial");
    List<Path> earlier = earlierFiles();
    requireOwn(earlier);
    try {
      removeStaging(staging);
      Files.createDirectories(staging);
      try {
        for (int i = 0; i < count; i++) {
          try (Writer out = Files.newBufferedWriter(staging.resolve("" + i))) {
            Itf.write(Path.of(module + ".tla"), DESCRIPTION, traces.apply(i), out);
          }
        }
        for (Path file : earlier) {
          Files.deleteIfExists(file);
        }
        String name = "%s-%0" + String.valueOf(count).length() + "d" + SUFFIX;
        for (int i = 0; i < count; i++) {
          Path file = directory.resolve(String.format(Locale.ROOT, name, module, i + 1));
          Files.move(staging.resolve("" + i), file);
        }
      } finally {
        removeStaging(staging);
      }
    } catch (IOException e) {
      throw cannotWrite(TextFormat.reason(e));
    }
  }

  private List<Path> earlierFiles() throws IOException {
    return list(directory, Pattern.quote(module) + "-\\d+" + Pattern.quote(SUFFIX));
  }

  private void requireOwn(List<Path> files) throws IOException {
    for (Path file : files) {
      if (!Files.isRegularFile(file) || !head(file).contains(DESCRIPTION)) {
        throw cannotWrite(file + " has the name of a test, but Fathom did not write it");
      }
    }
  }

  private String head(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(HEAD_BYTES), UTF_8);
    } catch (IOException e) {
      throw cannotWrite(file + ": " + TextFormat.reason(e));
    }
  }

  private void removeStaging(Path staging) throws IOException {
    for (Path file : list(staging, "\\d+")) {
      Files.delete(file);
    }
    Files.deleteIfExists(staging);
  }

  private List<Path> list(Path parent, String names) throws IOException {
    if (!Files.isDirectory(parent)) {
      return List.of();
    }
    Pattern name = Pattern.compile(names);
    try (Stream<Path> files = Files.list(parent)) {
      return files.filter(file -> name.matcher("" + file.getFileName()).matches()).toList();
    } catch (IOException e) {
      throw cannotWrite(TextFormat.reason(e));
    }
  }

  private IOException cannotWrite(String reason) {
    return new IOException("cannot write tests into " + directory + ": " + reason);
  }
}
