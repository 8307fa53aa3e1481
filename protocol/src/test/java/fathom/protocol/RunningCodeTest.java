package fathom.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunningCodeTest {
  @TempDir Path dir;

  @Test
  void theDigestFollowsTheCodeAndNotItsPackaging() throws IOException {
    Path first = folder("first", "a/A.class", "one");
    Path second = folder("second", "b/b.tla", "two");
    String digest = RunningCode.digestOf(List.of(first, second));

    assertThat(RunningCode.digestOf(List.of(jar(second), jar(first)))).isEqualTo(digest);
    assertThat(RunningCode.digestOf(List.of(first, folder("changed", "b/b.tla", "twp"))))
        .isNotEqualTo(digest);
    assertThat(RunningCode.digestOf(List.of(first, folder("renamed", "b/c.tla", "two"))))
        .isNotEqualTo(digest);
    assertThat(RunningCode.digestOf(List.of(first))).isNotEqualTo(digest);
  }

  private Path folder(String name, String file, String content) throws IOException {
    Path path = dir.resolve(name).resolve("fathom").resolve(file);
    Files.createDirectories(path.getParent());
    Files.writeString(path, content);
    return dir.resolve(name);
  }

  private static Path jar(Path folder) {
    ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
    String jar = folder + ".jar";
    assertThat(tool.run(System.out, System.err, "-cf", jar, "-C", "" + folder, ".")).isZero();
    return Path.of(jar);
  }
}
