package fathom.runner.standing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.runner.Await;
import fathom.runner.Fixtures;
import fathom.runner.remote.ClusterClient;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API and the records of a coordinator that has no workers. */
@Timeout(120)
class CoordinatorProcessTest {
  private static final String JOB =
      "{'sources': {'root': 'M', 'modules': {'M': ''}, 'configName': 'M.cfg', 'config': ''}}";

  @TempDir Path dir;
  private CoordinatorProcess coordinator;
  private ClusterClient client;

  @BeforeEach
  void start() throws IOException {
    start(dir, null);
  }

  private void start(Path folder, String checkpoints) throws IOException {
    var premises = new NodeConfig(folder, null, 0, null, false);
    coordinator =
        new CoordinatorProcess(
            premises,
            new InetSocketAddress("127.0.0.1", 0),
            checkpoints,
            ActorSystems.PATIENCE,
            "1");
    client = new ClusterClient(new ApiConnection(URI.create(coordinator.url()), null));
  }

  @AfterEach
  void end() throws IOException {
    coordinator.close();
  }

  /** Sends a request as it is written, and returns the whole answer. */
  private String send(String request) throws IOException {
    try (var socket = new Socket("127.0.0.1", coordinator.server().port())) {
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
    assertThat(client.jobs().jobs()).isEmpty();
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
    assertThat(dir.resolve("jobs")).isEmptyDirectory();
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

  @Test
  void aKeyMakesOneJobEvenAcrossARestart() throws Exception {
    String id = client.submit(Jobs.job(Jobs.grid(1), 1), "build-7").id();
    end();
    start();
    assertThat(client.submit(Jobs.job(Jobs.grid(1), 1), "build-7").id()).isEqualTo(id);
    assertThatThrownBy(() -> client.submit(Jobs.job(Jobs.grid(2), 1), "build-7"))
        .hasMessageContaining("a different submission");
    assertThat(client.jobs().jobs()).hasSize(1);
  }

  @Test
  void recordsOfFormatOneAreRead() throws Exception {
    end();
    Path fixture = Fixtures.ROOT.resolve("jobs-1");
    try (Stream<Path> files = Files.walk(fixture)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, dir.resolve("jobs").resolve(fixture.relativize(file)));
      }
    }
    start();
    List<JobStatus> jobs = client.jobs().jobs();
    assertThat(jobs).extracting(JobStatus::state).containsExactly(JobState.ENDED, JobState.RUNNING);
    assertThat(jobs.get(0).exitCode()).isZero();
    assertThat(client.document(jobs.get(0).id(), Document.SUMMARY)).contains("16 distinct");

    Jobs.serve(coordinator);
    String waiting = jobs.get(1).id();
    Jobs.awaitThat(() -> client.status(waiting).note().contains("0 of 3 workers"));
    assertThat(client.document(waiting, Document.RESULT)).contains("\"maxDepth\" : 4");
    coordinator.stop();
  }

  @Test
  void aCoordinatorWithAnEmptyDiskFindsItsJobsInTheStore() throws Exception {
    end();
    Path store = dir.resolve("store");
    start(dir.resolve("lost"), store.toString());
    List<String> ids = new ArrayList<>();
    for (int side = 1; side <= 4; side++) {
      ids.add(Jobs.submit(client, Jobs.job(Jobs.grid(side), 1)));
    }
    client.cancel(ids.remove(1));
    Jobs.serve(coordinator);
    Await.until(() -> Files.exists(store.resolve(ids.get(2) + "/job-000000.json")));
    coordinator.stop();
    end();

    start(dir.resolve("empty"), store.toString());
    Jobs.serve(coordinator);
    Jobs.awaitThat(() -> client.jobs().jobs().size() == ids.size());
    assertThat(client.jobs().jobs()).extracting(JobStatus::id).isEqualTo(ids);
    coordinator.stop();
  }

  @Test
  void aDamagedRecordIsLeftOutButALaterFormatStopsTheStart() throws Exception {
    Path record = dir.resolve("jobs/" + Jobs.submit(client, Jobs.job("", 1)) + "/job.json");
    String kept = Jobs.submit(client, Jobs.job("", 1));
    String text = Files.readString(record);
    end();
    Files.writeString(record, text.substring(0, 40));
    start();
    assertThat(client.jobs().jobs()).extracting(JobStatus::id).containsExactly(kept);
    end();
    Files.writeString(record, text.replace("\"format\":1", "\"format\":2"));
    assertThatThrownBy(this::start).hasMessageContaining("has format 2");
  }
}
