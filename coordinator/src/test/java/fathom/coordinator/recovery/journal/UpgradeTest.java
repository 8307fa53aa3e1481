package fathom.coordinator.recovery.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Coverage;
import fathom.model.input.Sources;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.CheckpointCounts;
import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import fathom.storage.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one engine makes of a store that another has written. */
class UpgradeTest {
  private static final Engine OLD = new Engine("1", "aa");
  private static final Engine NEW = new Engine("1", "bb");
  private static final String PLAIN = "Spec == Init /\\ [][Next]_x /\\ WF_x(Next)\n";

  @TempDir Path dir;

  @Test
  void anotherEnginesCheckpointIsUnusedAndStaysUntilItIsPassed() throws IOException {
    String oldFile = commit(open(OLD), 3);

    Journal upgraded = open(NEW);
    assertThat(upgraded.latest()).isNull();
    assertThat(upgraded.resumption()).contains("depth 3", "engine aa", "found again");
    for (int depth = 1; depth <= 3; depth++) {
      commit(upgraded, depth);
    }
    assertThat(dir.resolve(oldFile)).exists();

    Journal resumed = open(NEW);
    assertThat(resumed.latest().sections().files()).doesNotContain(oldFile);
    assertThat(resumed.resumption()).isEqualTo("the run was resumed");
    assertThat(open(OLD).latest().sections().files()).containsExactly(oldFile);
    commit(resumed, 4);
    assertThat(dir.resolve(oldFile)).doesNotExist();
  }

  @Test
  void levelsThatAreFoundAgainAreComparedWithTheCheckpoints() throws IOException {
    commit(open(OLD), 3);
    Journal upgraded = open(NEW);
    upgraded.recovers(new Recovery(0, upgraded.resumption()));

    upgraded.compareLevels(List.of(1L, 5L));
    assertThat(upgraded.recoveries().get(0).cause()).contains("are found again");
    upgraded.compareLevels(List.of(1L, 5L, 1L));
    assertThat(upgraded.recoveries().get(0).cause()).endsWith("depth 2 has 5 where it had 1");
  }

  @Test
  void anotherEnginesResultOutlivesANewCheck() throws IOException {
    Journal old = open(OLD);
    commit(old, 1);
    old.record(Result.unsearched(Verdict.OK, null));

    Journal upgraded = open(NEW);
    assertThat(upgraded.hasOutdatedResult()).isTrue();
    commit(upgraded, 1);
    upgraded.erase();

    assertThat(open(NEW).recordedJob().engine()).isEqualTo(OLD);
    assertThat(open(OLD).hasOutdatedResult()).isFalse();
  }

  @Test
  void aModelMustBeThatOfTheOtherWorkersAndOfTheCheckpoint() throws IOException {
    Journal first = open(NEW);
    first.requireModel("w1", "12");
    first.requireModel("w2", "12");
    assertThatThrownBy(() -> first.requireModel("w3", "34")).hasMessageStartingWith("w3 has");
    commit(first, 1);

    assertThatThrownBy(() -> open(NEW).requireModel("w1", "34"))
        .isInstanceOf(ResumeRefusedException.class)
        .hasMessageContaining("another model");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "Live == []<>(x = 1) /\\ <>[](x > 0)", "THEOREM Spec => []Inv"})
  void theFirstReleaseIsTrustedWithAPlainSpec(String more) {
    assertThat(Compatibility.allows(job(Engine.FIRST_RELEASE, "M", more), job(NEW, "M", more)))
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "I == INSTANCE Inner WITH y <- x",
        "T == ToString(x)",
        "R == RandomElement(1..3)",
        "E == ENABLED Next",
        "More == \\A t \\in T : [][A(t)]_x",
        "More == \\A t \\in T : []P(t)",
        "Never == ~(<>P)",
        "Never == \\lnot <>P"
      })
  void theFirstReleaseIsNotTrustedWhereAMeaningHasChanged(String more) {
    assertThat(Compatibility.allows(job(Engine.FIRST_RELEASE, "M", more), job(NEW, "M", more)))
        .isFalse();
  }

  @Test
  void theFirstReleaseIsNotTrustedWithAModuleOfALibrarysName() {
    assertThat(Compatibility.allows(job(Engine.FIRST_RELEASE, "Folds", ""), job(NEW, "Folds", "")))
        .isFalse();
  }

  private static Job job(Engine engine, String module, String more) {
    var sources =
        new Sources(module, Map.of(module, PLAIN + more), "M.cfg", "", List.of(), List.of());
    return new Job(sources, 0, true, 4, 99, null).withEngine(engine);
  }

  private Journal open(Engine engine) throws IOException {
    var journal = new Journal(Stores.at(dir.toString()), job(engine, "M", ""), engine::digest);
    journal.open();
    return journal;
  }

  /** Commits a checkpoint in a new epoch, and returns the name of its one file. */
  private String commit(Journal journal, int depth) throws IOException {
    String file = "data/" + journal.nextEpoch(1) + "-0-0.visited";
    journal.claim();
    Stores.at(dir.toString()).create(file, new byte[1]);
    var counts =
        new CheckpointCounts(
            Collections.nCopies(depth, 1L), 1, 0, 1, 0, Coverage.NONE, Coverage.NONE, null);
    var part = new SectionPart(0, 0, depth, List.of(new Extent(file, 0, 1)));
    var sections = new Sections(Map.of("visited", List.of(part)));
    journal.commit(new Checkpoint(counts, List.of(), List.of(), sections, null, null, List.of()));
    journal.finishSweep();
    return file;
  }
}
