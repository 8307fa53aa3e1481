package fathom.tla.parse.pluscal;

import fathom.tla.parse.text.SourceText;
import fathom.tla.parse.text.Unicode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Spells a module in ASCII for the PlusCal translator, which reads nothing else. A symbol becomes
 * its ASCII spelling, and any other character an escape that is valid in a name and in a string.
 * Lines keep their numbers, and bulleted lists their alignment.
 */
final class AsciiSpelling {
  private static final Pattern ESCAPE = Pattern.compile("U_([0-9a-f]{4})_U");
  private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
  private static final String OPERATOR_CHARACTERS = "!#$%&*+-./:<=>?@^|~\\";

  /** A line in ASCII, and the new column of each old one. */
  private record Line(String text, int oldIndent, int[] columns) {
    int moved(int column) {
      int last = columns.length - 1;
      return column <= last ? columns[column] : columns[last] + column - last;
    }
  }

  private AsciiSpelling() {}

  static String of(String text) {
    if (text.chars().allMatch(c -> c < 128)) {
      return text;
    }
    List<String> spelled = new ArrayList<>();
    // A line moves with the column above it in the nearest line that is indented no further.
    List<Line> outer = new ArrayList<>();
    for (String line : SourceText.lines(text)) {
      int indent = line.length() - line.stripLeading().length();
      if (line.isBlank()) {
        spelled.add("");
        continue;
      }
      int parent = outer.size() - 1;
      while (parent >= 0 && outer.get(parent).oldIndent() > indent) {
        parent--;
      }
      Line next = spell(line, indent, parent < 0 ? indent : outer.get(parent).moved(indent));
      // A comment may stand at any column without ending a list.
      if (!isComment(line.strip())) {
        outer.subList(parent + 1, outer.size()).clear();
        outer.add(next);
      }
      spelled.add(next.text());
    }
    return String.join("\n", spelled);
  }

  /** Puts back the characters that were escaped. */
  static String restore(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape -> Matcher.quoteReplacement("" + (char) Integer.parseInt(escape.group(1), 16)));
  }

  private static boolean isComment(String line) {
    return line.startsWith("\\*") || (line.startsWith("(*") && line.endsWith("*)"));
  }

  private static Line spell(String line, int oldIndent, int newIndent) {
    StringBuilder out = new StringBuilder(" ".repeat(newIndent));
    int[] columns = new int[line.length() + 1];
    Matcher string = STRING.matcher(line);
    int endOfString = 0;
    for (int i = oldIndent; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '"' && i >= endOfString && string.region(i, line.length()).lookingAt()) {
        endOfString = string.end();
      }
      String symbol = c < 128 || i < endOfString ? null : Unicode.spelling(c);
      if (symbol != null && i > oldIndent && isOperator(out.charAt(out.length() - 1))) {
        out.append(' ');
      }
      columns[i] = out.length();
      if (symbol == null) {
        out.append(c < 128 ? String.valueOf(c) : "U_%04x_U".formatted((int) c));
      } else {
        out.append(symbol).append(wouldJoin(symbol, line, i + 1) ? " " : "");
      }
    }
    columns[line.length()] = out.length();
    return new Line(out.toString(), oldIndent, columns);
  }

  private static boolean wouldJoin(String symbol, String line, int next) {
    char c = next < line.length() ? line.charAt(next) : ' ';
    return c != ' ' && !(symbol.equals(">>") && c == '_') && ")]},;".indexOf(c) < 0;
  }

  private static boolean isOperator(char c) {
    return OPERATOR_CHARACTERS.indexOf(c) >= 0;
  }
}
