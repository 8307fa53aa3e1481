package fathom.report.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WholeFileTest {
  @TempDir Path dir;

  @Test
  void aWriteThatFailsHalfWayLeavesNothing() throws IOException {
    Path path = Files.writeString(dir.resolve("result.json"), "older");
    WholeFile file = WholeFile.clear(path);
    WholeFile.Content broken =
        out -> {
          out.write("half");
          out.flush();
          assertThat(path).doesNotExist();
          throw new IOException("no room");
        };
    assertThatThrownBy(() -> file.write(broken)).hasMessage("no room");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aLinkStaysAndItsTargetIsReplaced() throws IOException {
    Path target = dir.resolve("target.json");
    Path link = Files.createSymbolicLink(dir.resolve("link.json"), target);
    WholeFile.clear(link).write(out -> out.write("new"));
    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("new");
  }

  @Test
  void aPipeIsWrittenInPlace() throws Exception {
    Path pipe = dir.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process reader = new ProcessBuilder("cat", pipe.toString()).start();
    WholeFile.clear(pipe).write(out -> out.write("text"));
    assertThat(reader.getInputStream()).hasContent("text");
  }
}
