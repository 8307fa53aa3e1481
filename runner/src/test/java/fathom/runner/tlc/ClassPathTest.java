package fathom.runner.tlc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassPathTest {
  @Test
  void followsManifestsAndWildcardsAndPassesOverWhatIsNotThere(@TempDir Path temporary)
      throws IOException {
    Path dir = temporary.toRealPath();
    Path more = Files.createDirectory(dir.resolve("more jars"));
    Path tools = jar(dir.resolve("tools.jar"), "absent.jar community.jar");
    Path community = jar(dir.resolve("community.jar"), "tools.jar");
    Path other = jar(more.resolve("other.jar"), "absent.jar");
    Path empty = Files.createFile(dir.resolve("empty.jar"));

    assertThat(ClassPath.libraries(tools + ":" + empty + ":" + more + "/*:" + more + ":absent"))
        .containsExactly(tools, community, other, more);
  }

  private static Path jar(Path file, String classPath) throws IOException {
    var manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.CLASS_PATH, classPath);
    new JarOutputStream(Files.newOutputStream(file), manifest).close();
    return file;
  }
}
