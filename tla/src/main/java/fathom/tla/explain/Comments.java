package fathom.tla.explain;

import fathom.model.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Finds the comment that stands directly above a definition. */
final class Comments {
  private static final int MAX_CHARS = 600;
  private static final Pattern OPEN = Pattern.compile("\\(\\*");
  private static final Pattern CLOSE = Pattern.compile("\\*\\)");
  private static final Pattern BEFORE_NAME = Pattern.compile("\\s*(LOCAL|LET)?\\s*");

  /** Comment marks, the sides of a box, and rules. */
  private static final Pattern DECORATION =
      Pattern.compile("^\\\\\\*+|\\(\\*+|\\*+\\)|^\\*+|[-=*]{4,}");

  /** What tools write and read: PlusCal's markers and algorithm, and Apalache's types. */
  private static final Pattern NOT_PROSE =
      Pattern.compile("(BEGIN|END) TRANSLATION|--(fair )?algorithm|^@type");

  private Comments() {}

  /** Returns its words on one line, or nothing. */
  static String above(Map<String, List<String>> texts, Place definition) {
    List<String> lines = texts.getOrDefault(definition.file(), List.of());
    int end = definition.line() - 1;
    if (end < 1 || end >= lines.size() || !startsItsLine(lines.get(end), definition)) {
      return "";
    }
    List<String> words = new ArrayList<>();
    for (String line : lines.subList(start(lines, end), end)) {
      String prose = DECORATION.matcher(line.strip()).replaceAll("").strip();
      if (!NOT_PROSE.matcher(prose).find()) {
        words.add(prose);
      } else if (prose.contains("algorithm")) {
        return "";
      }
    }
    String text = String.join(" ", words).strip().replaceAll("\\s+", " ");
    return text.length() > MAX_CHARS ? text.substring(0, MAX_CHARS) + " ..." : text;
  }

  private static boolean startsItsLine(String line, Place place) {
    int before = Math.max(0, Math.min(line.length(), place.column() - 1));
    return BEFORE_NAME.matcher(line.substring(0, before)).matches();
  }

  /** Returns the first of the lines before the end that hold nothing but comments. */
  private static int start(List<String> lines, int end) {
    int start = end;
    long open = 0;
    for (int at = end - 1; at >= 0; at--) {
      String line = lines.get(at).strip();
      if (open > 0 || !line.startsWith("\\*")) {
        if (open == 0 && !line.endsWith("*)")) {
          break;
        }
        open += CLOSE.matcher(line).results().count() - OPEN.matcher(line).results().count();
        if (open <= 0 && !line.startsWith("(*")) {
          break;
        }
      }
      start = open == 0 ? at : start;
    }
    return start;
  }
}
