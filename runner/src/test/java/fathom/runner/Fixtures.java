package fathom.runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What earlier versions of Fathom stored. These files are never made again. */
public final class Fixtures {
  public static final Path ROOT = Path.of("../runner/src/test/fixtures");

  private Fixtures() {}

  public static void copy(String name, Path store) throws IOException {
    Path fixture = ROOT.resolve(name);
    try (Stream<Path> all = Files.walk(fixture)) {
      for (Path path : all.toList()) {
        Files.copy(path, store.resolve(fixture.relativize(path)));
      }
    }
  }
}
