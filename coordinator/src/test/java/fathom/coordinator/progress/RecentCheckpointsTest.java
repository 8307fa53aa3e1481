package fathom.coordinator.progress;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.api.ProgressSnapshot.Commit;
import org.junit.jupiter.api.Test;

class RecentCheckpointsTest {
  private static final long SECOND = 1_000_000_000;

  private final RecentCheckpoints checkpoints = new RecentCheckpoints();

  @Test
  void listsEachCommitOnceEvenWithinOneLevel() {
    checkpoints.observe(0, 7, 0);
    checkpoints.observe(0, 7, SECOND);
    checkpoints.observe(1, 7, 2 * SECOND);
    checkpoints.observe(1, 7, 3 * SECOND);
    checkpoints.observe(2, 9, 5 * SECOND);
    assertThat(checkpoints.asOf(10 * SECOND))
        .containsExactly(new Commit(7, null), new Commit(7, 8L), new Commit(9, 5L));
  }

  @Test
  void keepsOnlyTheLatestAndNoneThatTheStoreHasDropped() {
    for (int depth = 1; depth <= 100; depth++) {
      checkpoints.observe(depth, depth, 0);
    }
    assertThat(checkpoints.asOf(0))
        .hasSize(RecentCheckpoints.MAX_KEPT)
        .endsWith(new Commit(100, 0L));
    checkpoints.observe(100, 0, 0);
    assertThat(checkpoints.asOf(0)).isEmpty();
  }
}
