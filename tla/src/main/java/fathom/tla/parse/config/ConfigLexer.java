package fathom.tla.parse.config;

import fathom.model.Place;
import fathom.tla.parse.text.SourceText;
import fathom.tla.parse.text.Unicode;

/** Splits a config into words. Its comments, strings and names are those of TLA+. */
final class ConfigLexer {
  private static final String PUNCTUATION = "{}()[],";
  private static final String OPERATOR_CHARACTERS = "!#$%&*+-./:<=>?@^|~\\'";

  private final String file;
  private final String text;
  private int at;
  private int line = 1;
  private int columnsPassed;

  ConfigLexer(String file, String text) {
    this.file = file;
    this.text = text;
  }

  static boolean isNameCharacter(char c) {
    return c < 128 ? Character.isLetterOrDigit(c) || c == '_' : Unicode.isName(c);
  }

  ConfigToken next() {
    skipBlanks();
    int start = at;
    int column = columnsPassed + 1;
    if (at < text.length()) {
      advanceTo(endOfWord());
    }
    return new ConfigToken(
        text.substring(start, at),
        new Place(file, line, column, line, Math.max(column, columnsPassed)));
  }

  private int endOfWord() {
    char first = text.charAt(at);
    int end = at + 1;
    if (first == '"') {
      return endOfString();
    }
    boolean isSigned = first == '-' && Character.isDigit(charAt(end));
    if (isNameCharacter(first) || isSigned || (first == '\\' && isNameCharacter(charAt(end)))) {
      while (isNameCharacter(charAt(end))) {
        end++;
      }
      return end;
    }
    if (text.startsWith("<-", at)) {
      return at + 2;
    }
    if (PUNCTUATION.indexOf(first) >= 0 || (first == '=' && "=|<>".indexOf(charAt(end)) < 0)) {
      return end;
    }
    if (OPERATOR_CHARACTERS.indexOf(first) < 0) {
      throw here().fault(Unicode.unexpected(first));
    }
    while (OPERATOR_CHARACTERS.indexOf(charAt(end)) >= 0 && !text.startsWith("<-", end)) {
      end++;
    }
    return end;
  }

  private int endOfString() {
    for (int end = at + 1; end < text.length() && charAt(end) != '\n'; end++) {
      if (charAt(end) == '"') {
        return end + 1;
      }
      if (charAt(end) == '\\' && charAt(end + 1) != '\n') {
        end++;
      }
    }
    throw here().fault("This string is not closed on its line.");
  }

  private void skipBlanks() {
    while (at < text.length()) {
      if (Character.isWhitespace(charAt(at))) {
        advanceTo(at + 1);
      } else if (text.startsWith("\\*", at)) {
        int end = text.indexOf('\n', at);
        advanceTo(end < 0 ? text.length() : end);
      } else if (text.startsWith("(*", at)) {
        advanceTo(endOfComment());
      } else {
        return;
      }
    }
  }

  private int endOfComment() {
    int depth = 0;
    int end = at;
    while (end < text.length()) {
      int change = text.startsWith("(*", end) ? 1 : text.startsWith("*)", end) ? -1 : 0;
      end += change == 0 ? 1 : 2;
      depth += change;
      if (depth == 0) {
        return end;
      }
    }
    throw here().fault("This comment is never closed.");
  }

  private void advanceTo(int end) {
    for (; at < end; at++) {
      if (text.charAt(at) == '\n') {
        line++;
        columnsPassed = 0;
      } else {
        columnsPassed = SourceText.advance(columnsPassed, text.charAt(at));
      }
    }
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : '\n';
  }

  private ConfigToken here() {
    return new ConfigToken("", new Place(file, line, columnsPassed + 1, line, columnsPassed + 1));
  }
}
