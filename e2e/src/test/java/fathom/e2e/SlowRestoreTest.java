package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.InProcessTransport;
import fathom.coordinator.JobDriver;
import fathom.coordinator.JobEvent;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.round.RunPolicy;
import fathom.model.Model;
import fathom.model.toy.Graph;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.runner.engine.ToyCluster;
import fathom.storage.Seaweed;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.tla.parse.FrontEnd;
import fathom.worker.Worker;
import fathom.worker.exchange.NoExchange;
import fathom.worker.node.JobModels;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Restores a checkpoint from a real S3 server, directly and through the {@link SlowProxy}, and
 * prints both times. To time one of your own, set the property {@code store} to its directory.
 */
@Tag("slow")
@Timeout(3600)
class SlowRestoreTest {
  private static final String LOCATION = "s3://" + Seaweed.BUCKET + "/job";
  private static final String ENDPOINT = "aws.endpointUrlS3";
  private static final int SIZE = 1_000_000;

  @TempDir Path dir;

  private Model model;
  private Job job;

  @Test
  void aRestoreMakesFewRequestsAndOutlastsCutDownloads() throws Exception {
    try (var server = new Seaweed(Files.createDirectory(dir.resolve("server")))) {
      server.start();
      String own = System.getProperty("store");
      long bytes = upload(own == null ? toyCheckpoint() : open(Path.of(own)));
      String direct = System.getProperty(ENDPOINT);
      // The first only warms the JVM up.
      restore();
      double directSeconds = restore();
      try (var proxy = new SlowProxy(URI.create(direct).getPort())) {
        System.setProperty(ENDPOINT, proxy.endpoint());
        double slowSeconds = restore();
        System.out.printf(
            "%,d bytes: %.2f s directly, %.2f s through the proxy (%.2f times), in %d requests of which %d were cut%n",
            bytes,
            directSeconds,
            slowSeconds,
            slowSeconds / directSeconds,
            proxy.requests.get(),
            proxy.cuts.get());
        assertThat(proxy.cuts).hasPositiveValue();
        if (own == null) {
          assertThat(proxy.requests).hasValueLessThan(200);
        }
      }
    }
  }

  private Path toyCheckpoint() throws InterruptedException {
    model =
        new Graph(
            new int[] {1}, n -> new int[] {3 * n % SIZE, (3 * n + 1) % SIZE, (5 * n + 2) % SIZE});
    job = ToyCluster.job("", 14).withShards(Job.DEFAULT_SHARDS);
    Path store = dir.resolve("store");
    var policy = new RunPolicy(Duration.ZERO, null, 1, RunPolicy.Use.FRESH);
    try (Worker worker = newWorker()) {
      new JobDriver(
              job, policy, Stores.at(store.toString()), new InProcessTransport(worker::handle), 1)
          .complete(status -> {});
    }
    return store;
  }

  private Path open(Path store) throws IOException {
    job = Journal.read(Stores.at(store.toString())).job();
    assertThat(job).as("a checkpoint in " + store).isNotNull();

    model = JobModels.compile(FrontEnd.parse(job.sources()), job, line -> {});
    return store;
  }

  private static long upload(Path store) throws IOException {
    long bytes = 0;
    try (Store bucket = Stores.at(LOCATION)) {
      for (String name : Stores.at(store.toString()).list("")) {
        try (InputStream in = Files.newInputStream(store.resolve(name));
            Store.Upload upload = bucket.upload(name)) {
          for (byte[] some; (some = in.readNBytes(1 << 20)).length > 0; bytes += some.length) {
            upload.write(ByteBuffer.wrap(some));
          }
          upload.finish();
        }
      }
    }
    return bytes;
  }

  /** Returns the seconds from opening the log until the worker has its share, in one try. */
  private double restore() throws InterruptedException {
    List<Report> reports = new ArrayList<>();
    var nanos = new AtomicLong();
    var transport = new AtomicReference<InProcessTransport>();
    try (Worker worker = newWorker();
        Store bucket = Stores.at(LOCATION)) {
      System.gc();
      long startNanos = System.nanoTime();
      transport.set(
          new InProcessTransport(
              command -> {
                Report report = worker.handle(forThisEngine(command));
                if (command instanceof Command.Restore) {
                  nanos.set(System.nanoTime() - startNanos);
                  reports.add(report);
                  transport.get().post(new JobEvent.Stop());
                }
                return report;
              }));
      var policy = new RunPolicy(RunPolicy.CHECKPOINT_EVERY, null, 1, RunPolicy.Use.RESUME);
      Result stopped =
          new JobDriver(job, policy, bucket, transport.get(), 1).complete(status -> {});
      assertThat(reports)
          .singleElement()
          .isInstanceOfSatisfying(
              Report.Restored.class,
              restored -> assertThat(restored.distinct()).isEqualTo(stopped.distinct()));
    }
    return nanos.get() / 1e9;
  }

  /** The launcher's build has another digest than the classes under test, but the same code. */
  private static Command forThisEngine(Command command) {
    return command instanceof Command.Load load
        ? new Command.Load(
            load.epoch(),
            load.job().withEngine(Engine.current()),
            load.shards(),
            load.worker(),
            load.isSecondSearch())
        : command;
  }

  private Worker newWorker() {
    var options =
        new Worker.Options(
            dir.resolve("worker"), 2, Runtime.getRuntime().maxMemory(), 256 << 20, false);
    return new Worker(options, new NoExchange(), (loaded, printer) -> model);
  }
}
