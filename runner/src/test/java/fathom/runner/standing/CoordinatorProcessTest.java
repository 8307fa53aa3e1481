package fathom.runner.standing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.coordinator.node.CoordinatorProcess;
import fathom.protocol.Engine;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.runner.Fixtures;
import fathom.runner.remote.ClusterClient;
import fathom.testing.Await;
import fathom.transport.NodeConfig;
import fathom.transport.http.ApiConnection;
import fathom.transport.pekko.ActorSystems;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a coordinator with no workers remembers of its jobs from one start to the next. */
@Timeout(120)
class CoordinatorProcessTest {
  @TempDir Path dir;
  private CoordinatorProcess coordinator;
  private ClusterClient client;

  @BeforeEach
  void start() throws IOException {
    start(dir, null);
  }

  private void start(Path directory, String checkpoints) throws IOException {
    var config = new NodeConfig(directory, null, 0, null, false);
    coordinator =
        new CoordinatorProcess(
            config,
            new InetSocketAddress("127.0.0.1", 0),
            checkpoints,
            ActorSystems.SUSPECT_AFTER,
            "1");
    client = new ClusterClient(new ApiConnection(URI.create(coordinator.url()), null));
  }

  @AfterEach
  void end() throws IOException {
    coordinator.close();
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
    assertThat(jobs.get(0).engine()).isEqualTo(Engine.FIRST_RELEASE);
    assertThat(jobs).extracting(JobStatus::owner).containsOnly("client");
    assertThat(client.document(jobs.get(0).id(), Document.SUMMARY)).contains("16 distinct");

    Jobs.serve(coordinator);
    String waiting = jobs.get(1).id();
    Jobs.awaitThat(() -> client.status(waiting).note().contains("0 of 3 workers"));
    assertThat(client.document(waiting, Document.RESULT)).contains("\"maxDepth\" : 4");
    client.pause(waiting);
    Jobs.await(client, waiting);
    coordinator.stop();
    assertThat(dir.resolve("jobs/" + waiting + "/job.json"))
        .content()
        .contains("\"format\":2", "\"minWorkers\":3", "\"isLarge\":true");
    end();
    start();
    assertThat(client.status(waiting).state()).isEqualTo(JobState.PAUSED);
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
    Files.writeString(record, text.replace("\"format\":2", "\"format\":3"));
    assertThatThrownBy(this::start).hasMessageContaining("has format 3");
  }
}
