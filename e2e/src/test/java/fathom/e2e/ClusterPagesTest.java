package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.model.input.Sources;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.JobState;
import fathom.protocol.api.Scheduling;
import fathom.protocol.api.Submission;
import fathom.report.Version;
import fathom.runner.pages.PageServer;
import fathom.runner.remote.CertificateAuthority;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.runner.ui.ClusterPages;
import fathom.testing.Await;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.ClusterUser;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code fathom ui} in a real browser, by keyboard, on a real coordinator with credentials. */
@Timeout(300)
class ClusterPagesTest {
  private static final String MARKUP = "</h1><img src=x onerror=alert(1)><b>&amp;";
  private static final String FRAME = "document.querySelector('iframe')?.contentDocument";

  private Hosts hosts;
  private Fathom ui;
  private BrowserTab tab;
  private Path keys;
  private String url;
  private ClusterClient alice;
  private ClusterClient administrator;

  @BeforeEach
  void prepare(@TempDir Path dir) throws Exception {
    hosts = new Hosts(new Fathom(dir));
    ui = new Fathom(dir.resolve("ui"));
    keys = dir.resolve("keys");
    CertificateAuthority.create(keys);
    CertificateAuthority.addUsers(keys, List.of(new ClusterUser("alice", false)));
    url = "https://127.0.0.1:" + Hosts.freePort();
    hosts.fathom.environment.putAll(Map.of("FATHOM_CLUSTER", url, "FATHOM_CREDENTIALS", "keys"));
    alice = client("alice.pem");
    administrator = client("client.pem");
    tab = new BrowserTab(dir);
  }

  @AfterEach
  void endProcesses() {
    ui.close();
    hosts.close();
    if (tab != null) {
      tab.close();
    }
  }

  @Test
  void showsAJobThatWaitsAndChangesOnlyTheUsersOwn() throws Exception {
    Credentials own = Credentials.read(CertificateRole.COORDINATOR.fileIn(keys));
    var coordinator =
        new CoordinatorProcess(
            new NodeConfig(keys.resolveSibling("c"), null, 0, own, false),
            new InetSocketAddress("127.0.0.1", URI.create(url).getPort()),
            null,
            ActorSystems.SUSPECT_AFTER,
            Version.number());
    try (coordinator;
        PageServer pages = new ClusterPages(alice).start(0)) {
      Jobs.serve(coordinator);
      String id = Jobs.submit(alice, job(Quadrant.BODY, "", MARKUP, 1));
      String theirs = Jobs.submit(administrator, job(Quadrant.BODY, "", "Theirs", 1));
      tab.open(pages.url().toString());
      tab.awaitText(".queue", MARKUP);
      assertPlainAndNarrow();
      tab.choose(MARKUP);
      pausesResumesAndCancels(id);
      tab.awaitThat(FRAME + "?.querySelector('.verdict')?.innerText.includes('cancelled')");

      tab.open(pages.url() + "#" + theirs);
      tab.awaitText(".heading", "Only client or an administrator can change it");
      assertThat(tab.count("button")).isZero();
      administrator.setRevoked("alice", true);
      tab.awaitText("#alerts", "The cluster has refused this client");
      assertThatIOException()
          .isThrownBy(() -> new ClusterPages(alice).serve(0))
          .withMessageContaining("alice");
      assertThat(tab.faults).isEmpty();
    } finally {
      coordinator.stop();
    }
  }

  /** It is one story, since its processes take longer to start than any part of it. */
  @Test
  @Tag("slow")
  void followsJobsThroughTheirLivesAndTheClustersFaults() throws Exception {
    Process pages = ui.start("ui", "--cluster", url, "--credentials", keys + "/alice.pem");
    Await.until(() -> ui.read("out").endsWith("\n"));
    String address = ui.read("out").strip();
    tab.open(address);
    tab.awaitText("#alerts", "The coordinator does not answer");

    Process coordinator =
        hosts.start("c", "coordinator", "--listen", URI.create(url).getAuthority());
    startWorker("a");
    tab.awaitText("#cluster", url + " as alice");
    assertThat(tab.text("#alerts")).isEmpty();
    String id = Jobs.submit(alice, job(Quadrant.BODY, "", MARKUP, 2));
    tab.awaitText(".queue", MARKUP);
    Process worker = startWorker("b");
    tab.awaitText(".running", "2 workers");
    tab.awaitText(".workers", MARKUP);
    assertThat(tab.count(".tile")).isEqualTo(2);
    assertPlainAndNarrow();

    tab.choose(MARKUP);
    survivesTheDeathOf(worker);
    pausesResumesAndCancels(id);
    showsTheTraceOfAnotherUsersJob();

    coordinator.destroyForcibly();
    tab.awaitText("#alerts", "The coordinator does not answer");
    assertThat(tab.text("#alerts")).contains("What you see is from", url);
    pages.destroy();
    tab.awaitText("#alerts", "fathom ui has stopped");

    assertThat(ui.read("out")).isEqualTo(address + "\n");
    assertThat(tab.faults).isEmpty();
    assertThat(tab.requests).isNotEmpty().allMatch(request -> request.startsWith(address));
  }

