package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static fathom.coordinator.recovery.journal.JournalFiles.epochOf;

import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.CheckpointLocation;
import fathom.storage.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One coordinator's access to a job's log, in which it claims epochs, {@linkplain #commit commits}
 * checkpoints and records the result. Every call that throws an {@link IOException} can be made
 * again. Once another coordinator has claimed an epoch, every write is a {@link
 * ResumeRefusedException}, except a first claim, which can be tried again after {@link #open}.
 */
public final class Journal {
  /** The last checkpoint, and one that the user can go back to if that is damaged. */
  private static final int KEPT_CHECKPOINTS = 2;

  private final Store store;
  private final Sweeper sweeper;
  private final Supplier<String> writers;
  private final List<Recovery> recoveries = new ArrayList<>();
  private final NavigableMap<Long, Checkpoint> checkpoints = new TreeMap<>();

  /** Those of another engine, which are not used, but stay until this one has got further. */
  private final NavigableMap<Long, Checkpoint> outdated = new TreeMap<>();

  private @Nullable String model;
  private volatile Job job;
  private volatile JournalContents contents = new JournalContents();
  private @Nullable JournalWriter log;
  private String writer = "";
  private EpochNumbers numbers = new EpochNumbers(0);
  private long epoch;
  private long claimNumber;
  private long commits;
  private boolean isClaimed;
  private boolean isOpen;
  private boolean isRecovering;
  private boolean isTakenOver;
  private boolean hasSearched;
  private boolean expectsEntries;

  /**
   * Makes the journal of an empty store, unless {@link #open} follows.
   *
   * @param writers gives a name that no other coordinator has
   */
  public Journal(Store store, Job job, Supplier<String> writers) {
    this.store = store;
    sweeper = new Sweeper(store);
    this.job = job;
    this.writers = writers;
  }

  /**
   * Reads a job's log, and changes nothing.
   *
   * @throws ResumeRefusedException if it is in another format
   */
  public static JournalContents read(Store store) throws IOException {
    return JournalContents.read(store);
  }

  /**
   * Makes a store ready for a job that starts afresh, by removing the claims of one that never
   * reached a checkpoint.
   *
   * @return false, with nothing changed, if the store holds work
   */
  public static boolean makeRoom(Store store) throws IOException {
    JournalContents found = JournalContents.read(store);
    if (!found.holdsWork()) {
      store.delete(found.dataFiles().stream().filter(name -> epochOf(name) > 0).toList());
      JournalWriter.remove(store, found.lastNumber(), number -> true);
    }
    return !found.holdsWork();
  }

  /** Says that the job has run before, so that an empty store has lost its files. */
  public void expectEntries() {
    expectsEntries = true;
  }

  /**
   * Reads what the store holds, to resume from it. The job keeps the number of shards that it began
   * with.
   *
   * @throws ResumeRefusedException if that is not of this job, or is not whole
   */
  public JournalContents open() throws IOException {
    JournalContents found = JournalContents.read(store);
    found.requireWhole();
    if (expectsEntries && found.lastNumber() == 0) {
      throw new ResumeRefusedException(
          "the job has run before, but its files in " + location() + " are missing",
          List.of("Put them back and resume the job, or submit it again to start afresh."),
          true);
    }
    Job saved = found.job();
    if (saved != null && found.holdsWork()) {
      requireSame(saved, found);
      job = job.withShards(saved.shards());
    }
    // Each damaged entry may have claimed an epoch, whose messages and files may still exist.
    epoch = Math.max(epoch, found.lastEpoch() + 2L * found.damagedEntries());
    for (String name : found.dataFiles()) {
      epoch = Math.max(epoch, epochOf(name));
    }
    contents = found;
    log = null;
    sortCheckpoints();
    isOpen = true;
    isRecovering = false;
    recoveries.clear();
    recoveries.addAll(found.recoveries());
    return found;
  }

  private void sortCheckpoints() {
    checkpoints.clear();
    outdated.clear();
    model = null;
    for (Map.Entry<Long, JournalEntry> numbered : contents.entries().entrySet()) {
      JournalEntry entry = numbered.getValue();
      if (entry.checkpoint() != null && Compatibility.allows(entry.job(), job)) {
        checkpoints.put(numbered.getKey(), entry.checkpoint());
        model = entry.model();
      } else if (entry.checkpoint() != null) {
        outdated.put(numbered.getKey(), entry.checkpoint());
      }
    }
  }

  private void requireSame(Job saved, JournalContents found) {
    List<String> changes = JobDiff.between(saved, job);
    if (!changes.isEmpty()) {
      throw new ResumeRefusedException(
          "the checkpoint in " + store.location() + " is of another spec or config", changes);
    }
    if (found.checkpoints().isEmpty() || job.sampling() != null) {
      return;
    }
    Checkpoint latest = found.checkpoints().lastEntry().getValue();
    CheckpointCounts counts = latest.counts();
    boolean isBegun = counts.remaining() < counts.levels().get(counts.depth() - 1);
    int least = counts.depth() + (isBegun ? 1 : 0);
    if (latest.declared() != null) {
      least = Math.max(least, latest.declared().result().depth() + 1);
    }
    if (job.maxDepth() < least) {
      throw new ResumeRefusedException(
          "the checkpoint in %s is past that depth: --max-depth must be at least %d"
              .formatted(store.location(), least));
    }
  }

  /** Why the job goes on from what {@link #open} found; null if it found nothing. */
  public @Nullable String resumption() {
    if (checkpoints.isEmpty() && !outdated.isEmpty()) {
      return rebuild().announcement();
    } else if (hasOutdatedResult()) {
      return "the stored result is from " + recordedJob().engine() + ", so it is checked again";
    }
    return contents.lastNumber() == 0 ? null : "the run was resumed";
  }

  private Rebuild rebuild() {
    JournalEntry saved = Objects.requireNonNull(contents.entries().get(outdated.lastKey()));
    return Rebuild.of(outdated.lastEntry().getValue(), saved.job().engine());
  }

  /** Notes how the levels found so far compare with those of another engine's checkpoint. */
  public void compareLevels(List<Long> levels) {
    if (!outdated.isEmpty()) {
      Rebuild rebuild = rebuild();
      recoveries.replaceAll(recovery -> rebuild.conclude(recovery, levels));
    }
  }

  /** The job, with the engine that gave its result if {@link #open} found one. */
  public Job recordedJob() {
    JournalContents found = contents;
    return found.result() == null
        ? job
        : job.withEngine(Objects.requireNonNull(found.job()).engine());
  }

  /** Whether {@link #open} found a result that another engine gave. */
  public boolean hasOutdatedResult() {
    return !recordedJob().engine().equals(job.engine());
  }

  /** Whether the store holds a checkpoint, even one that this engine does not use. */
  public boolean holdsCheckpoint() {
    return !checkpoints.isEmpty() || !outdated.isEmpty();
  }

  /**
   * Takes the digest of the model that a worker has compiled.
   *
   * @throws ResumeRefusedException if another worker, or the one that wrote the checkpoint, had
   *     another
   */
  public void requireModel(String worker, String digest) {
    if (model != null && !model.equals(digest)) {
      throw new ResumeRefusedException(
          "%s has compiled another model than the job's: its digest is %s, not %s"
              .formatted(worker, digest, model),
          List.of("Run the same build of Fathom, with the same libraries, on every machine."));
    }
    model = digest;
  }

  public boolean isOpen() {
    return isOpen;
  }

  public Job job() {
    return job;
  }

  public String location() {
    return store.location();
  }

  /** The checkpoint to go back to; null if there is none. */
  public @Nullable Checkpoint latest() {
    return checkpoints.isEmpty() ? null : checkpoints.lastEntry().getValue();
  }

  /** How many checkpoints have been committed through this journal. */
  public long commits() {
    return commits;
  }

  /** The refusal of the latest checkpoint, in which a worker has found the given fault. */
  public ResumeRefusedException refuseLatest(String fault) {
    return ResumeRefusedException.ofDamage(fault, location(), checkpoints.lastKey(), checkpoints);
  }

  /**
   * Leaves the store as it was found, if the job has not got past loading. The epochs that were
   * claimed can then be used again, so none of their workers may outlive this coordinator.
   */
  public void withdrawClaims() {
    try {
      if (ownsStore() && !hasSearched) {
        log().withdraw();
      }
    } catch (IOException leftOver) {
      // A claim harms no checkpoint, and the next commit removes it.
    }
  }

  public List<Recovery> recoveries() {
    return List.copyOf(recoveries);
  }

  /** Notes a recovery that begins. It takes the place of one that never got the job going. */
  public void recovers(Recovery recovery) {
    if (isRecovering) {
      recoveries.remove(recoveries.size() - 1);
    }
    recoveries.add(recovery);
    isRecovering = true;
  }

  /** Notes how much was read from the store in the recovery that is under way. */
  public void moved(Recovery.Moved moved) {
    if (isRecovering) {
      Recovery last = recoveries.remove(recoveries.size() - 1);
      recoveries.add(new Recovery(last.depth(), last.cause(), moved));
    }
  }

  /** Notes that the job is going again. */
  public void recovered() {
    hasSearched = true;
    isRecovering = false;
  }

  /**
   * Begins an epoch above all earlier ones, without a write. The number after an epoch is left
   * free, for the commands that end it.
   */
  public long nextEpoch(long least) {
    epoch = numbers.take(Math.max(least, epoch == 0 ? 1 : epoch + 2));
    isClaimed = false;
    return epoch;
  }

  /** Says that other jobs use the same workers, and so draw their epochs from the same numbers. */
  public void shareEpochs(EpochNumbers shared) {
    numbers = shared;
  }

  /** Whether this coordinator has ever claimed an epoch. */
  public boolean ownsStore() {
    return claimNumber > 0;
  }

  /** Whether it has found that the store is another coordinator's. */
  public boolean isTakenOver() {
    return isTakenOver;
  }

  /**
   * Claims the epoch, or makes sure that its claim still holds, and says where its workers write.
   */
  public CheckpointLocation claim() throws IOException {
    if (isClaimed) {
      requireOwn(log().isOwn());
    } else {
      if (ownsStore() || !isOpen) {
        append(entry(null, null));
      } else if (!log().append(entry(null, null))) {
        // The coordinator before this one has written since, so the log must be read again.
        throw new IOException("another coordinator has just written to it");
      }
      claimNumber = log().last();
      isClaimed = true;
    }
    return new CheckpointLocation(store.location(), ENTRIES.nameOf(claimNumber));
  }

  /**
   * Commits a checkpoint whose files are durable, and starts to remove what is too old. The append
   * is the commit point: a crash before it resumes from the previous checkpoint, and one after it
   * from this.
   */
  public void commit(Checkpoint checkpoint) throws IOException {
    compareLevels(checkpoint.counts().levels());
    append(entry(checkpoint, null));
    checkpoints.put(log().last(), checkpoint);
    commits++;
    try {
      // A later listing could have files of the next checkpoint, which no entry names yet.
      List<String> present = store.list(CheckpointLocation.DATA);
      forgetOldCheckpoints(Set.copyOf(present));
      outdated.values().removeIf(old -> old.counts().depth() < checkpoint.counts().depth());
      Set<Long> kept = new HashSet<>(checkpoints.keySet());
      kept.addAll(outdated.keySet());
      kept.addAll(storedResults());
      kept.add(claimNumber);
      sweeper.start(garbage(kept, present));
    } catch (IOException leftOver) {
      // The next commit removes it, or holds the job if the store is still at fault.
    }
  }

  /**
   * A checkpoint shares files with those before it, so one that goes missing while the job runs
   * invalidates all that follow. The last that has all its files must outlast them.
   */
  private void forgetOldCheckpoints(Set<String> present) {
    boolean hasWhole = false;
    int newer = 0;
    for (Iterator<Checkpoint> all = checkpoints.descendingMap().values().iterator();
        all.hasNext();
        newer++) {
      boolean isWhole = present.containsAll(all.next().sections().files());
      if (newer >= KEPT_CHECKPOINTS && (hasWhole || !isWhole)) {
        all.remove();
      }
      hasWhole |= isWhole;
    }
  }

  /** Waits until what the commits have made obsolete is deleted, as far as the store allows. */
  public void finishSweep() {
    sweeper.finish();
  }

  /** Records the final result, and removes every checkpoint. */
  public void record(Result result) throws IOException {
    append(entry(null, result));
    checkpoints.clear();
    outdated.clear();
    sweep(Set.of(log().last()));
  }

  /** Removes all that this job has written. */
  public void erase() throws IOException {
    // Only the owner can append, and only the owner may delete.
    append(entry(null, null));
    checkpoints.clear();
    outdated.clear();
    sweep(storedResults());
  }

  /** The entries with a result of another engine, which a new check of the spec leaves alone. */
  private Set<Long> storedResults() {
    return contents.entries().entrySet().stream()
        .filter(numbered -> numbered.getValue().result() != null)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private void sweep(Set<Long> keptEntries) throws IOException {
    garbage(keptEntries, store.list(CheckpointLocation.DATA)).deleteFrom(store);
  }

  /** Files of a later epoch are another coordinator's. */
  private Sweeper.Garbage garbage(Set<Long> keptEntries, List<String> present) {
    Set<String> live = new HashSet<>();
    checkpoints.values().forEach(checkpoint -> live.addAll(checkpoint.sections().files()));
    outdated.values().forEach(checkpoint -> live.addAll(checkpoint.sections().files()));
    return new Sweeper.Garbage(
        log().last(),
        keptEntries,
        present.stream()
            .filter(name -> !live.contains(name) && epochOf(name) > 0 && epochOf(name) <= epoch)
            .toList());
  }

  private void append(JournalEntry entry) throws IOException {
    requireOwn(log().append(entry));
  }

  private void requireOwn(boolean isOwn) {
    if (!isOwn) {
      isTakenOver = true;
      throw new ResumeRefusedException(
          "another coordinator has taken over the job in " + store.location());
    }
  }

  private JournalEntry entry(@Nullable Checkpoint checkpoint, @Nullable Result result) {
    return new JournalEntry(
        JournalEntry.FORMAT,
        writer(),
        epoch,
        job,
        model,
        List.copyOf(recoveries),
        checkpoint,
        result);
  }

  private JournalWriter log() {
    if (log == null) {
      log = new JournalWriter(store, writer(), contents.lastNumber());
    }
    return log;
  }

  private String writer() {
    if (writer.isEmpty()) {
      writer = writers.get();
    }
    return writer;
  }
}
