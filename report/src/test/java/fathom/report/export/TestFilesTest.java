package fathom.report.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TestFilesTest {
  private static final Trace TRACE =
      new Trace(List.of(new Trace.Step("Init", List.of(new Trace.Variable("x", "0", "0")))), null);

  @TempDir Path dir;

  @Test
  void replacesTheSpecsEarlierTracesAndNothingElse() throws IOException {
    Path tests = dir.resolve("new/tests");
    var files = new TestFiles(tests, "M");
    files.prepare();
    files.write(10, number -> TRACE);
    new TestFiles(tests, "Other").write(1, number -> TRACE);
    Files.writeString(tests.resolve("M-bug.itf.json"), "{}");
    files.write(2, number -> TRACE);
    assertThat(tests.toFile().list())
        .containsExactlyInAnyOrder(
            "M-1.itf.json", "M-2.itf.json", "Other-1.itf.json", "M-bug.itf.json");
    assertThat(SavedTrace.read(tests.resolve("M-2.itf.json"), 1).variables()).containsExactly("x");
  }

  @Test
  void aWriteThatIsCutShortLeavesTheEarlierTraces() throws IOException {
    var files = new TestFiles(dir, "M");
    files.write(1, number -> TRACE);
    assertThatThrownBy(
            () ->
                files.write(
                    20,
                    number -> {
                      if (number == 5) {
                        throw new CancellationException();
                      }
                      return TRACE;
                    }))
        .isInstanceOf(CancellationException.class);
    assertThat(dir.toFile().list()).containsExactly("M-1.itf.json");
  }

  @Test
  void refusesToReplaceWhatItDidNotWrite() throws IOException {
    Path own = Files.writeString(dir.resolve("M-7.itf.json"), "{}");
    assertThatThrownBy(new TestFiles(dir, "M")::prepare).hasMessageContaining("did not write it");
    assertThatThrownBy(new TestFiles(own.resolve("tests"), "M")::prepare)
        .hasMessageContaining("is not a directory");
  }
}
