package fathom.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import fathom.testing.Await;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A tab of Chromium that a test uses as a person would, by the DevTools protocol over a pipe. */
final class BrowserTab implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CONTROLS = "a, button, summary";
  private static final int SHIFT = 8;
  private static final Map<String, Integer> KEY_CODES =
      Map.of("Tab", 9, "Enter", 13, "Escape", 27, "ArrowLeft", 37, "ArrowRight", 39);

  /** Every address that a page has asked for. */
  final List<String> requests = new ArrayList<>();

  /** Uncaught exceptions, and whatever a content security policy has blocked. */
  final List<String> faults = new ArrayList<>();

  private final Process browser;
  private String session = "";
  private int lastId;

  BrowserTab(Path directory) throws Exception {
    // Chromium reads commands from descriptor 3, and answers on 4.
    List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" 3<&0 4>&1 >&2", "sh"));
    command.addAll(Chromium.command(directory));
    command.add("--remote-debugging-pipe");
    browser =
        new ProcessBuilder(command).redirectError(directory.resolve("tab.log").toFile()).start();
    String tab = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId").asText();
    session =
        call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
            .get("sessionId")
            .asText();
    List.of("Runtime", "Log", "Network").forEach(domain -> call(domain + ".enable", Map.of()));
    resize(1280, 900);
  }

  void open(String url) {
    call("Page.navigate", Map.of("url", url));
  }

  void resize(int width, int height) {
    call(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Returns the value of an expression in the page, or of the promise that it gives. */
  JsonNode evaluate(String expression) {
    JsonNode answer =
        call(
            "Runtime.evaluate",
            Map.of("expression", expression, "returnByValue", true, "awaitPromise", true));
    assertThat(answer.at("/exceptionDetails/exception/description").asText()).isEmpty();
    return answer.at("/result/value");
  }

  /** The text that the matching elements show, one to a line. */
  String text(String selector) {
    return evaluate(visible(selector) + ".map((it) => it.innerText).join('\\n')").asText();
  }

  int count(String selector) {
    return evaluate(visible(selector) + ".length").asInt();
  }

  void awaitText(String selector, String part) throws InterruptedException {
    awaitThat(visible(selector) + ".some((it) => it.innerText.includes(" + quoted(part) + "))");
  }

  void awaitThat(String condition) throws InterruptedException {
    try {
      Await.until(() -> evaluate("Boolean(" + condition + ")").asBoolean());
    } catch (AssertionError e) {
      throw new AssertionError(condition + " is false in:\n" + text("body") + "\n" + faults, e);
    }
  }

  /** Moves the focus by Tab or Shift-Tab to a control with this text, and then presses Enter. */
  void choose(String part) throws InterruptedException {
    awaitText(CONTROLS, part);
    String match =
        "((it) => it.matches('%s') && it.innerText.includes(%s))".formatted(CONTROLS, quoted(part));
    String isBehind =
        "Boolean(document.activeElement.compareDocumentPosition(%s.findLast%s) & Node.DOCUMENT_POSITION_PRECEDING)"
            .formatted(visible(CONTROLS), match);
    for (int presses = 0; !evaluate(match + "(document.activeElement)").asBoolean(); presses++) {
      assertThat(presses).as("presses of Tab that do not reach " + part).isLessThan(200);
      press("Tab", evaluate(isBehind).asBoolean() ? SHIFT : 0);
    }
    press("Enter");
  }

  void press(String key) {
    press(key, 0);
  }

  private void press(String key, int modifiers) {
    for (String type : List.of("keyDown", "keyUp")) {
      String text = key.equals("Enter") && type.equals("keyDown") ? "\r" : "";
      int code = KEY_CODES.getOrDefault(key, 0);
      call(
          "Input.dispatchKeyEvent",
          Map.of(
              "type",
              type,
              "key",
              key,
              "windowsVirtualKeyCode",
              code,
              "text",
              text,
              "modifiers",
              modifiers));
    }
  }

  /** Types into a field, in place of what it holds. */
  void type(String selector, String text) {
    evaluate(visible(selector) + ".forEach((field) => { field.focus(); field.select(); })");
    call("Input.insertText", Map.of("text", text));
  }

  private static String visible(String selector) {
    return "[...document.querySelectorAll(%s)].filter((it) => it.checkVisibility())"
        .formatted(quoted(selector));
  }

  private static String quoted(String text) {
    return JSON.valueToTree(text).toString();
  }

  /** Sends a command, and notes the events that come before its answer. */
  private JsonNode call(String method, Map<String, ?> parameters) {
    var command = new HashMap<>(Map.of("id", ++lastId, "method", method, "params", parameters));
    if (!session.isEmpty()) {
      command.put("sessionId", session);
    }
    try {
      browser.getOutputStream().write((JSON.writeValueAsString(command) + "\0").getBytes(UTF_8));
      browser.getOutputStream().flush();
      while (true) {
        JsonNode message = read();
        if (message.path("id").asInt() == lastId) {
          assertThat(message.at("/error/message").asText()).as(method).isEmpty();
          return message.get("result");
        }
        note(message.path("method").asText(), message.path("params"));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode read() throws IOException {
    var message = new ByteArrayOutputStream();
    for (int next; (next = browser.getInputStream().read()) != 0; message.write(next)) {
      if (next < 0) {
        throw new EOFException("Chromium has ended: see tab.log");
      }
    }
    return JSON.readTree(message.toByteArray());
  }

  private void note(String event, JsonNode details) {
    if (event.equals("Network.requestWillBeSent")) {
      requests.add(details.at("/request/url").asText());
    } else if (event.equals("Runtime.exceptionThrown")) {
      faults.add(details.at("/exceptionDetails/exception/description").asText());
    } else if (details.at("/entry/source").asText().equals("security")) {
      faults.add(details.at("/entry/text").asText());
    }
  }

  @Override
  public void close() {
    List<ProcessHandle> helpers = browser.descendants().toList();
    browser.destroyForcibly().onExit().join();
    helpers.forEach(ProcessHandle::destroyForcibly);
  }
}
