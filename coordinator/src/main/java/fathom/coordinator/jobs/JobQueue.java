package fathom.coordinator.jobs;

import static java.util.Objects.requireNonNullElse;

import fathom.coordinator.sharing.Assignment;
import fathom.model.Problem;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.api.ApiException;
import fathom.protocol.api.Bounds;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobState;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;
import fathom.protocol.api.Submission;
import fathom.storage.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Every job of a cluster, and what users ask of them. A change takes the lock and is on disk before
 * it shows. Reading takes no lock, so it never waits for a disk.
 */
public final class JobQueue {
  /** How many jobs of one owner may wait or run at once. */
  public static final int MAX_WAITING = 1000;

  final JobFiles files;

  private final Documents documents;
  private final Consumer<String> log;
  private final Map<String, JobRecord> records = new ConcurrentHashMap<>();
  private final Set<String> deleting = ConcurrentHashMap.newKeySet();
  private final SecureRandom random = new SecureRandom();
  private final Object changes = new Object();
  private final Map<String, JobExecution> executions = new ConcurrentHashMap<>();
  private volatile Assignment assignment = Assignment.NONE;
  private volatile Runnable listener = () -> {};
  private long lastPlace;
  private volatile boolean isClosed;
  private boolean isSealed;

  /** A job, and whether this submission made it. */
  public record Accepted(JobStatus job, boolean isNew) {}

  /** Creates the execution of a job. */
  interface Opener {
    JobExecution open(JobRecord record) throws IOException;
  }

  /** Reads the records that a directory holds. */
  public JobQueue(Path directory, Renderer renderer, Consumer<String> log) throws IOException {
    this.log = log;
    files = new JobFiles(directory);
    documents = new Documents(files, renderer);
    files.load(log).forEach(this::show);
  }

  /**
   * Accepts a job, unless its owner's key has made one already. A job that another engine has ended
   * does not count, so that its verdict is never the answer to a new submission.
   *
   * @param threads how many the workers have in all, which decides the number of shards
   */
  public synchronized Accepted submit(
      Submission submission, String owner, @Nullable String key, int threads) throws IOException {
    requireUnsealed();
    List<JobRecord> own =
        records.values().stream()
            .filter(it -> it.status().owner().equalsIgnoreCase(owner))
            .toList();
    for (JobRecord record : own) {
      if (key != null && key.equals(record.key()) && !record.isOutdated()) {
        if (!files.holds(record, submission)) {
          throw conflict(record, "has this idempotency key, and was a different submission");
        }
        return new Accepted(status(record.id()), false);
      }
    }
    if (own.stream().filter(record -> !record.state().isAtRest()).count() >= MAX_WAITING) {
      throw new ApiException(
          ApiException.CONFLICT, "the queue is full, with " + MAX_WAITING + " jobs of " + owner);
    }
    String id;
    do {
      id = HexFormat.of().toHexDigits(random.nextInt());
    } while (files.has(id));
    add(
        JobRecord.of(id, lastPlace + 1, key, Job.shardsFor(threads), submission, owner),
        submission);
    return new Accepted(status(id), true);
  }

  /** From now on users can neither add, resume nor delete a job. */
  public synchronized void seal() {
    isSealed = true;
  }

  private void requireUnsealed() throws ApiException {
    if (isSealed) {
      throw new ApiException(
          ApiException.CONFLICT, "this coordinator runs one check, and then ends");
    }
  }

  /** Adds the job of a sealed queue, which has run for so many seconds elsewhere. */
  public void assign(String id, Submission submission, int shards, Bounds bounds, double seconds)
      throws IOException {
    JobRecord record = JobRecord.of(id, 1, null, shards, submission, JobStatus.DEFAULT_OWNER);
    add(record.asLarge().continued(bounds, seconds), submission);
  }

  synchronized void add(JobRecord record, Submission submission) throws IOException {
    files.create(record, submission);
    announce(record);
  }

  public JobStatus status(String id) throws ApiException {
    return statusOf(record(id));
  }

  /** Every job, oldest first. */
  public List<JobStatus> list() {
    return records().stream().map(this::statusOf).toList();
  }

  /** The jobs that have workers. */
  public List<JobStatus> running() {
    Set<String> ids = Set.copyOf(assignment.jobs().values());
    return unfinished().stream().filter(it -> ids.contains(it.id())).map(this::statusOf).toList();
  }

  private JobStatus statusOf(JobRecord record) {
    JobExecution execution = executionOf(record.id());
    Assignment.Waiting waiting = assignment.queue().get(record.id());
    JobStatus status = record.status();
    if (record.state().isAtRest()) {
      return status;
    } else if (execution != null) {
      return execution.status(record, waiting);
    }
    return waiting != null
        ? status.queued(waiting.place(), waiting.note())
        : status.moved(
            record.state(), "waiting for the coordinator to start it", status.progress());
  }

