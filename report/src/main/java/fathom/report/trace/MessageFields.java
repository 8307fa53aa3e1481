package fathom.report.trace;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words by which specs commonly name a message's sender, receiver and type. */
enum MessageFields {
  SENDER("from|src|source|sender|snd|origin"),
  RECEIVER("to|dst|dests?|destination|receivers?|recipients?|rcv|rcvr|recv|target"),
  TYPE("type|kind|tag");

  private final Pattern names;

  MessageFields(String words) {
    names = Pattern.compile("(m|msg|message)?(" + words + ")(id|node|server|proc|process|addr)?");
  }

  boolean isNamedBy(String key) {
    String plain = ValueTree.unquoted(key).replace("_", "").toLowerCase(Locale.ROOT);
    return names.matcher(plain).matches();
  }

  /** Returns this field of a value, if it is a record that has one. */
  @Nullable ValueTree of(ValueTree value) {
    for (int i = 0; value.kind == ValueTree.Kind.RECORD && i < value.keys.size(); i++) {
      if (isNamedBy(value.keys.get(i).text)) {
        return value.items.get(i);
      }
    }
    return null;
  }

  /** Returns the atom in this field, or the atoms of a set there. */
  List<ValueTree> atomsOf(ValueTree value) {
    ValueTree field = of(value);
    List<ValueTree> all = new ArrayList<>();
    if (field != null) {
      all.addAll(field.kind == ValueTree.Kind.SET ? field.items : List.of(field));
    }
    return all.stream().allMatch(ValueTree::isAtom) ? all : List.of();
  }
}
