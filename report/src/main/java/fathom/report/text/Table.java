package fathom.report.text;

import java.util.List;

/** Lines up columns for a terminal. */
public final class Table {
  private Table() {}

  /**
   * Lays out rows of equal length.
   *
   * @param alignment for each column, {@code l} or {@code r}
   */
  public static String render(List<List<String>> rows, String alignment) {
    List<List<String>> texts =
        rows.stream().map(row -> row.stream().map(TextFormat::line).toList()).toList();
    int[] widths = new int[alignment.length()];
    for (List<String> row : texts) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    var out = new StringBuilder();
    for (List<String> row : texts) {
      var line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String gap = " ".repeat(widths[i] - row.get(i).length());
        line.append(alignment.charAt(i) == 'r' ? gap + row.get(i) : row.get(i) + gap).append("  ");
      }
      out.append(line.toString().stripTrailing()).append('\n');
    }
    return out.toString();
  }
}
