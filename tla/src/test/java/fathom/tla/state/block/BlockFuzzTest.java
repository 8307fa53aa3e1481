package fathom.tla.state.block;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Samples;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Whatever is done to a block, reading it gives states or a clear error, in little memory. */
class BlockFuzzTest {
  private static final int SLOTS = 3;
  private static final int STATES = 20;
  private static final Layout LAYOUT =
      new Layout(new Value[] {BoolValue.TRUE, BoolValue.TRUE, BoolValue.TRUE}, Symmetry.NONE);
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
    Value[][] states = new Value[STATES][SLOTS];
    for (int i = 0; i < STATES * SLOTS; i++) {
      states[i / SLOTS][i % SLOTS] = Samples.of(type, i % 7, i);
    }
    return BlockTest.blockOf(states, LAYOUT, new Random(type));
  }

  private static void read(byte[] block) {
    var view = new StateView(LAYOUT, new SlotTable());
    var reader = new BlockReader(Samples.NAMES, view);
    for (int row = reader.open(block) - 1; row >= 0; row--) {
      reader.select(row);
      assertThat(IntStream.range(0, SLOTS).map(view.vectors::id)).doesNotContain(0);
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
