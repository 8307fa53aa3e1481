package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.coordinator.jobs.JobQueue;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/** Prometheus metrics. Only a running job has series of its own, so their number stays small. */
final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final JobQueue queue;

  Metrics(JobQueue queue, WorkerRegistry workers) {
    this.queue = queue;
    ProcessMetrics.builder().register(registry);
    JvmMemoryMetrics.builder().register(registry);
    JvmThreadsMetrics.builder().register(registry);
    gauge("workers", "Workers that have joined.", out -> out.call(workers.workers().size()));
    gauge("jobs", "Jobs in each state.", this::countJobs, "state");
    ofJob("depth", "The deepest level.", ProgressSnapshot::depth);
    ofJob("distinct_states", "Distinct states.", now -> (double) now.distinct());
    ofJob("generated_states", "Generated states.", now -> (double) now.generated());
    ofJob("frontier_states", "States yet to be expanded.", now -> (double) now.frontier());
    ofJob("behaviours", "A simulation's behaviours.", now -> (double) sampled(now).behaviours());
    ofJob("steps", "A simulation's steps.", now -> (double) sampled(now).steps());
    ofJob("recoveries", "Times that it went on from a checkpoint.", now -> now.recoveries().size());
    ofWorker("distinct_states", "The states that it owns.", worker -> (double) worker.distinct());
    ofWorker("memory_bytes", "Its peak memory.", worker -> (double) worker.memoryBytes());
    ofWorker("disk_bytes", "The size of its files.", worker -> (double) worker.diskBytes());
  }

  private static ProgressSnapshot.Sampled sampled(ProgressSnapshot now) {
    return now.simulation() == null ? new ProgressSnapshot.Sampled(0, 0, 0) : now.simulation();
  }

  void serve(HttpCall call) throws IOException {
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    call.reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, text.toString(UTF_8));
  }

  private void countJobs(GaugeWithCallback.Callback out) {
    List<JobStatus> jobs = queue.list();
    for (JobState state : JobState.values()) {
      out.call((double) jobs.stream().filter(job -> job.state() == state).count(), state.word());
    }
  }

  private void ofJob(String name, String help, ToDoubleFunction<ProgressSnapshot> value) {
    gauge(
        "job_" + name,
        help,
        out ->
            queue.running().forEach(job -> out.call(value.applyAsDouble(job.progress()), job.id())),
        "id");
  }

  private void ofWorker(String name, String help, ToDoubleFunction<ProgressSnapshot.Worker> value) {
    gauge(
        "worker_" + name,
        help,
        out ->
            new WorkerLoads(queue)
                .all()
                .forEach(worker -> out.call(value.applyAsDouble(worker), worker.name())),
        "worker");
  }

  private void gauge(
      String name, String help, Consumer<GaugeWithCallback.Callback> values, String... labels) {
    GaugeWithCallback.builder()
        .name("fathom_" + name)
        .help(help)
        .labelNames(labels)
        .callback(values)
        .register(registry);
  }
}
