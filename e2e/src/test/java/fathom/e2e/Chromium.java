package fathom.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.testing.Tools;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs a script in Chromium, which can reach no host but 127.0.0.1. */
final class Chromium {
  private Chromium() {}

  /** The start of a command line, for a browser whose profile is made in a directory. */
  static List<String> command(Path directory) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Tools.program("chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + Files.createTempDirectory(directory, "profile")));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    return command;
  }

  /**
   * Opens a page in a directory, and returns the result of a script.
   *
   * @param markup what the page holds
   * @param script the body of an async function, which runs once all has loaded
   */
  static JsonNode evaluate(Path directory, String markup, String script) throws Exception {
    Path page = directory.resolve("harness.html");
    Files.writeString(
        page,
        """
        <!DOCTYPE html><meta charset="utf-8"><body>%s<script>
        onload = async () => {
          const result = await (async () => {%s})().catch((error) => ({error: String(error)}));
          document.body.textContent = "RESULT:" + encodeURIComponent(JSON.stringify(result));
        };
        </script>"""
            .formatted(markup, script));
    List<String> command = command(directory);
    command.addAll(
        List.of(
            "--allow-file-access-from-files",
            "--virtual-time-budget=60000",
            "--dump-dom",
            page.toUri().toString()));
    Path dom = directory.resolve("dom.html");
    Path log = directory.resolve("chromium.log");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      assertThat(browser.waitFor(180, TimeUnit.SECONDS)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    Matcher found = Pattern.compile("<body>RESULT:([^<]*)").matcher(Files.readString(dom));
    assertThat(found.find()).as(Files.readString(log)).isTrue();
    JsonNode result = new ObjectMapper().readTree(URLDecoder.decode(found.group(1), UTF_8));
    assertThat(result.path("error").asText()).isEmpty();
    return result;
  }
}
