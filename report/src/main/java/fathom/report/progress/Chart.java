package fathom.report.progress;

import fathom.protocol.api.ProgressSnapshot;
import fathom.report.text.TextFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Draws the new states of each level as bars. */
final class Chart {
  private static final String BARS = " ▁▂▃▄▅▆▇█";
  private static final int STEPS = BARS.length() - 1;
  private static final int AXIS_COLUMNS = 8;
  private static final int MAX_BAR_COLUMNS = 3;

  private Chart() {}

  /** Returns that many rows of bars, and one more for the axis. */
  static List<String> draw(List<Long> levels, int depth, int rows, int columns) {
    int room = Math.max(1, columns - AXIS_COLUMNS);
    List<Long> bars = ProgressSnapshot.condense(levels, (levels.size() + room - 1) / room);
    int barColumns = Math.min(MAX_BAR_COLUMNS, room / bars.size());
    long tallest = Collections.max(bars);
    List<String> lines = new ArrayList<>();
    for (int row = rows - 1; row >= 0; row--) {
      String label = row == rows - 1 ? TextFormat.brief((double) tallest) : "";
      var line = new StringBuilder("%6s │".formatted(label));
      for (long bar : bars) {
        // Rounded up, so that no level is invisible.
        int height = (int) Math.ceil((double) bar / (double) tallest * rows * STEPS) - row * STEPS;
        char block = BARS.charAt(Math.max(0, Math.min(STEPS, height)));
        line.append(String.valueOf(block).repeat(barColumns));
      }
      lines.add(line.toString().stripTrailing());
    }
    String last = TextFormat.count(depth);
    int gap = bars.size() * barColumns - 1 - last.length();
    lines.add(" depth  1" + (depth == 1 ? "" : " ".repeat(Math.max(1, gap)) + last));
    return lines;
  }
}
