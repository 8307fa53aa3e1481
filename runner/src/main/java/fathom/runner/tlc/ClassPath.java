package fathom.runner.tlc;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The class path that TLC would have had, as places to look for modules. */
public final class ClassPath {
  private final Set<Path> entries = new LinkedHashSet<>();

  private ClassPath() {}

  /**
   * Returns the directories and jars that Java would search, in its order. As Java does, it passes
   * over what cannot be read.
   */
  public static List<Path> libraries(String classPath) {
    var path = new ClassPath();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      if (Path.of(entry).endsWith("*")) {
        path.addJarsIn(Path.of(entry).resolveSibling(""));
      } else {
        path.add(Path.of(entry));
      }
    }
    return List.copyOf(path.entries);
  }

  private void addJarsIn(Path directory) {
    try (Stream<Path> files = Files.list(directory.toAbsolutePath())) {
      files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(this::add);
    } catch (IOException e) {
      // It has no jars, then.
    }
  }

  /** The manifest of tla2tools.jar is what puts CommunityModules on the path. */
  private void add(Path given) {
    Path entry = given.toAbsolutePath().normalize();
    if (Files.isDirectory(entry)) {
      entries.add(entry);
      return;
    }
    try (var jar = new JarFile(entry.toFile())) {
      Manifest manifest = jar.getManifest();
      String more =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      if (entries.add(entry) && more != null) {
        URI base = entry.toRealPath().toUri();
        Stream.of(more.strip().split(" +"))
            .map(base::resolve)
            .filter(uri -> "file".equals(uri.getScheme()))
            .forEach(uri -> add(Path.of(uri)));
      }
    } catch (IOException | IllegalArgumentException e) {
      // A module that it was to provide is reported as missing.
    }
  }
}
