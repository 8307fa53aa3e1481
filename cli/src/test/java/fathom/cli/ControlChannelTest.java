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
import fathom.protocol.Trouble;
import fathom.protocol.net.Endpoint;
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
    try (var team = new ClusterTeam(Endpoint.loopback(), Duration.ofSeconds(3))) {
      try (var node = new WorkerNode("echo", Endpoint.loopback(), Node.PATIENCE)) {
        thread.submit(
            () -> {
              node.serve(team.contact(), "exchange:1", ControlChannelTest::echo, epoch -> {});
              return null;
            });
        assertThat(next(team)).isEqualTo(new Event.Joined("echo", "exchange:1"));

        Job job = ToyTeam.job(text, Job.UNBOUNDED);
        var load =
            new Command.Load(1, job, ShardMap.even(job.shards(), List.of("exchange:1")), 0, false);
        team.send(new Order("echo", load));
        assertThat(next(team).equals(new Event.Reported("echo", echo(load)))).isTrue();
      }
      assertThat(next(team)).isInstanceOf(Event.Lost.class);
    } finally {
      thread.shutdownNow();
    }
  }

  private static Event next(ClusterTeam team) throws InterruptedException {
    Event event = team.next(100);
    while (event instanceof Event.Tick) {
      event = team.next(100);
    }
    return event;
  }

  private static Report echo(Command command) {
    String text = ((Command.Load) command).job().sources().modules().get("Toy");
    return new Report.Failed(Status.of(command.epoch()), Trouble.MACHINE, text);
  }
}
