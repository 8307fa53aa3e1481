package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.Engine;
import fathom.protocol.Verdict;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.JoinRequest;
import fathom.protocol.api.Json;
import fathom.report.Version;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.storage.Store;
import fathom.testing.Await;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import fathom.worker.node.RelayStore;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator in this process and two real workers, with mutual TLS on every channel. */
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecureClusterTest {
  private Hosts hosts;
  private CoordinatorProcess coordinator;
  private ClusterClient client;
  private int controlPort;
  private int workerPort;
  private int exchangePort;

  @BeforeAll
  void start(@TempDir Path dir) throws Exception {
    hosts = new Hosts(new Fathom(dir));
    assertThat(hosts.run("credentials", "ours", "--user", "ann").exitCode()).isZero();
    CertificateAuthority.create(dir.resolve("theirs"));
    controlPort = Hosts.freePort();
    var config =
        new NodeConfig(
            dir.resolve("c"),
            null,
            controlPort,
            credentials("ours", CertificateRole.COORDINATOR),
            false);
    coordinator =
        new CoordinatorProcess(
            config,
            new InetSocketAddress("127.0.0.1", 0),
            null,
            ActorSystems.SUSPECT_AFTER,
            Version.number());
    Jobs.serve(coordinator);
    client = new ClusterClient(connection("ours", CertificateRole.CLIENT));
    hosts.fathom.environment.put("FATHOM_CLUSTER", coordinator.url());
    hosts.fathom.environment.put("FATHOM_CREDENTIALS", "ours");
    workerPort = Hosts.freePort();
    exchangePort = Hosts.freePort();
    hosts.start(
        "a", "worker", "--control-port", "" + workerPort, "--exchange-port", "" + exchangePort);
    hosts.start("b", "worker", "--listen", "127.0.0.1", "--advertise", "localhost");
  }

  @AfterEach
  void freeTheCluster() throws Exception {
    Jobs.cancelAll(client);
  }

  @AfterAll
  void end() throws IOException {
    hosts.close();
    coordinator.stop();
    coordinator.close();
  }

  private Credentials credentials(String cluster, CertificateRole role) throws IOException {
    return Credentials.read(role.fileIn(hosts.fathom.home.resolve(cluster)));
  }

  private ApiConnection connection(String cluster, CertificateRole role) throws IOException {
    return new ApiConnection(URI.create(coordinator.url()), credentials(cluster, role));
  }

  private String startEndless() throws Exception {
    String id = Jobs.submit(client, Jobs.job(Jobs.ENDLESS, 2));
    Jobs.awaitThat(() -> client.status(id).progress().depth() > 20);
    return id;
  }

  @Test
  void everyPortRefusesStrangersAndTheJobGoesOn() throws Exception {
    String id = startEndless();
    Path worker = hosts.fathom.home.resolve("ours/worker.pem");
    Path theirs = hosts.fathom.home.resolve("theirs/worker.pem");
    Path clients = hosts.fathom.home.resolve("ours/client.pem");
    Path users = hosts.fathom.home.resolve("ours/ann.pem");
    assertThat(Handshakes.isRefusedWithin(300, users, coordinator.server().port())).isFalse();
    for (int port : List.of(coordinator.server().port(), controlPort, workerPort, exchangePort)) {
      assertThat(Handshakes.isRefusedWithin(300, worker, port)).isFalse();
      assertThat(Handshakes.isRefusedWithin(20_000, null, port)).isTrue();
      assertThat(Handshakes.isRefusedWithin(20_000, theirs, port)).isTrue();
      if (port != coordinator.server().port()) {
        assertThat(Handshakes.isRefusedWithin(20_000, clients, port)).isTrue();
        assertThat(Handshakes.isRefusedWithin(20_000, users, port)).isTrue();
      }
      Handshakes.babble(port);
    }
    int depth = client.status(id).progress().depth();
    Jobs.awaitThat(() -> client.status(id).progress().depth() > depth + 20);
    assertThat(client.status(id).progress().recoveries()).isEmpty();
  }

  @Test
  void eachRoleCanDoOnlyItsOwnPart() throws Exception {
    var applicant =
        new JoinRequest(
            "w", Version.number(), Engine.current().digest(), "127.0.0.1", 1, null, false);
    new OpenApi(connection("ours", CertificateRole.CLIENT))
        .call(403, "POST /v1/workers", "", applicant);
    var asWorker = new OpenApi(connection("ours", CertificateRole.WORKER));
    asWorker.call(403, "POST /v1/jobs", "", Jobs.job(Jobs.ENDLESS, 1));
    assertThat(
            asWorker.call(
                409,
                "POST /v1/workers",
                "",
                new JoinRequest("w", "0.0.1", "", "127.0.0.1", 1, null, false)))
        .contains("Fathom 0.0.1", "Fathom " + Version.number());
    var rebuilt = new JoinRequest("w", Version.number(), "0123abcd", "127.0.0.1", 1, null, false);
    assertThat(asWorker.call(409, "POST /v1/workers", "", rebuilt))
        .contains("engine 0123abcd", "engine " + Engine.current().digest());
    assertThatThrownBy(() -> new ClusterClient(connection("theirs", CertificateRole.CLIENT)).jobs())
        .isInstanceOf(ApiException.class)
        .hasMessageContaining("another cluster's");
    var plain = URI.create(coordinator.url().replace("https", "http"));
    assertThatThrownBy(() -> new ClusterClient(new ApiConnection(plain, null)).jobs())
        .hasMessageContaining("https:// and --credentials");
  }

  @Test
  void theServerKeepsToItsOpenApiFile() throws Exception {
    var api = new OpenApi(connection("ours", CertificateRole.CLIENT));
    assertThat(api.operations())
        .containsExactlyInAnyOrderElementsOf(coordinator.server().operations());
    String accepted = api.call(201, "POST /v1/jobs", "", Jobs.job(Jobs.ENDLESS, 2));
    String id = Json.read(accepted, JobStatus.class).id();
    Jobs.awaitThat(() -> client.status(id).progress().depth() > 20);
    String job = "/v1/jobs/{id}";
    for (String path :
        List.of(
            "/v1/jobs",
            job,
            job + "/result",
            "/v1/workers",
            "/v1/users",
            "/v1/health",
            "/v1/ready",
            "/v1/openapi.yaml")) {
      api.call(200, "GET " + path, id, null);
    }
    assertThat(api.call(200, "GET /v1/metrics", id, null))
        .contains("fathom_workers 2.0", "fathom_job_depth{id=\"" + id + "\"}", "process_open_fds");
    api.call(200, "POST /v1/users/{id}/revoke", "bob", null);
    api.call(200, "POST /v1/users/{id}/restore", "bob", null);
    api.call(409, "GET " + job + "/summary", id, null);
    api.call(409, "DELETE " + job, id, null);
    api.call(200, "POST " + job + "/pause", id, null);
    List<String> events = api.call(200, "GET " + job + "/events", id, null).lines().toList();
    api.checkJob(events.get(events.size() - 2).substring("data: ".length()));
    api.call(200, "POST " + job + "/resume", id, new Bounds(null, 1000.0));
    api.call(200, "POST " + job + "/cancel", id, null);
    assertThat(Jobs.await(client, id).exitCode()).isEqualTo(255);
    for (String document : List.of("summary", "output", "account")) {
      api.call(200, "GET " + job + "/" + document, id, null);
    }
    assertThat(client.report(id).result().verdict()).isEqualTo(Verdict.CANCELLED);
    api.call(409, "POST " + job + "/resume", id, null);
    api.call(204, "DELETE " + job, id, null);
    api.call(404, "GET " + job, id, null);
    assertThat(hosts.log("a") + hosts.log("b")).doesNotContain("afresh");
    assertThat(api.operations())
        .filteredOn(operation -> !api.tried.contains(operation))
        .containsExactlyInAnyOrder(
            "POST /v1/workers", "GET " + job + "/checkpoint", "PUT " + job + "/checkpoint");
  }

  @Test
  void aWorkerReachesTheCheckpointsOfTheRunningJobAlone() throws Exception {
    String id = startEndless();
    byte[] bytes = new byte[700_000];
    new Random(1).nextBytes(bytes);
    var store = new RelayStore(connection("ours", CertificateRole.WORKER), "/elsewhere/" + id);
    try (Store.Upload upload = store.upload("data/whole")) {
      upload.write(ByteBuffer.wrap(bytes));
      upload.finish();
    }
    assertThat(store.read("data/whole")).isEqualTo(bytes);
    try (InputStream part = store.read("data/whole", 300_000, 9)) {
      assertThat(part.readAllBytes()).isEqualTo(Arrays.copyOfRange(bytes, 300_000, 300_009));
    }
    InputStream twice = store.read("data/whole", 0, 1);
    twice.close();
    twice.close();
    Path abandoned = hosts.fathom.home.resolve("c/checkpoints/" + id + "/data/half");
    try (Store.Upload upload = store.upload("data/half")) {
      upload.write(ByteBuffer.wrap(bytes));
      Await.until(() -> Files.exists(abandoned));
    }
    Await.until(() -> Files.notExists(abandoned));
    assertThatThrownBy(() -> store.read("data/half")).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> store.read("data/../../x")).hasMessageContaining("name is not");
    client.cancel(id);
    Jobs.await(client, id);
    assertThatThrownBy(() -> store.read("data/whole")).hasMessageContaining("is not running");
  }
}
