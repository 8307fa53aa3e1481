package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.coordinator.jobs.JobQueue;
import fathom.coordinator.sharing.Assignment;
import fathom.protocol.api.ClusterWorker;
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
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Prometheus metrics. Only a job with workers has series of its own, so their number stays small.
 * The chart's dashboard and its autoscaler query them by name.
 */
final class Metrics {
  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final JobQueue queue;
  private final WorkerRegistry members;

  // One scrape reads these once, since a job whose store is slow is slow to give its status.
  private Assignment assignment = Assignment.NONE;
  private List<JobStatus> jobs = List.of();
  private List<ClusterWorker> workers = List.of();

  Metrics(JobQueue queue, WorkerRegistry members) {
    this.queue = queue;
    this.members = members;
    ProcessMetrics.builder().register(registry);
    JvmMemoryMetrics.builder().register(registry);
    JvmThreadsMetrics.builder().register(registry);
    ofCluster("workers", "Workers that have joined.", () -> workers.size());
    ofCluster(
        "workers_busy",
        "Workers that a job has.",
        () -> workers.stream().filter(worker -> worker.job() != null).count());
    ofCluster(
        "workers_wanted",
        "Workers that the jobs could use, to autoscale on.",
        () -> WantedWorkers.of(assignment, jobs));
    ofCluster("jobs_waiting", "Jobs that wait for workers.", () -> assignment.queue().size());
    gauge("jobs", "Jobs in each state.", this::countJobs, "state");
    gauge(
        "job_info",
        "Always 1.",
        out -> running().forEach(job -> out.call(1, job.id(), job.owner(), job.spec())),
        "id",
        "owner",
        "spec");
    ofJob(
        "workers",
        "Its workers, or its side process.",
        job -> Collections.frequency(assignment.jobs().values(), job.id()));
    ofJob("held", "1 while a fault keeps it idle.", job -> queue.isHeld(job.id()) ? 1 : 0);
    ofJob("depth", "The deepest level.", job -> job.progress().depth());
    ofJob("distinct_states", "Distinct states.", job -> job.progress().distinct());
    ofJob("generated_states", "Generated states.", job -> job.progress().generated());
    ofJob("generated_per_second", "Their rate.", job -> job.progress().generatedPerSecond());
    ofJob("frontier_states", "States yet to be expanded.", job -> job.progress().frontier());
    ofJob("behaviours", "A simulation's behaviours.", job -> sampled(job).behaviours());
    ofJob("steps", "A simulation's steps.", job -> sampled(job).steps());
    ofJob(
        "recoveries",
        "Times that it went on from a checkpoint.",
        job -> job.progress().recoveries().size());
    ofWorker("distinct_states", "The states that it owns.", ProgressSnapshot.Worker::distinct);
    ofWorker("memory_bytes", "Its peak memory.", ProgressSnapshot.Worker::memoryBytes);
    ofWorker("disk_bytes", "The size of its files.", ProgressSnapshot.Worker::diskBytes);
  }

  private static ProgressSnapshot.Sampled sampled(JobStatus job) {
    ProgressSnapshot.Sampled sampled = job.progress().simulation();
    return sampled == null ? new ProgressSnapshot.Sampled(0, 0, 0) : sampled;
  }

  void serve(HttpCall call) throws IOException {
    call.reply(200, PrometheusTextFormatWriter.CONTENT_TYPE, scrape());
  }

  private synchronized String scrape() throws IOException {
    assignment = queue.assignment();
    jobs = queue.list();
    workers = new WorkerLoads(queue).list(members).workers();
    var text = new ByteArrayOutputStream();
    PrometheusTextFormatWriter.create().write(text, registry.scrape());
    return text.toString(UTF_8);
  }

  private void countJobs(GaugeWithCallback.Callback out) {
    for (JobState state : JobState.values()) {
      out.call((double) jobs.stream().filter(job -> job.state() == state).count(), state.word());
    }
  }

  private void ofCluster(String name, String help, LongSupplier value) {
    gauge(name, help, out -> out.call((double) value.getAsLong()));
  }

  private void ofJob(String name, String help, ToLongFunction<JobStatus> value) {
    gauge(
        "job_" + name,
        help,
        out -> running().forEach(job -> out.call((double) value.applyAsLong(job), job.id())),
        "id");
  }

  private void ofWorker(String name, String help, ToLongFunction<ProgressSnapshot.Worker> value) {
    gauge(
        "worker_" + name,
        help,
        out -> loads().forEach(load -> out.call((double) value.applyAsLong(load), load.name())),
        "worker");
  }

  private Stream<JobStatus> running() {
    return jobs.stream().filter(job -> assignment.jobs().containsValue(job.id()));
  }

  private Stream<ProgressSnapshot.Worker> loads() {
    return workers.stream()
        .flatMap(worker -> Stream.concat(Stream.of(worker), Stream.ofNullable(worker.side())))
        .flatMap(worker -> Stream.ofNullable(worker.load()));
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
