package fathom.report.text;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Breaks a line to fit a width. It prefers the outermost commas of a value, and goes on under the
 * bracket that is open there.
 */
final class LineWrapper {
  private static final int NO_BREAK = Integer.MAX_VALUE;

  private final String text;
  private final int columns;
  private final int hanging;

  /** Whether brackets and quotes mean nothing, and any space is as good a break as another. */
  private final boolean isProse;

  /** The column after each open bracket, innermost first. */
  private Deque<Integer> brackets = new ArrayDeque<>();

  private boolean isInString;

  private LineWrapper(String text, int columns, int hanging, boolean isProse) {
    this.isProse = isProse;
    this.text = text;
    this.columns = columns;
    this.hanging = Math.min(hanging, columns / 2);
  }

  /**
   * Hands over the rows of a text that has no line feed.
   *
   * @param hanging the indentation of a further row outside any bracket
   */
  static void wrap(String text, int indent, int hanging, int columns, Consumer<String> rows) {
    if (indent + 2L * text.length() <= columns) {
      rows.accept(" ".repeat(indent) + text);
    } else {
      new LineWrapper(text, columns, hanging, false).write(Math.min(indent, columns / 2), rows);
    }
  }

  static void wrapProse(String text, int columns, Consumer<String> rows) {
    new LineWrapper(text, columns, 0, true).write(0, rows);
  }

  private void write(int firstIndent, Consumer<String> rows) {
    int indent = firstIndent;
    for (int start = 0; start < text.length(); ) {
      int end = endOfRow(start, indent);
      rows.accept(" ".repeat(indent) + text.substring(start, end));
      start = end;
      while (start < text.length() && text.charAt(start) == ' ') {
        start++;
      }
      indent = brackets.stream().filter(at -> at <= columns / 2).findFirst().orElse(hanging);
    }
  }

  /** Finds the best end for a row, and leaves the brackets and the string as they are there. */
  private int endOfRow(int start, int indent) {
    int best = -1;
    int leastCost = NO_BREAK;
    Deque<Integer> bracketsAtBest = brackets;
    boolean isInStringAtBest = false;
    int column = indent;
    int at = start;
    while (at < text.length()) {
      int cost = text.charAt(at) == ' ' && at > start ? cost(at, column) : NO_BREAK;
      if (cost != NO_BREAK && cost <= leastCost) {
        best = at;
        leastCost = cost;
        bracketsAtBest = new ArrayDeque<>(brackets);
        isInStringAtBest = isInString;
      }
      int length = tokenLength(at);
      column += text.substring(at, at + length).codePoints().map(LineWrapper::width).sum();
      if (column > columns && at > start) {
        if (best < 0) {
          return at;
        }
        brackets = bracketsAtBest;
        isInString = isInStringAtBest;
        return best;
      }
      if (!isProse) {
        pass(at, column);
      }
      at += length;
    }
    return at;
  }

  /** A break costs more inside a string, inside brackets, and if it leaves its row half empty. */
  private int cost(int space, int column) {
    if (text.charAt(space - 1) == ' ') {
      return NO_BREAK;
    }
    int emptiness = column < columns / 2 ? 1000 : 0;
    if (isInString) {
      return emptiness + 500;
    }
    boolean isBetweenItems = text.charAt(space - 1) == ',' || text.startsWith("@@", space - 2);
    boolean isBetweenParts = text.startsWith(" -> ", space) || text.startsWith("  at ", space);
    return emptiness
        + Math.min(400, 2 * brackets.size())
        + (isBetweenParts ? 0 : isBetweenItems || isProse ? 1 : brackets.isEmpty() ? 2 : 6);
  }

  private int tokenLength(int at) {
    boolean isPair =
        isInString
            ? text.charAt(at) == '\\' && at + 1 < text.length() && text.charAt(at + 1) < 0x80
            : text.startsWith("<<", at) || text.startsWith(">>", at);
    return isPair ? 2 : Character.charCount(text.codePointAt(at));
  }

  private void pass(int at, int columnAfter) {
    char c = text.charAt(at);
    if (c == '"') {
      isInString = !isInString;
    } else if (!isInString && ("[{(".indexOf(c) >= 0 || text.startsWith("<<", at))) {
      brackets.push(columnAfter);
    } else if (!isInString && ("]})".indexOf(c) >= 0 || text.startsWith(">>", at))) {
      brackets.poll();
    }
  }

  /** East Asian scripts and emoji take two columns. */
  private static int width(int c) {
    boolean isWide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xF900 && c <= 0xFF60) || c >= 0x1F300;
    return isWide ? 2 : 1;
  }
}
