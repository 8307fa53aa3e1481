package fathom.cli;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.Event;
import fathom.coordinator.Order;
import fathom.coordinator.cluster.ClusterTeam;
import fathom.protocol.Command;
import fathom.protocol.Job;
import fathom.protocol.Report;
import fathom.protocol.ShardMap;
import fathom.protocol.Status;
import fathom.protocol.wire.Node;
import fathom.worker.cluster.WorkerNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Both ends of the control channel, as real Pekko nodes. */
@Timeout(120)
class ControlChannelTest {
  @Test
  void carriesValuesFarLargerThanAFrameAndNoticesAWorkerThatIsGone() throws Exception {
    String text = "a module ".repeat(1_000_000);
    ExecutorService thread = Executors.newSingleThreadExecutor();
    try (var team = new ClusterTeam("127.0.0.1", Duration.ofSeconds(3))) {
      try (var node = new WorkerNode("echo", "127.0.0.1", Node.PATIENCE)) {
        thread.submit(
            () -> {
              node.serve(team.contact(), "exchange:1", ControlChannelTest::echo);
              return null;
            });
        team.gather(List.of("echo"), Duration.ofMinutes(1));
        assertThat(team.addresses()).containsExactly("exchange:1");

        Job job = ToyTeam.job(text, Job.UNBOUNDED);
        var load = new Command.Load(1, job, ShardMap.even(job.shards(), team.addresses()), 0);
        team.send(new Order(0, load));
        assertThat(team.next().equals(new Event.Reported(0, echo(load)))).isTrue();
      }
      assertThat(team.next()).isInstanceOf(Event.Lost.class);
    } finally {
      thread.shutdownNow();
    }
  }

  private static Report echo(Command command) {
    String text = ((Command.Load) command).job().sources().modules().get("Toy");
    return new Report.Failed(Status.of(command.epoch()), text);
  }
}
