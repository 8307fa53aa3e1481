package fathom.coordinator.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import fathom.coordinator.recovery.journal.JobDiff;
import fathom.coordinator.recovery.journal.Journal;
import fathom.coordinator.recovery.journal.JournalContents;
import fathom.coordinator.recovery.journal.ResumeRefusedException;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Verdict;
import fathom.protocol.api.Document;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.storage.AppendOnlyLog;
import fathom.storage.Store;
import fathom.storage.Stores;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a store knows of the batch checks that have used it. A coordinator adds an entry when it
 * starts, and one when it has a verdict. A coordinator that has been replaced can add no more.
 */
public final class BatchLog {
  /** Raised when an older version would misread an entry. */
  public static final int FORMAT = 1;

  private static final AppendOnlyLog LOG = new AppendOnlyLog("batch", 9, ".json");

  private final Store store;
  private final List<Long> numbers;
  private long lastNumber;

  /**
   * One start of a check, or its end.
   *
   * @param key what the starts of one attempt share
   * @param job the id, and so the directory of its checkpoints
   * @param submission null if the spec could not be read
   * @param startedMillis when the attempt first started
   * @param failures how often the attempt has ended as {@code failed}
   * @param ending null at a start
   * @param engine the build that wrote the entry
   */
  public record Entry(
      int format,
      String key,
      String job,
      @Nullable Submission submission,
      long startedMillis,
      int failures,
      @Nullable Ending ending,
      Engine engine) {

    /** Refuses an entry that has lost a field. */
    public Entry {
      requireNonNull(key);
      if (!JobFiles.ID.matcher(job).matches()) {
        throw new IllegalArgumentException("'" + job + "' is not the id of a job");
      }
      engine = Objects.requireNonNullElse(engine, Engine.FIRST_RELEASE);
    }

    /** Whether its checkpoints, or the result that they end in, would serve for another job. */
    public boolean checksTheSameAs(@Nullable Submission other) {
      return submission != null
          && other != null
          && Objects.equals(submission.simulation(), other.simulation())
          && (other.simulation() == null || submission.bounds().equals(other.bounds()))
          && JobDiff.between(jobOf(submission), jobOf(other)).isEmpty();
    }

    public Entry ended(Ending how) {
      int failed = failures + (how.verdict().equals(Verdict.FAILED) ? 1 : 0);
      return new Entry(FORMAT, key, job, submission, startedMillis, failed, how, engine);
    }
  }

  /** A verdict, with the text of each rendered {@link Document}. The field names are stored. */
  public record Ending(Verdict verdict, String result, String summary, String account) {
    /** Refuses an ending that has lost a field. */
    public Ending {
      requireNonNull(verdict.name());
      requireNonNull(result);
      requireNonNull(summary);
      requireNonNull(account);
    }

    public String text(Document document) {
      return switch (document) {
        case RESULT -> result;
        case SUMMARY -> summary;
        case ACCOUNT -> account;
        case OUTPUT -> "";
      };
    }
  }

  private record Header(int format) {}

  /** Lists a store's entries. The caller closes the store. */
  public BatchLog(Store store) throws IOException {
    this.store = store;
    numbers = LOG.numbers(store);
    lastNumber = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
  }

  /** The latest of the listed entries that passes a test; null if none does. */
  public @Nullable Entry latest(Predicate<Entry> test) throws IOException {
    for (int i = numbers.size() - 1; i >= 0; i--) {
      Entry entry = read(numbers.get(i));
      if (test.test(entry)) {
        return entry;
      }
    }
    return null;
  }

  /**
   * The id of a job that has checkpoints of this check, though no entry names it; null if there is
   * none. Its entries have been lost, and that is no reason to do its work again.
   */
  public @Nullable String unlistedJobOf(Submission submission) throws IOException {
    Set<String> jobs = new TreeSet<>();
    List<String> files = store.list("");
    for (String file : files) {
      if (file.matches(JobFiles.ID.pattern() + "/log/.+")) {
        jobs.add(file.substring(0, file.indexOf('/')));
      }
    }
    // A directory with a copy of its job is a standing cluster's.
    jobs.removeIf(job -> files.stream().anyMatch(file -> file.startsWith(job + "/job-")));
    for (long number : numbers) {
      jobs.remove(read(number).job());
    }
    for (String job : jobs) {
      try (Store own = Stores.at(store.location().replaceAll("/$", "") + "/" + job)) {
        JournalContents history = Journal.read(own);
        Job saved = history.job();
        if (saved != null
            && history.depth() > 0
            && JobDiff.between(saved, jobOf(submission)).isEmpty()) {
          return job;
        }
      } catch (ResumeRefusedException ofAnotherFormat) {
        // This version could not go on from it.
      }
    }
    return null;
  }

  private static Job jobOf(Submission of) {
    return JobRecord.of("", 0, null, Job.DEFAULT_SHARDS, of, JobStatus.DEFAULT_OWNER).job(of);
  }

  private Entry read(long number) throws IOException {
    String name = LOG.nameOf(number);
    String text = new String(store.read(name), UTF_8);
    String place = name + " in " + store.location();
    int format;
    try {
      format = Json.read(text, Header.class).format();
      if (format == FORMAT) {
        return Json.read(text, Entry.class);
      }
    } catch (IOException | RuntimeException e) {
      throw new IOException(place + " is damaged", e);
    }
    throw new IOException(
        "%s has format %s, and this version of Fathom reads format %s"
            .formatted(place, format, FORMAT));
  }

  /** Adds an entry, and says whether it did. It does not if another coordinator has added one. */
  public boolean append(Entry entry) throws IOException {

    // An earlier try may have been carried out, though its answer was lost.
    boolean isOwn =
        LOG.append(store, lastNumber, Json.write(entry).getBytes(UTF_8))
            || (entry.ending() != null && entry.equals(read(lastNumber + 1)));
    if (isOwn) {
      lastNumber++;
    }
    return isOwn;
  }
}
