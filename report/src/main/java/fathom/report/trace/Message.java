package fathom.report.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * One message of a trace. Steps count from 0.
 *
 * @param ended the step that first reads it or that loses it; -1 if there is none
 */
public record Message(String from, String to, ValueTree value, int sent, int ended, Fate fate) {
  private static final int MAX_TYPE_CHARS = 40;

  /** What has become of a message by the end of the trace. */
  public enum Fate {
    RECEIVED,
    LOST,
    IN_FLIGHT
  }

  Message endingIn(int step, Fate how) {
    return new Message(from, to, value, sent, step, how);
  }

  /** Returns a word for its kind: its type, or else its first name that is no address. */
  public String type() {
    ValueTree type = typeValue();
    String text = ValueTree.unquoted(type.text);
    return type.isAtom() && text.length() <= MAX_TYPE_CHARS ? text : "message";
  }

  private ValueTree typeValue() {
    ValueTree named = MessageFields.TYPE.of(value);
    return named != null
        ? named
        : value.items.stream()
            .filter(it -> it.isAtom() && !it.isNumber() && !isEnd(it))
            .filter(it -> !it.text.equals("TRUE") && !it.text.equals("FALSE"))
            .findFirst()
            .orElse(value);
  }

  private boolean isEnd(ValueTree item) {
    return item.text.equals(from) || item.text.equals(to);
  }

  /** Returns what it carries beside its type and its addresses, as {@code term = 2}. */
  public List<String> contents() {
    List<String> contents = new ArrayList<>();
    boolean isRecord = value.kind == ValueTree.Kind.RECORD;
    ValueTree type = typeValue();
    for (int i = 0; i < value.items.size(); i++) {
      ValueTree item = value.items.get(i);
      String key = isRecord ? value.keys.get(i).text : "";
      boolean isAddress =
          MessageFields.SENDER.isNamedBy(key) || MessageFields.RECEIVER.isNamedBy(key);
      if (!isAddress && !(item == type && type.isAtom())) {
        contents.add((isRecord ? ValueTree.unquoted(key) + " = " : "") + item.text);
      }
    }
    return contents;
  }
}
