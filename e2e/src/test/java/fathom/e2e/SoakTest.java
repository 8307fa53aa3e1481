package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.runner.remote.ClusterClient;
import fathom.runner.standing.Jobs;
import fathom.transport.http.ApiConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Many small jobs in a row, on real processes. */
@Tag("slow")
@Timeout(1200)
class SoakTest extends CommandTestBase {
  private static final int JOBS = 200;

  /** By then the JVMs have loaded their classes and touched their young generations. */
  private static final int WARM_JOBS = 50;

  @Test
  void leaveMemoryThreadsFilesAndDiskFlat() throws Exception {
    try (var hosts = new Hosts(fathom)) {
      String listen = "127.0.0.1:" + Hosts.freePort();
      var client = new ClusterClient(new ApiConnection(URI.create("http://" + listen), null));
      List<Process> processes =
          List.of(
              hosts.start("c", "coordinator", "--listen", listen),
              hosts.start("a", "worker", "--cluster", "http://" + listen, "--side-memory=0"),
              hosts.start("b", "worker", "--cluster", "http://" + listen, "--side-memory=0"));
      Jobs.awaitThat(() -> client.workers().workers().size() == 2);
      List<ProcessLoad> warm = new ArrayList<>();
      for (int job = 1; job <= JOBS; job++) {
        int side = 2 + job % 7;
        String id = Jobs.submit(client, Jobs.job(Jobs.grid(side - 1), 2));
        assertThat(Jobs.await(client, id).progress().distinct()).isEqualTo(side * side);
        client.delete(id);
        for (int i = 0; i < processes.size() && job % WARM_JOBS == 0; i++) {
          ProcessLoad load = ProcessLoad.of(processes.get(i).toHandle());
          System.out.println("job " + job + ", process " + i + ": " + load);
          if (job == WARM_JOBS) {
            warm.add(load);
          }
          load.assertLevelWith(warm.get(i));
        }
      }
      assertThat(hosts.log("a") + hosts.log("b")).doesNotContain("afresh");
      for (String directory : List.of("a", "b", "c", "tmp")) {
        try (Stream<Path> tree = Files.walk(fathom.home.resolve(directory))) {
          assertThat(tree).hasSizeLessThanOrEqualTo(4);
        }
      }
    }
  }
}