  /** The jobs that want workers. */
  List<JobRecord> unfinished() {
    return records.values().stream().filter(record -> !record.state().isAtRest()).toList();
  }

  /** Waits until some job changes its state, or the time is up. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  public void awaitChange(String id, long millis) throws ApiException, InterruptedException {
    synchronized (changes) {
      if (!record(id).state().isAtRest()) {
        changes.wait(millis);
      }
    }
  }

  /** What the job's spec has printed, from the line with this index on. */
  public List<String> printed(String id, int first) throws IOException {
    JobExecution execution = executionOf(id);
    return execution != null
        ? execution.printed.from(first)
        : files.document(record(id).id(), Document.OUTPUT).lines().skip(first).toList();
  }

  /** A document of a job at rest. Of any other, there is only a result with no verdict. */
  public String document(String id, Document document) throws IOException {
    JobRecord record = record(id);
    if (record.state().isAtRest()) {
      return files.document(id, document);
    } else if (document != Document.RESULT) {
      throw conflict(record, "has no " + document.word() + " yet");
    }
    return documents.resultSoFar(record, executionOf(id));
  }

  public synchronized JobStatus pause(String id) throws IOException {
    JobRecord record = record(id);
    if (record.state() == JobState.ENDED || record.state() == JobState.CANCELLING) {
      throw conflict(record, "is not running, and will not run");
    }
    return record.state() == JobState.PAUSED
        ? record.status()
        : interrupt(record, JobState.PAUSING, Verdict.STOPPED);
  }

  public synchronized JobStatus cancel(String id) throws IOException {
    JobRecord record = record(id);
    if (record.has(Verdict.CANCELLED)) {
      return record.status();
    } else if (record.state() == JobState.ENDED) {
      throw conflict(record, "has ended already, as " + record.status().verdict());
    }
    return interrupt(record, JobState.CANCELLING, Verdict.CANCELLED);
  }

  private JobStatus interrupt(JobRecord record, JobState meanwhile, Verdict verdict)
      throws IOException {
    JobExecution execution = executionOf(record.id());
    if (execution == null) {
      concludeIdle(record, Result.unsearched(verdict, null));
    } else {
      save(record.in(meanwhile));
      execution.signal(meanwhile);
    }
    return status(record.id());
  }

  /** Puts a job back in the queue. A bound that is not given stays, unless the job ended at it. */
  public synchronized JobStatus resume(String id, Bounds asked) throws IOException {
    requireUnsealed();
    JobRecord record = record(id);
    if (deleting.contains(id)) {
      throw conflict(record, "is being deleted");
    }
    boolean wasBounded = record.has(Verdict.BOUNDED);
    if (!record.has(Verdict.STOPPED) && !wasBounded && !record.has(Verdict.FAILED)) {
      throw conflict(record, "cannot be resumed, since it is not paused, bounded or failed");
    }
    if (record.status().progress().simulation() != null) {
      save(record.resumed(simulationBounds(record, asked)));
      return status(id);
    }
    int reached = record.status().progress().depth();
    if (asked.maxDepth() != null && asked.maxDepth() <= reached) {
      throw conflict(record, "has reached depth " + reached + " already");
    }
    Bounds old = record.bounds();
    Integer maxDepth = asked.maxDepth() != null || wasBounded ? asked.maxDepth() : old.maxDepth();
    save(record.resumed(new Bounds(maxDepth, asked.maxSeconds())));
    return status(id);
  }

  /** A simulation's time is one of its ends, so it goes on for what is left of that. */
  private static Bounds simulationBounds(JobRecord record, Bounds asked) throws ApiException {
    if (asked.maxDepth() != null) {
      throw conflict(record, "is a simulation, whose depth cannot change");
    }
    Double more = asked.maxSeconds();
    double spent = record.status().progress().seconds();
    return more == null ? record.bounds() : new Bounds(record.bounds().maxDepth(), spent + more);
  }

  /** Forgets a job at rest, once its store is empty or another's. A slow store holds up no job. */
  void delete(String id, Store store) throws IOException {
    synchronized (this) {
      requireUnsealed();
      JobRecord record = record(id);
      if (!record.state().isAtRest()) {
        throw conflict(record, "has not ended: cancel it first");
      }
      deleting.add(id);
    }
    try {
      if (!record(id).takenOver()) {
        store.clear();
      }
      synchronized (this) {
        files.delete(id);
        records.remove(id);
      }
    } finally {
      deleting.remove(id);
    }
  }

