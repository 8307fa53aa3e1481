package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.testing.Tools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Saves the tutorial's files, runs its commands, and compares what they print. */
class TutorialTest extends CommandTestBase {
  private static final Pattern BLOCK =
      Pattern.compile("(?s)(?:Save this as `([\\w.]+)`:\n\n)?```(\\w*)\n(.*?)```");

  @Test
  void everyCommandPrintsWhatThePageShows() throws Exception {
    Tools.require("python3 is not on the path", "sh", "-c", "python3 --version");
    Matcher block = BLOCK.matcher(Files.readString(Path.of("../docs/tutorial.md")));
    int sessions = 0;
    while (block.find()) {
      if (block.group(1) != null) {
        Files.writeString(fathom.home.resolve(block.group(1)), block.group(3));
      } else {
        assertThat(block.group(2)).isEqualTo("console");
        run(block.group(3));
        sessions++;
      }
    }
    assertThat(sessions).isGreaterThanOrEqualTo(9);
    assertThat(fathom.read("overdraft.md")).startsWith("```mermaid\n");
    assertThat(fathom.read("results.xml")).contains("tests=\"5\"");
  }

  private void run(String session) throws Exception {
    String script =
        session
            .lines()
            .filter(line -> line.startsWith("$ "))
            .map(line -> line.substring(2))
            .collect(Collectors.joining("\n"));
    String shown =
        session
            .lines()
            .filter(line -> !line.startsWith("$ "))
            .map(line -> line.equals("...") ? "(?s:.*?)" : Pattern.quote(line + "\n"))
            .collect(Collectors.joining());
    var shell =
        new ProcessBuilder("bash", "-c", "fathom() { bash \"$0\" \"$@\"; }\n" + script, Build.START)
            .directory(fathom.home.toFile())
            .redirectOutput(fathom.home.resolve("out").toFile())
            .redirectError(fathom.home.resolve("err").toFile());
    shell.environment().putAll(fathom.environment);
    assertThat(shell.start().waitFor(180, TimeUnit.SECONDS)).isTrue();
    assertThat(fathom.read("out")).as(fathom.read("err")).matches(shown);
  }
}
