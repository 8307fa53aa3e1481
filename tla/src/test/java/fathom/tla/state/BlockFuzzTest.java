package fathom.tla.state;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.tla.value.Samples;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever is done to a block, reading it gives states or a clear error, in little memory. */
class BlockFuzzTest {
  private static final int SLOTS = 3;
  private static final int STATES = 20;
  private static final long MOST_BYTES = 4 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @Test
  void aChangedBlockGivesStatesOrAClearError() {
    int refused = 0;
    for (int type = 0; type < 216; type++) {
      byte[] good = blockOf(type);
      read(good);
      var random = new Random(type);
      for (int round = 0; round < 100; round++) {
        byte[] block = change(good, random);
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
          read(block);
        } catch (IllegalArgumentException e) {
          assertThat(e).hasMessageStartingWith("a block of states ");
          refused++;
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
      }
    }
    assertThat(refused).isPositive();
  }

  private static byte[] blockOf(int type) {
    var table = new SlotTable();
    int[] rows = new int[SLOTS * STATES];
    Arrays.setAll(rows, i -> table.intern(i % SLOTS, Samples.of(type, i % 7, i)));
    return new BlockWriter(table, SLOTS).encode(rows, STATES);
  }

  private static void read(byte[] block) {
    var table = new SlotTable();
    var reader = new BlockReader(Samples.NAMES, table, SLOTS);
    int[] ids = new int[SLOTS];
    for (int row = reader.open(block) - 1; row >= 0; row--) {
      reader.read(row, ids);
      assertThat(Arrays.stream(ids).map(table::slot).toArray()).containsExactly(0, 1, 2);
    }
  }

  /** Cuts the block, sets a byte, or writes a large varint into it. */
  private static byte[] change(byte[] good, Random random) {
    int at = random.nextInt(good.length);
    byte[] block = Arrays.copyOf(good, random.nextInt(8) == 0 ? at + 1 : good.length);
    int end = Math.min(block.length - 1, at + random.nextInt(2) * random.nextInt(5));
    Arrays.fill(block, at, end, (byte) 0xFF);
    block[end] = (byte) random.nextInt(random.nextBoolean() ? 16 : 256);
    return block;
  }
}
