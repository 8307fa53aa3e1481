package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.Recovery;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.ClusterWorker;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobStatus;
import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.testing.Await;
import fathom.transport.http.ApiConnection;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Two users on three real workers, one of whom has a job that goes on throughout. */
@Tag("slow")
@Timeout(1200)
class SharedClusterTest extends CommandTestBase {
  private static final int SMALL_JOBS = 100;

  private final List<Process> processes = new ArrayList<>();
  private Hosts hosts;
  private ClusterClient ann;
  private ClusterClient bob;
  private String longJob;

  @BeforeEach
  void startALongJob() throws Exception {
    hosts = new Hosts(fathom);
    assertThat(hosts.run("credentials", "keys", "--user", "ann", "--user", "bob").exitCode())
        .isZero();
    String listen = "127.0.0.1:" + Hosts.freePort();
    fathom.environment.put("FATHOM_CLUSTER", "https://" + listen);
    fathom.environment.put("FATHOM_CREDENTIALS", "keys");
    ann = client(listen, "ann");
    bob = client(listen, "bob");
    processes.add(hosts.start("c", "coordinator", "--listen", listen));
    for (String name : List.of("w1", "w2", "w3")) {
      processes.add(hosts.start(name, "worker", "--threads", "1", "--memory", "768m"));
    }
    Jobs.awaitThat(() -> ann.workers().workers().size() == 3 && sides() == 1);
    longJob = Jobs.submit(ann, Jobs.job(Quadrant.BODY, 3));
    Jobs.awaitThat(() -> ann.status(longJob).progress().depth() > 5);
  }

  @AfterEach
  void endCluster() throws InterruptedException {
    List<ProcessHandle> all = allProcesses();
    hosts.close();
    Await.until(() -> all.stream().allMatch(process -> process.info().command().isEmpty()));
  }

  @Test
  void smallJobsRunBesideItAndLeaveNothingBehind() throws Exception {
    String spec = fathom.spec("Small", Jobs.grid(9), "INIT Init NEXT Next CHECK_DEADLOCK FALSE");
    long startNanos = System.nanoTime();
    hosts
        .run("submit", spec, "--wait", "--credentials", "keys/bob.pem", "--json", "result.json")
        .assertVerdict("ok", 0);
    System.out.printf("The first small job took %.1f s.%n", (System.nanoTime() - startNanos) / 1e9);

    runSmallJobs(SMALL_JOBS / 2);
    Jobs.awaitThat(() -> sides() == 3);
    List<ProcessHandle> all = allProcesses();
    List<ProcessLoad> warm = new ArrayList<>();
    for (ProcessHandle process : all) {
      warm.add(ProcessLoad.of(process));
    }
    runSmallJobs(SMALL_JOBS);
    assertThat(allProcesses()).hasSize(7).isEqualTo(all);
    for (int i = 0; i < all.size(); i++) {
      ProcessLoad load = ProcessLoad.of(all.get(i));
      System.out.println("process " + i + ": " + warm.get(i) + ", and then " + load);
      load.assertLevelWith(warm.get(i));
    }

    assertThat(recoveries(longJob)).isEmpty();
    assertEndsExact(ann, longJob);
  }

  @Test
  void aLoopHarmsNothingAndLargeJobsTakeTheirShareWithNoLoss() throws Exception {
    String loop = Jobs.submit(bob, Jobs.job(Jobs.STUCK, 1));
    Jobs.awaitThat(() -> bob.status(loop).progress().depth() == 1);
    runSmallJobs(1);
    bob.cancel(loop);
    assertThat(Jobs.await(bob, loop).verdict()).isEqualTo("cancelled");
    assertThat(recoveries(longJob)).isEmpty();

    String second = Jobs.submit(bob, Jobs.job(Quadrant.BODY, 1));
    Jobs.awaitThat(() -> workersOf(second) == 1 && !recoveries(second).isEmpty());
    assertThat(workersOf(longJob)).isEqualTo(2);
    assertEndsExact(bob, second);

    String hog = Jobs.submit(bob, Jobs.job(Jobs.HOG, 1));
    assertThat(Jobs.await(bob, hog).verdict()).isEqualTo("failed");
    assertThat(bob.document(hog, Document.SUMMARY)).contains("memory");

    Jobs.awaitThat(() -> workersOf(longJob) == 3);
    assertThat(recoveries(longJob))
        .isNotEmpty()
        .allMatch(it -> it.cause().equals("the workers have changed"));
    assertEndsExact(ann, longJob);
  }

  private void runSmallJobs(int count) throws Exception {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      ids.add(Jobs.submit(bob, Jobs.job(Jobs.grid(1 + i % 7), 1)));
    }
    for (int i = 0; i < count; i++) {
      JobStatus ended = Jobs.await(bob, ids.get(i));
      assertThat(ended.verdict()).isEqualTo("ok");
      assertThat(ended.progress().distinct()).isEqualTo((2 + i % 7) * (2 + i % 7));
    }
  }

  /** Pauses a job, and lets it go a little deeper. */
  private void assertEndsExact(ClusterClient owner, String id) throws Exception {
    owner.pause(id);
    int depth = Jobs.await(owner, id).progress().depth() + 20;
    owner.resume(id, new Bounds(depth, null));
    Quadrant.assertExact(hosts.run("watch", id, "--json", "result.json"), depth);
  }

  private List<Recovery> recoveries(String id) throws IOException {
    return ann.status(id).progress().recoveries();
  }

  private long workersOf(String id) throws IOException {
    return ann.workers().workers().stream().map(ClusterWorker::job).filter(id::equals).count();
  }

  private long sides() throws IOException {
    return ann.workers().workers().stream().filter(worker -> worker.side() != null).count();
  }

  private List<ProcessHandle> allProcesses() {
    return processes.stream()
        .flatMap(process -> Stream.concat(Stream.of(process.toHandle()), process.children()))
        .toList();
  }

  private ClusterClient client(String address, String user) throws IOException {
    var credentials = Credentials.read(fathom.home.resolve("keys/" + user + ".pem"));
    return new ClusterClient(new ApiConnection(URI.create("https://" + address), credentials));
  }
}
