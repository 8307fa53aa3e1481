package fathom.tla.state.block;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateView;
import fathom.tla.value.IntValue;
import fathom.tla.value.JsonText;
import fathom.tla.value.Samples;
import fathom.tla.value.Value;
import fathom.tla.value.symmetry.Symmetry;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class BlockTest {
  private static final int VARIABLES = 3;

  /**
   * Variables that start as functions get a slot for each key, and then often leave that shape. The
   * writer makes its slots flat half-way, and the reader has some flat of its own.
   */
  @Property(seed = "1", tries = 200)
  void statesMeanTheSameToAnotherTable(
      @ForAll @IntRange(max = 215) int type,
      @ForAll @IntRange(min = 1, max = 300) int count,
      @ForAll long seed) {
    Random random = new Random(seed);
    Value[][] states = new Value[count][VARIABLES];
    for (int row = 0; row < count; row++) {
      states[row][0] = Samples.of(type, random.nextLong(), row);
      states[row][1] = Samples.of(type, seed, row);
      states[row][2] = IntValue.of(row);
    }
    Layout layout = new Layout(states[0], Symmetry.NONE);
    byte[] block = blockOf(states, layout, random);

    StateView view = new StateView(layout, new SlotTable());
    view.flatSlots().flatten(0, random.nextBoolean());
    BlockReader reader = new BlockReader(Samples.NAMES, view);
    assertThat(reader.open(block)).isEqualTo(count);
    for (int i = 0, row = 0; i < count; i++, row = (row + 1 + random.nextInt(3)) % count) {
      reader.select(row);
      for (int variable = 0; variable < VARIABLES; variable++) {
        assertThat(JsonText.itf(view.variable(variable, false)))
            .isEqualTo(JsonText.itf(states[row][variable]));
      }
      StateView plain = new StateView(layout, new SlotTable());
      load(plain, states[row]);
      assertThat(List.of(view.vectors.high, view.vectors.low))
          .isEqualTo(List.of(plain.vectors.high, plain.vectors.low));
    }
  }

  /** Writes each state as a step from an earlier one. */
  static byte[] blockOf(Value[][] states, Layout layout, Random random) {
    StateView view = new StateView(layout, new SlotTable());
    BlockRows rows = new BlockRows(view.vectors);
    load(view, states[0]);
    for (int row = 0; row < states.length; row++) {
      for (int slot = 0; row == states.length / 2 && slot < layout.slots(); slot++) {
        view.flatSlots().flatten(slot, random.nextBoolean());
      }
      if (random.nextBoolean()) {
        load(view, states[random.nextInt(row + 1)]);
      }
      IntList step = stepTo(view, states[row]);
      rows.add(step.items, 0, step.size);
    }
    return new BlockWriter(view).encode(rows);
  }

  private static IntList stepTo(StateView view, Value[] state) {
    IntList ids = new IntList();
    for (int variable = 0; variable < state.length; variable++) {
      view.write(variable, state[variable], ids);
    }
    return ids;
  }

  private static void load(StateView view, Value[] state) {
    view.vectors.setAll(stepTo(view, state));
  }
}
