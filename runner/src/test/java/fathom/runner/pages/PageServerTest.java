package fathom.runner.pages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import fathom.protocol.api.ApiException;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may use a command's pages, and what they are sent. */
class PageServerTest {
  private static final String JSON = "Content-Type: application/json";

  record Note(String text) {}

  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final PageServer server =
      new PageServer(
          getClass(),
          0,
          List.of(
              PageRoute.post("notes/{id}", this::add),
              PageRoute.get(
                  "busy",
                  request -> {
                    throw new ApiException(ApiException.CONFLICT, "not <b>now</b>");
                  })));
  private final String root = server.url().getPath();
  private final String host = "Host: " + server.url().getAuthority();

  PageServerTest() throws IOException {}

  private PageReply add(PageRequest request) throws IOException {
    notes.add(request.id() + " " + request.body(Note.class).text());
    return PageReply.json(notes);
  }

  @AfterEach
  void close() throws IOException {
    server.close();
  }

  @Test
  void servesItsFilesUnderAStrictPolicy() throws IOException {
    assertThat(server.url().toString()).matches("http://127\\.0\\.0\\.1:\\d+/[0-9a-f]{32}/");
    assertThat(send("GET " + root + "theme.css", "", host))
        .startsWith("HTTP/1.1 200")
        .contains("text/css", "default-src 'none'", "nosniff", "--paper")
        .doesNotContain("unsafe-inline");
    assertThat(send("GET " + root + "dom.js", "", "Host: localhost:9")).startsWith("HTTP/1.1 200");
  }

  @Test
  void takesARequestOfItsOwnPage() throws IOException {
    assertThat(post(root, host, JSON, "Origin: http://" + server.url().getAuthority()))
        .endsWith("[\"7 é\"]");
  }

  @Test
  void refusesARequestWithoutItsToken() throws IOException {
    try (var other = new PageServer(getClass(), 0, List.of())) {
      for (String start : List.of("/", other.url().getPath(), root.substring(0, 32) + "/")) {
        assertThat(post(start, host, JSON)).startsWith("HTTP/1.1 403").doesNotContain(root);
        assertThat(send("GET " + start + "dom.js", "", host)).startsWith("HTTP/1.1 403");
      }
    }
    assertThat(notes).isEmpty();
  }

  @Test
  void refusesAnotherSiteEvenWithTheToken() throws IOException {
    for (String origin : List.of("http://site.test", "null", "http://127.0.0.1:1")) {
      assertThat(post(root, host, JSON, "Origin: " + origin)).startsWith("HTTP/1.1 403");
    }
    assertThat(post(root, "Host: localhost.site.test", JSON)).startsWith("HTTP/1.1 403");
    assertThat(post(root, host, "Content-Type: text/plain")).startsWith("HTTP/1.1 415");
    assertThat(send("GET " + root + "notes/7", "", host)).startsWith("HTTP/1.1 405");
    assertThat(notes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"PageServer.class", "../version.properties", "%2e%2e/x.js", "a/dom.js"})
  void servesNoOtherResource(String path) throws IOException {
    assertThat(send("GET " + root + path, "", host)).matches("(?s)HTTP/1.1 40[034].*");
  }

  @Test
  void saysWhyARequestIsRefusedAsPlainText() throws IOException {
    assertThat(send("GET " + root + "busy", "", host))
        .startsWith("HTTP/1.1 409")
        .contains("text/plain")
        .endsWith("not <b>now</b>");
    assertThat(send("POST " + root + "notes/7", "{\"txt\": 1}", host, JSON))
        .startsWith("HTTP/1.1 400")
        .endsWith("there is no field 'txt'");
    String tooLong = "Content-Length: " + (PageServer.MAX_BODY_BYTES + 1);
    assertThat(send("POST " + root + "notes/7", "", host, JSON, tooLong))
        .startsWith("HTTP/1.1 413")
        .endsWith("at most 32 MiB");
  }

  @Test
  void namesAPortThatIsTaken() {
    int port = server.url().getPort();
    assertThatIOException()
        .isThrownBy(() -> new PageServer(getClass(), port, List.of()))
        .withMessageStartingWith("cannot listen on 127.0.0.1:" + port);
  }

  private String post(String start, String... headers) throws IOException {
    return send("POST " + start + "notes/7", "{\"text\": \"é\"}", headers);
  }

  /** Writes the request by hand, since the JDK's clients will not set a host or an origin. */
  private String send(String line, String body, String... headers) throws IOException {
    String length = body.isEmpty() ? "" : "Content-Length: " + body.getBytes(UTF_8).length + "\r\n";
    String head = line + " HTTP/1.1\r\nConnection: close\r\n" + length;
    try (var socket = new Socket(server.url().getHost(), server.url().getPort())) {
      socket
          .getOutputStream()
          .write((head + String.join("\r\n", headers) + "\r\n\r\n" + body).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
