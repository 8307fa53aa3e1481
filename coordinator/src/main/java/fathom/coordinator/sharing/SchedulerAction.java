package fathom.coordinator.sharing;

import fathom.coordinator.JobEvent;

/** An output of the {@link ClusterScheduler}. */
public sealed interface SchedulerAction {
  /** A job's life cycle is to begin. This comes once, before any {@link Tell} for the job. */
  record Start(String job) implements SchedulerAction {}

  /** A job's life cycle is to get an event. */
  record Tell(String job, JobEvent event) implements SchedulerAction {}

  /** A worker is to be put out of the cluster, so that it starts a new JVM or ends. */
  record Dismiss(String worker) implements SchedulerAction {}

  /** A worker is to start its side process. */
  record OpenSide(String worker) implements SchedulerAction {}
}