  /** Starts to execute a job. Returns null if it has come to rest meanwhile, or cannot start. */
  synchronized @Nullable JobExecution begin(String id, Opener opener) throws IOException {
    JobRecord record = records.get(id);
    if (isClosed || record == null || record.state().isAtRest()) {
      return null;
    }
    JobExecution execution;
    try {
      execution = opener.open(record);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      var problem = new Problem(String.valueOf(e.getMessage()), null, List.of());
      concludeIdle(record, Result.unsearched(Verdict.FAILED, problem));
      return null;
    }
    if (record.state() == JobState.QUEUED) {
      save(record.in(JobState.RUNNING));
    }
    executions.put(id, execution);
    execution.signal(record.state());
    return execution;
  }

  /** Ends an execution. A job that only the coordinator's own end has stopped stays as it is. */
  synchronized void conclude(JobExecution execution, Result result) throws IOException {
    JobRecord record = record(execution.id);
    boolean isStopped = result.verdict().equals(Verdict.STOPPED);
    files.save(execution.id, Document.OUTPUT, execution.printed.text());
    if (!isStopped || !isClosed || record.state() != JobState.RUNNING) {
      ProgressSnapshot last = execution.progress();
      documents.save(execution, result, last);
      // An execution that could not read the store has learnt nothing of how far the job is.
      ProgressSnapshot before = record.status().progress();
      ProgressSnapshot reached = last.depth() == 0 && before.depth() > 0 ? before : last;
      JobRecord concluded =
          record
              .atRest(result, execution.recordedJob().engine(), reached)
              .withTakenOver(execution.isTakenOver());
      if (isStopped && record.state() == JobState.CANCELLING) {
        concludeIdle(concluded, Result.unsearched(Verdict.CANCELLED, null));
      } else {
        save(concluded);
      }
    }
    executions.remove(execution.id);
  }

  private void concludeIdle(JobRecord record, Result result) throws IOException {
    documents.saveIdle(record, result);
    save(record.atRest(result, Engine.current(), record.status().progress()));
  }

  /** Starts no more jobs, and has each running one leave a checkpoint. */
  public synchronized void close() {
    isClosed = true;
    executions.values().forEach(execution -> execution.signal(JobState.PAUSING));
    listener.run();
  }

  boolean isClosed() {
    return isClosed;
  }

  /** Has a task run after each change of a job's state, and when the queue is closed. */
  void onChange(Runnable task) {
    listener = task;
  }

  /** Which job has which workers now, and which wait. */
  public Assignment assignment() {
    return assignment;
  }

  void show(Assignment latest) {
    assignment = latest;
  }

  boolean isBehindOthers(String id) {
    Assignment.Waiting waiting = assignment.queue().get(id);
    return waiting != null && waiting.isBehindOthers();
  }

  /** Remembers that a running job is large. If the disk refuses, the next call tries again. */
  void markLarge(String id) {
    try {
      if (!record(id).isLarge()) {
        synchronized (this) {
          JobRecord large = record(id).asLarge();
          files.save(large);
          show(large);
        }
      }
    } catch (IOException e) {
      // The search matters more than where the job would start after a crash.
    }
  }

  /** Whether the job is on the cluster now. */
  public boolean isRunning(String id) {
    return executionOf(id) != null;
  }

  /** A number that changes with each epoch of the job; empty unless it is on the cluster now. */
  public OptionalLong epochOf(String id) {
    JobExecution execution = executionOf(id);
    return execution == null ? OptionalLong.empty() : OptionalLong.of(execution.epoch());
  }

  /** Whether a fault of a disk, the store or the network keeps the job waiting now. */
  public boolean isHeld(String id) {
    JobExecution execution = executionOf(id);
    return execution != null && execution.isHeld();
  }

  List<JobRecord> records() {
    return records.values().stream().sorted(Comparator.comparingLong(JobRecord::place)).toList();
  }

  JobRecord record(String id) throws ApiException {
    JobRecord record = records.get(id);
    if (record == null) {
      throw new ApiException(ApiException.UNKNOWN, "there is no job '" + id + "'");
    }
    return record;
  }

  private @Nullable JobExecution executionOf(String id) {
    return executions.get(id);
  }

  private void save(JobRecord record) throws IOException {
    files.save(record);
    announce(record);
  }

  private void announce(JobRecord record) {
    show(record);
    String verdict = record.status().verdict();
    String note = record.status().note();
    log.accept(
        "job %s (%s): %s%s"
            .formatted(
                record.id(),
                record.status().spec(),
                requireNonNullElse(verdict, record.state().word()),
                note == null ? "" : ", " + note));
    listener.run();
    synchronized (changes) {
      changes.notifyAll();
    }
  }

  private void show(JobRecord record) {
    records.put(record.id(), record);
    lastPlace = Math.max(lastPlace, record.place());
  }

  private static ApiException conflict(JobRecord record, String why) {
    return new ApiException(ApiException.CONFLICT, "job " + record.id() + " " + why);
  }
}
