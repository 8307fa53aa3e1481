package fathom.tla.state;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.value.IntValue;
import fathom.tla.value.JsonText;
import fathom.tla.value.Samples;
import fathom.tla.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BlockTest {
  private static final int VARIABLES = 3;

  /** Variables that start as functions get a slot for each key, and then often leave that shape. */
  @Property(seed = "1", tries = 200)
  void statesMeanTheSameToAnotherTable(
      @ForAll @IntRange(max = 215) int type,
      @ForAll @IntRange(min = 1, max = 700) int count,
      @ForAll long seed) {
    Random random = new Random(seed);
    Value[][] states = new Value[count][VARIABLES];
    for (int row = 0; row < count; row++) {
      states[row][0] = Samples.of(type, random.nextLong(), row);
      states[row][1] = Samples.of(type, seed, row);
      states[row][2] = IntValue.of(row);
    }
    Layout layout = new Layout(states[0], List.of());
    int slots = layout.slots();
    SlotTable sender = new SlotTable();
    int[] rows = new int[count * slots];
    for (int row = 0; row < count; row++) {
      IntList ids = new IntList();
      for (int variable = 0; variable < VARIABLES; variable++) {
        new StateView(layout, sender).write(variable, states[row][variable], ids);
      }
      System.arraycopy(ids.items, 0, rows, row * slots, slots);
    }

    SlotTable receiver = new SlotTable();
    receiver.intern(0, IntValue.of(-1));
    BlockReader reader = new BlockReader(Samples.NAMES, receiver, slots);
    StateView view = new StateView(layout, receiver);
    assertThat(reader.open(new BlockWriter(sender, slots).encode(rows, count))).isEqualTo(count);
    for (int row = 0; row < count; row++) {
      reader.read(row, view.ids);
      for (int variable = 0; variable < VARIABLES; variable++) {
        assertThat(JsonText.itf(view.variable(variable, false)))
            .isEqualTo(JsonText.itf(states[row][variable]));
      }
      assertThat(reader.high)
          .isEqualTo(
              Arrays.stream(rows, row * slots, (row + 1) * slots).mapToLong(sender::high).sum());
    }
  }
}
