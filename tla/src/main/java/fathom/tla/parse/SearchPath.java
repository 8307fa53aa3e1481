package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.text.SourceText;
import fathom.tla.stdlib.BundledModules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The directories and jars in which modules and classes are looked for, in order. */
final class SearchPath implements AutoCloseable {
  /** Where the jars of TLC and of Apalache keep their modules. */
  private static final String STANDARD_MODULES = "tla2sany/StandardModules/";

  private final List<Path> entries;
  private final Map<Path, FileSystem> jars = new HashMap<>();

  SearchPath(List<Path> entries) {
    this.entries = List.copyOf(entries);
  }

  /** Returns the text of the first module of a name, or null if there is none. */
  @Nullable String module(String name) {
    for (Path entry : entries) {
      Path root;
      try {
        root = rootOf(entry);
      } catch (IOException e) {
        throw new SpecException(
            Outcome.MODULE_ERROR, "The library " + entry + " is no directory and no jar.", null);
      }
      Path file = root.resolve(name + ".tla");
      // Fathom has natives for its own version of a standard module, and perhaps none for TLC's.
      if (jars.containsKey(entry)
          && !Files.isRegularFile(file)
          && BundledModules.text(name) == null) {
        file = root.resolve(STANDARD_MODULES + name + ".tla");
      }
      if (Files.isRegularFile(file)) {
        return SourceText.read(file, Outcome.MODULE_ERROR);
      }
    }
    return null;
  }

  /** Says, for each entry, that it lacks a module. */
  List<String> describeAbsence(String module) {
    String file = module + ".tla";
    return entries.stream()
        .map(it -> "There is no " + (jars.containsKey(it) ? file + " in " + it : it.resolve(file)))
        .toList();
  }

  /** Returns what TLC would have as its class path: each entry, and the jars in each directory. */
  List<Path> classRoots() {
    List<Path> roots = new ArrayList<>();
    for (Path entry : entries) {
      Path current = entry;
      try {
        roots.add(rootOf(entry));
        for (Path jar : list(entry, "*.jar")) {
          current = jar;
          roots.add(rootOf(jar));
        }
      } catch (IOException e) {
        throw unreadable(current);
      }
    }
    return roots;
  }

  /** Returns the matching files of a directory by name, and none if it is no directory. */
  static List<Path> list(Path directory, String glob) throws IOException {
    List<Path> all = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, glob)) {
        files.forEach(all::add);
      }
    }
    return all.stream().filter(Files::isRegularFile).sorted().toList();
  }

  static SpecException unreadable(Path file) {
    return new SpecException(
        Outcome.UNSUPPORTED,
        "Cannot read " + file + " to look for Java overrides. --ignore-java passes over it.",
        null);
  }

  @Override
  public void close() {
    try {
      IOUtils.close(jars.values().toArray(new FileSystem[0]));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path rootOf(Path entry) throws IOException {
    if (!Files.isRegularFile(entry)) {
      return entry;
    }
    FileSystem contents = jars.get(entry);
    if (contents == null) {
      try {
        contents = FileSystems.newFileSystem(entry);
      } catch (ProviderNotFoundException e) {
        throw new IOException(e);
      }
      jars.put(entry, contents);
    }
    return contents.getPath("/");
  }
}
