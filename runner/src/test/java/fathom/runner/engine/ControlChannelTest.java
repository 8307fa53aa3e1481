package fathom.runner.engine;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.AddressedCommand;
import fathom.coordinator.JobEvent;
import fathom.coordinator.cluster.ClusterTransport;
import fathom.protocol.FaultKind;
import fathom.protocol.Job;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.transport.Endpoint;
import fathom.transport.pekko.ActorSystems;
import fathom.worker.node.WorkerNode;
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
    try (var transport = new ClusterTransport(Endpoint.loopback(), Duration.ofSeconds(3))) {
      try (var node = new WorkerNode("echo", Endpoint.loopback(), ActorSystems.SUSPECT_AFTER)) {
        thread.submit(
            () -> {
              node.serve(transport.contact(), "exchange:1", ControlChannelTest::echo, epoch -> {});
              return null;
            });
        assertThat(next(transport)).isEqualTo(new JobEvent.Joined("echo", "exchange:1"));

        Job job = ToyCluster.job(text, Job.UNBOUNDED);
        var load =
            new Command.Load(1, job, ShardMap.even(job.shards(), List.of("exchange:1")), 0, false);
        transport.send(new AddressedCommand("echo", load));
        assertThat(next(transport).equals(new JobEvent.Reported("echo", echo(load)))).isTrue();
      }
      assertThat(next(transport)).isInstanceOf(JobEvent.Lost.class);
    } finally {
      thread.shutdownNow();
    }
  }

  private static JobEvent next(ClusterTransport transport) throws InterruptedException {
    JobEvent event = transport.next(100);
    while (event instanceof JobEvent.Tick) {
      event = transport.next(100);
    }
    return event;
  }

  private static Report echo(Command command) {
    String text = ((Command.Load) command).job().sources().modules().get("Toy");
    return new Report.Failed(WorkerStatus.of(command.epoch()), FaultKind.MACHINE, text);
  }
}
