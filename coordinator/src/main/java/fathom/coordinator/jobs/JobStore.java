package fathom.coordinator.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import fathom.protocol.Verdict;
import fathom.protocol.api.JobState;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.storage.Retry;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The checkpoint store of a cluster, in which each job has a directory. If it lies outside the
 * coordinator's own directory it also gets a copy of each job, so that a coordinator with an empty
 * disk finds them all again. That work has a thread of its own, since the store may be unreachable.
 */
public final class JobStore {
  private static final long TIDY_MILLIS = 1000;
  private static final Pattern COPY =
      Pattern.compile("(" + JobFiles.ID.pattern() + ")/job-\\d{6}\\.json");

  private final String location;
  private final boolean keepsCopies;
  private final JobQueue queue;
  private final Consumer<String> log;
  private final Set<String> copies = new HashSet<>();
  private final Set<String> cleared = new HashSet<>();
  private boolean hasAdopted;

  private record Copy(JobRecord record, Submission submission) {}

  public JobStore(String location, boolean keepsCopies, JobQueue queue, Consumer<String> log) {
    this.location = location.replaceAll("/+$", "");
    this.keepsCopies = keepsCopies;
    this.queue = queue;
    this.log = log;
    hasAdopted = !keepsCopies;
  }

  /** A job's store, which the caller closes. */
  public Store storeOf(String id) {
    return Stores.at(location + "/" + id);
  }

  /** Deletes a job at rest, and all that is kept of it. */
  public synchronized void delete(String id) throws IOException {
    try (Store store = storeOf(queue.record(id).id())) {
      queue.delete(id, store);
    }
    copies.removeIf(name -> name.startsWith(id));
    cleared.remove(id);
  }

  /** Keeps the store in step with the queue, until the thread is interrupted. */
  public void serve() throws InterruptedException {
    while (true) {
      Retry.every(
          TIDY_MILLIS,
          () -> {
            tidy();
            return true;
          },
          failure -> {
            if (failure.isNew()) {
              String cause = failure.cause().getMessage();
              log.accept("cannot use " + location + ", and will try again: " + cause);
            }
          });
      Thread.sleep(TIDY_MILLIS);
    }
  }

  synchronized void tidy() throws IOException {
    if (!hasAdopted) {
      adopt();
      hasAdopted = true;
    }
    IOException first = null;
    for (JobRecord record : queue.records()) {
      try {
        tidy(record);
      } catch (IOException e) {
        first = requireNonNullElse(first, e);
      }
    }
    if (first != null) {
      throw first;
    }
  }

  private void tidy(JobRecord record) throws IOException {
    String id = record.id();
    String name = "job-%06d.json".formatted(record.resumptions());
    if (record.has(Verdict.CANCELLED)) {
      if (!record.takenOver() && !cleared.contains(id)) {
        try (Store store = storeOf(id)) {
          store.clear();
        }
        cleared.add(id);
      }
    } else if (keepsCopies && !copies.contains(id + "/" + name)) {
      var copy = new Copy(record.in(JobState.QUEUED), queue.files.submission(id));
      try (Store store = storeOf(id)) {
        store.create(name, Json.write(copy).getBytes(UTF_8));
      }
      copies.add(id + "/" + name);
    }
  }

  /** Queues each job that only the store knows. One that had ended finds its result there. */
  private void adopt() throws IOException {
    try (Store store = Stores.at(location)) {
      Map<String, String> latest = new HashMap<>();
      for (String name : store.list("")) {
        Matcher copy = COPY.matcher(name);
        if (copy.matches()) {
          copies.add(name);
          latest.put(copy.group(1), name);
        }
      }
      List<Copy> found = new ArrayList<>();
      for (Map.Entry<String, String> job : latest.entrySet()) {
        if (!queue.files.has(job.getKey())) {
          read(job.getKey(), store.read(job.getValue())).ifPresent(found::add);
        }
      }
      found.sort(Comparator.comparingLong(copy -> copy.record().place()));
      for (Copy copy : found) {
        queue.add(copy.record(), copy.submission());
      }
    }
  }

  private Optional<Copy> read(String id, byte[] bytes) {
    try {
      Copy copy = Json.read(new String(bytes, UTF_8), Copy.class);
      Submission submission = requireNonNull(copy.submission());
      JobRecord record =
          copy.record().format() == 1 ? copy.record().upgraded(submission) : copy.record();
      if (record.format() == JobRecord.FORMAT && record.id().equals(id)) {
        // A copy is made before the job runs, and does not say how large its checkpoint has become.
        return Optional.of(new Copy(record.asLarge(), submission));
      }
    } catch (IOException | RuntimeException damaged) {
      // It is logged below.
    }
    log.accept("the copy of job " + id + " in " + location + " cannot be read, and is left out");
    return Optional.empty();
  }
}
