package fathom.coordinator.recovery.journal;

import static fathom.coordinator.recovery.journal.JournalFiles.ENTRIES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Coverage;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.storage.Store;
import fathom.storage.Stores;
import fathom.storage.UnfencedStoreException;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two coordinators on one store. */
class JournalTest {
  private static final Checkpoint CHECKPOINT =
      new Checkpoint(
          new CheckpointCounts(List.of(1L), 1, 0, 1, 0, Coverage.NONE, Coverage.NONE, null),
          List.of(),
          List.of(),
          new Sections(Map.of()),
          null,
          null,
          List.of());

  @TempDir Path dir;

  @Test
  void aStaleCoordinatorIsRefusedBeforeItsWorkersWrite() throws IOException {
    Journal stale = claiming("stale");
    stale.commit(CHECKPOINT);
    Journal newer = claiming("newer");
    newer.commit(CHECKPOINT);

    assertThatThrownBy(stale::claim)
        .isInstanceOf(ResumeRefusedException.class)
        .hasMessageContaining("taken over");
    assertThat(stale.isTakenOver()).isTrue();
    assertThat(newer.isTakenOver()).isFalse();
  }

  @Test
  void aFreshChecksClaimIsNotTakenForTheOneThatItReplaced() throws IOException {
    Journal first = claiming("first");
    assertThat(Journal.makeRoom(store())).isTrue();
    Journal second = claiming("second");

    assertThatThrownBy(() -> first.commit(CHECKPOINT)).isInstanceOf(ResumeRefusedException.class);
    second.commit(CHECKPOINT);
    assertThat(ENTRIES.numbers(store())).containsExactly(1L, 2L);
  }

  @Test
  void aDamagedClaimStillBelongsToItsWriter() throws IOException {
    Journal journal = claiming("only");
    Files.writeString(dir.resolve(ENTRIES.nameOf(1)), "damaged");

    journal.commit(CHECKPOINT);
    assertThat(Journal.read(store()).checkpoints()).containsOnlyKeys(2L);
  }

  @Test
  void theEpochOfADamagedClaimIsNotUsedAgain() throws IOException {
    Journal first = claiming("first");
    long epoch = first.nextEpoch(1);
    Path claim = dir.resolve(first.claim().marker());
    first.commit(CHECKPOINT);
    Files.writeString(claim, "damaged");

    Journal second = journal("second");
    second.open();
    // The number after an epoch is taken too, by the commands that end it.
    assertThat(second.nextEpoch(1)).isGreaterThan(epoch + 1);
  }

  @Test
  void theLastWholeCheckpointOutlastsThoseThatLackAFile() throws IOException {
    Journal journal = claiming("only");
    store().create("data/1-0-0.visited", new byte[1]);
    journal.commit(checkpointIn("data/1-0-0.visited"));
    for (int later = 0; later < 4; later++) {
      journal.commit(checkpointIn("data/1-0-1.visited"));
    }

    journal.finishSweep();
    assertThat(Journal.read(store()).checkpoints()).containsOnlyKeys(2L, 5L, 6L);
    assertThat(dir.resolve("data/1-0-0.visited")).exists();
    assertThatThrownBy(journal("next")::open).hasMessageContainingAll("1-0-1.visited", "missing");
  }

  private static Checkpoint checkpointIn(String file) {
    var part = new SectionPart(0, 0, 1, List.of(new Extent(file, 0, 1)));
    var sections = new Sections(Map.of("visited", List.of(part)));
    return new Checkpoint(
        CHECKPOINT.counts(), List.of(), List.of(), sections, null, null, List.of());
  }

  /** Any other fault of the store is waited out. */
  @Test
  void aStoreThatCannotFenceEndsTheJob() throws IOException {
    InvocationHandler unfenced =
        (proxy, method, arguments) -> {
          if (method.getName().equals("create")) {
            throw new UnfencedStoreException("it said so");
          }
          return method.invoke(store(), arguments);
        };
    Object store =
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Store.class}, unfenced);
    var journal = new Journal((Store) store, journal("me").job(), () -> "me");
    journal.open();
    journal.nextEpoch(1);
    assertThatThrownBy(journal::claim)
        .isInstanceOf(ResumeRefusedException.class)
        .hasMessageContainingAll(dir.toString(), "If-None-Match");
  }

  private Journal claiming(String writer) throws IOException {
    Journal journal = journal(writer);
    journal.open();
    journal.nextEpoch(1);
    journal.claim();
    return journal;
  }

  private Journal journal(String writer) {
    var sources = new Sources("M", Map.of(), "", "", List.of(), List.of());
    return new Journal(store(), new Job(sources, 0, true, 4, 99, null), () -> writer);
  }

  private Store store() {
    return Stores.at(dir.toString());
  }
}
