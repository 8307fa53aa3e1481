package fathom.report.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value as Fathom prints it, taken apart again. Two are equal if their texts are. */
public final class ValueTree {
  private static final int MAX_DEPTH = 100;
  private static final Pattern WORD = Pattern.compile("[-\\w.]++");

  public final Kind kind;
  public final String text;

  /** Empty for a set. The keys of a record are strings, and those of a sequence numbers. */
  public final List<ValueTree> keys;

  public final List<ValueTree> items;

  /** The form of a value. Whatever is not understood, such as a text that was cut, is an atom. */
  public enum Kind {
    ATOM,
    SET,
    SEQUENCE,
    RECORD,
    FUNCTION
  }

  private ValueTree(Kind kind, String text, List<ValueTree> keys, List<ValueTree> items) {
    this.kind = kind;
    this.text = text;
    this.keys = keys;
    this.items = items;
  }

  public static ValueTree of(String text) {
    var parser = new Parser(text);
    ValueTree value = parser.value(0);
    return value != null && parser.at == text.length() ? value : atom(text);
  }

  private static ValueTree atom(String text) {
    return new ValueTree(Kind.ATOM, text, List.of(), List.of());
  }

  boolean isAtom() {
    return kind == Kind.ATOM;
  }

  boolean isNumber() {
    return isAtom()
        && !text.isEmpty()
        && Character.isDigit(text.charAt(text.startsWith("-") ? text.length() - 1 : 0));
  }

  List<String> keyTexts() {
    return keys.stream().map(key -> key.text).toList();
  }

  /** Returns a text without the quotes of a string. */
  public static String unquoted(String text) {
    return text.length() > 2 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1)
        : text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ValueTree tree && tree.text.equals(text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** Reads by recursive descent. Each method gives null where the text is not a value. */
  private static final class Parser {
    private final String text;
    private final Matcher word;
    int at;

    Parser(String text) {
      this.text = text;
      word = WORD.matcher(text);
    }

    @Nullable ValueTree value(int depth) {
      int start = at;
      if (depth > MAX_DEPTH) {
        return null;
      } else if (take("{")) {
        return collection(Kind.SET, start, ", ", "}", depth);
      } else if (take("<<")) {
        return collection(Kind.SEQUENCE, start, ", ", ">>", depth);
      } else if (take("[")) {
        return collection(Kind.RECORD, start, ", ", "]", depth);
      } else if (take("(")) {
        return collection(Kind.FUNCTION, start, " @@ ", ")", depth);
      } else if (take("\"")) {
        while (at < text.length() && text.charAt(at) != '"') {
          at += text.charAt(at) == '\\' ? 2 : 1;
        }
        return take("\"") ? atom(text.substring(start, at)) : null;
      } else if (at <= text.length() && word.region(at, text.length()).lookingAt()) {
        at = word.end();
        return atom(word.group());
      }
      return null;
    }

    private @Nullable ValueTree collection(
        Kind kind, int start, String separator, String end, int depth) {
      List<ValueTree> keys = new ArrayList<>();
      List<ValueTree> items = new ArrayList<>();
      while (!take(end)) {
        if (!items.isEmpty() && !take(separator)) {
          return null;
        }
        if (kind == Kind.SEQUENCE) {
          keys.add(atom(Integer.toString(items.size() + 1)));
        } else if (kind != Kind.SET) {
          ValueTree key = value(depth + 1);
          if (key == null || !take(kind == Kind.RECORD ? " |-> " : " :> ")) {
            return null;
          }
          keys.add(kind == Kind.RECORD ? atom('"' + key.text + '"') : key);
        }
        ValueTree item = value(depth + 1);
        if (item == null) {
          return null;
        }
        items.add(item);
      }
      return new ValueTree(kind, text.substring(start, at), keys, items);
    }

    private boolean take(String token) {
      boolean isThere = text.startsWith(token, at);
      at += isThere ? token.length() : 0;
      return isThere;
    }
  }
}
