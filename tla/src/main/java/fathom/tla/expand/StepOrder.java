package fathom.tla.expand;

import fathom.tla.compile.part.Part;
import fathom.tla.memo.Memo;
import fathom.tla.state.IntList;
import fathom.tla.step.StateCursor;
import fathom.tla.step.StepSource;
import java.util.Arrays;

/**
 * Puts a state's steps back into TLC's order, which the {@link Memo} does not keep. To that end a
 * step carries the index of its part in place of the number of its action.
 */
final class StepOrder {
  private final IntList copy = new IntList();
  private long[] keys = new long[64];

  static Memo.Runner runner(StepSource source, Part[] parts) {
    return (index, output) -> {
      int start = output.size;
      source.list(parts[index], output);
      for (int at = start; at < output.size; at = StateCursor.end(output.items, at)) {
        output.items[at + StateCursor.ACTION] = index;
      }
    };
  }

  void sort(IntList steps) {
    if (keys.length < steps.size) {
      keys = new long[2 * steps.size];
    }
    copy.size = 0;
    copy.addAll(steps.items, 0, steps.size);
    int count = 0;
    for (int at = 0; at < copy.size; at = StateCursor.end(copy.items, at)) {
      keys[count++] = (long) copy.items[at + StateCursor.ACTION] << 32 | at;
      copy.items[at + StateCursor.ACTION] = 0;
    }
    Arrays.sort(keys, 0, count);
    steps.size = 0;
    for (int i = 0; i < count; i++) {
      int at = (int) keys[i];
      steps.addAll(copy.items, at, StateCursor.end(copy.items, at) - at);
    }
  }
}