  private void survivesTheDeathOf(Process worker) throws Exception {
    tab.awaitText(".checkpoints", "At depth");
    assertThat(tab.text("h1")).isEqualTo(MARKUP);
    assertThat(tab.count(".levels .bar")).isPositive();
    assertThat(tab.count(".shares tbody tr")).isEqualTo(2);
    worker.destroyForcibly();
    tab.awaitText(".recoveries", "from depth");
    tab.awaitThat("document.querySelectorAll('.shares tbody tr').length === 1");
    assertPlainAndNarrow();
  }

  private void pausesResumesAndCancels(String id) throws Exception {
    tab.choose("Pause");
    tab.awaitText(".title", "paused");
    assertThat(alice.status(id).state()).isEqualTo(JobState.PAUSED);
    assertThat(tab.text(":focus")).isEqualTo("Resume");
    tab.press("Enter");
    tab.awaitText(".controls", "Pause");

    tab.choose("Cancel…");
    assertThat(tab.text("dialog :focus")).isEqualTo("Keep the job");
    tab.press("Enter");
    assertThat(alice.status(id).state().isAtRest()).isFalse();
    tab.choose("Cancel…");
    tab.choose("Cancel the job");
    tab.awaitText(".title", "cancelled");
    assertThat(alice.status(id).verdict()).isEqualTo("cancelled");
    assertThat(tab.count("h1:focus")).isOne();
  }

  private void showsTheTraceOfAnotherUsersJob() throws Exception {
    String body =
        "VARIABLE note\nInit == note = \"\"\nNext == note' = \"%s\"\nQuiet == note = \"\"\n"
            .formatted(MARKUP);
    Jobs.submit(administrator, job(body, " INVARIANT Quiet", "Noisy", 1));
    tab.choose("All jobs");
    tab.awaitText(".results", "invariant");
    tab.type(".results input", "client invariant");
    assertThat(tab.text(".results .name")).isEqualTo("Noisy");
    tab.choose("Noisy");
    tab.awaitThat(FRAME + "?.querySelector('.trace button')");
    assertThat(tab.evaluate(FRAME + ".querySelector('main').textContent").asText())
        .contains("Quiet is violated", MARKUP);
    assertThat(tab.evaluate(FRAME + ".querySelectorAll('main img, main b').length").asInt())
        .isZero();
    tab.awaitThat("document.querySelector('iframe').height >= " + FRAME + ".body.scrollHeight");
    assertPlainAndNarrow();
  }

  /** No user's text has become an element, and a phone need not scroll sideways. */
  private void assertPlainAndNarrow() {
    assertThat(tab.count("main img, main b")).isZero();
    tab.resize(360, 700);
    assertThat(tab.evaluate("document.documentElement.scrollWidth").asInt())
        .isLessThanOrEqualTo(360);
    tab.resize(1280, 900);
  }

  private Process startWorker(String name) throws IOException {
    return hosts.start(name, "worker", "--threads", "1", "--memory", "300m");
  }

  private ClusterClient client(String file) throws IOException {
    return new ClusterClient(
        new ApiConnection(URI.create(url), Credentials.read(keys.resolve(file))));
  }

  private static Submission job(String body, String rules, String label, int minWorkers) {
    String text = "---- MODULE M ----\nEXTENDS Integers\n" + body + "====\n";
    String config = "INIT Init NEXT Next" + rules;
    var sources = new Sources("M", Map.of("M", text), "M.cfg", config, List.of(), List.of());
    var scheduling = new Scheduling(0, label, null);
    return new Submission(
        "M.tla", sources, 0, false, minWorkers, Bounds.NONE, 0.5, null, scheduling);
  }
}
