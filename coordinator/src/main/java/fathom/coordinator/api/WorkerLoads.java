package fathom.coordinator.api;

import fathom.coordinator.jobs.JobQueue;
import fathom.protocol.api.ClusterWorker;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.JoinRequest;
import fathom.protocol.api.ProgressSnapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workers at one moment, each with its job and its part of that job. */
final class WorkerLoads {
  private final Map<String, String> jobs;
  private final Map<String, ProgressSnapshot.Worker> loads = new HashMap<>();

  WorkerLoads(JobQueue queue) {
    jobs = queue.assignment().jobs();
    for (JobStatus job : queue.running()) {
      // A job's progress may still name a worker that it has given up.
      job.progress().workers().stream()
          .filter(load -> job.id().equals(jobs.get(load.name())))
          .forEach(load -> loads.put(load.name(), load));
    }
  }

  ClusterWorker.Listing list(WorkerRegistry registry) {
    Map<String, ClusterWorker> sides = new HashMap<>();
    registry.sides().forEach(side -> sides.put(side.sideKey(), describe(side, null)));
    List<ClusterWorker> workers = new ArrayList<>();
    registry.workers().forEach(it -> workers.add(describe(it, sides.remove(it.sideKey()))));
    return new ClusterWorker.Listing(workers);
  }

  private ClusterWorker describe(JoinRequest worker, @Nullable ClusterWorker side) {
    return new ClusterWorker(
        worker.name(),
        worker.version(),
        worker.engine(),
        worker.host(),
        worker.threads(),
        jobs.get(worker.name()),
        loads.get(worker.name()),
        side);
  }
}
