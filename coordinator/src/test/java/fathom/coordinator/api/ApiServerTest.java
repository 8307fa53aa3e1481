package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.jobs.JobStore;
import fathom.transport.Endpoint;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API makes of requests that are written by hand, with no worker and no scheduler. */
@Timeout(120)
class ApiServerTest {
  private static final String JOB =
      "{'sources': {'root': 'M', 'modules': {'M': ''}, 'configName': 'M.cfg', 'config': ''}}";

  @TempDir Path dir;
  private JobQueue queue;
  private ApiServer server;

  @BeforeEach
  void start() throws IOException {
    queue = new JobQueue(dir, (document, result, spec, job, time) -> "", line -> {});
    var store = new JobStore(dir.resolve("checkpoints").toString(), false, queue, line -> {});
    var workers = new WorkerRegistry("1", Duration.ofSeconds(10), line -> {});
    server =
        new ApiServer(
            Endpoint.loopback(), queue, store, workers, new RevokedUsers(List.of(dir.toString())));
  }

  @AfterEach
  void end() throws IOException {
    server.close();
  }

  /** Sends a request as it is written, and returns the whole answer. */
  private String send(String request) throws IOException {
    try (var socket = new Socket("127.0.0.1", server.port())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String post(String headers, String body) throws IOException {
    return send(
        "POST /v1/jobs HTTP/1.1\r\nConnection: close\r\nContent-Length: %s\r\n%s\r\n\r\n%s"
            .formatted(body.length(), headers, body.replace('\'', '"')));
  }

  private String post(String body) throws IOException {
    return post("Host: localhost\r\nContent-Type: application/json", body);
  }

  @Test
  void aRefusalThatComesBeforeTheBodySaysThatTheConnectionEnds() throws IOException {
    assertThat(send("POST /v1/none HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n"))
        .startsWith("HTTP/1.1 404")
        .contains("Connection: close");
  }

  @Test
  void aWebPageCannotSubmit() throws IOException {
    String json = "Content-Type: application/json";
    assertThat(post("Host: localhost\r\nOrigin: null\r\n" + json, JOB)).startsWith("HTTP/1.1 403");
    assertThat(post("Host: 127.0.0.1.example\r\n" + json, JOB)).startsWith("HTTP/1.1 403");
    assertThat(post("Host: localhost\r\nContent-Type: text/plain", JOB)).startsWith("HTTP/1.1 415");
    assertThat(queue.list()).isEmpty();
    assertThat(post(JOB)).startsWith("HTTP/1.1 201");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'M': ''}      | {'M': '', '../x': ''}            | with no directory in it",
        "'M.cfg'        | '/etc/M.cfg'                     | with no directory in it",
        "'root': 'M'    | 'root': 'N'                      | the root module is not in modules",
        "{'M': ''}      | {'M': null}                      | has a wrong value",
        "{'sources'     | {'maxDepth': 3, 'sources'        | there is no field 'maxDepth'",
        "{'sources'     | {'minWorkers': 0, 'sources'      | minWorkers must be 1 to 256",
        "{'sources'     | {'scheduling': {'priority': 2000000}, 'sources' | priority must be",
        "{'sources'     | {'scheduling': {'label': '\\ud800'}, 'sources' | a label is a text",
        "{'sources'     | {'scheduling': {'owner': 'ann'}, 'sources' | there is no field 'owner'",
        "{'sources'     | {'minWorkers': 2, 'scheduling': {'maxWorkers': 1}, 'sources' | cannot be less",
        "{'sources'     | {'seed': 1.5, 'sources'          | the field 'seed' has a wrong value",
        "{'sources'     | {'bounds': {'maxDepth': 0}, 'sources' | maxDepth must be at least 1",
        ", 'config': '' | \"\"                             | sources and their config are needed",
        "{'sources'     | {'spec': '\\ud800', 'sources'    | spec is not a file's path",
        "{'sources'     | {sources                         | the body is not JSON",
        "''}}           | ''}} 1                           | one JSON object"
      })
  void aMalformedSubmissionIsRefusedWithItsCause(String from, String to, String cause)
      throws IOException {
    assertThat(post(JOB.replace(from, to))).startsWith("HTTP/1.1 400").contains(cause);
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void whatIsPastALimitOrIsNotHttpIsRefusedAtOnce() throws IOException {
    String head = "POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
    assertThat(send(head + "Connection: close\r\nContent-Length: 40000000\r\n\r\n{"))
        .startsWith("HTTP/1.1 413")
        .contains("at most 32 MiB");
    String modules =
        IntStream.range(0, 1000).mapToObj(i -> "'M" + i + "': '', ").collect(Collectors.joining());
    assertThat(post(JOB.replace("{'M'", "{" + modules + "'M'"))).contains("at most 1000 modules");
    assertThat(send("\0\1 nonsense\r\n\r\n")).startsWith("HTTP/1.1 400").contains("{\"error\":");
    assertThat(send("PUT /v1/jobs HTTP/1.0\r\n\r\n")).contains(" 405 ", "Allow: POST, GET");
    assertThat(send("GET /v1/ready HTTP/1.0\r\n\r\n")).contains(" 503 ");
  }
}
