package fathom.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What a program has left. */
record Ran(int exitCode, String out, String err) {
  static Ran of(Path dir, Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile(dir, "out", "");
    Path err = Files.createTempFile(dir, "err", "");
    var builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().putAll(environment);
    int exitCode = builder.start().waitFor();
    return new Ran(exitCode, Files.readString(out), Files.readString(err));
  }

  /** The output of a program that must have succeeded. */
  String output() {
    assertThat(exitCode).as(out + err).isZero();
    return out;
  }
}
