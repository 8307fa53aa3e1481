package fathom.report.tlc;

import fathom.model.Trace;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/**
 * A trace as {@code -dumpTrace tlc} writes it, for TLC's {@code -loadTrace} and its debugger: a
 * value in the format of TLC's {@code ValueOutputStream}, under gzip. It is encoded from the text
 * of the values, since that alone tells a model value from a string.
 */
public final class BinaryTrace {
  // The kinds of value, from TLC's ValueConstants.
  private static final int BOOLEAN = 0;
  private static final int INTEGER = 1;
  private static final int STRING = 3;
  private static final int RECORD = 4;
  private static final int SET = 5;
  private static final int TUPLE = 7;
  private static final int FUNCTION = 9;
  private static final int MODEL_VALUE = 21;
  private static final int INTERVAL = 23;

  /** Says of a function that its keys are listed, and that TLC must sort them. */
  private static final int UNSORTED_KEYS = 2;

  private static final int MAX_EXCERPT_CHARS = 40;

  private final String text;
  private final List<String> modelValues;
  private final Matcher words;
  private int at;

  private BinaryTrace(String text, List<String> modelValues) {
    this.text = text;
    this.modelValues = modelValues;
    words = Pattern.compile("-?\\w+").matcher(text);
  }

  /**
   * Returns the file's content.
   *
   * @param modelValues those of the config, in its order, by which TLC numbers them
   * @throws IOException if the format has no place for one of the values
   */
  public static byte[] encode(Trace trace, List<String> modelValues) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zipped = new GZIPOutputStream(bytes)) {
      var plain = new ByteArrayOutputStream();
      new BinaryTrace(TraceModules.withVariables(trace), modelValues)
          .value(new DataOutputStream(plain));
      plain.writeTo(zipped);
    }
    return bytes.toByteArray();
  }

  /** Encodes one member of a value. */
  private interface Member {
    void encode(DataOutputStream out) throws IOException;
  }

  /** The members of a value, which are counted before they can be written. */
  private record Members(int count, ByteArrayOutputStream bytes) {}

  private void value(DataOutputStream out) throws IOException {
    Members members;
    if (skip("{")) {
      members = members(this::value, ", ", "}");
      out.writeByte(SET);
      // A negative size has TLC sort the elements, by its own order of strings.
      out.writeInt(-members.count());
    } else if (skip("[")) {
      members = members(this::field, ", ", "]");
      out.writeByte(RECORD);
      out.writeInt(-members.count());
    } else if (skip("<<")) {
      members = members(this::value, ", ", ">>");
      out.writeByte(TUPLE);
      size(members.count(), out);
    } else if (skip("(")) {
      members = members(this::pair, " @@ ", ")");
      out.writeByte(FUNCTION);
      size(members.count(), out);
      out.writeByte(UNSORTED_KEYS);
    } else {
      atom(out);
      return;
    }
    members.bytes().writeTo(out);
  }

  private Members members(Member member, String separator, String end) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var out = new DataOutputStream(bytes);
    int count = 0;
    for (; !skip(end); count++) {
      expect(count == 0 ? "" : separator);
      member.encode(out);
    }
    return new Members(count, bytes);
  }

  private void field(DataOutputStream out) throws IOException {
    string(word(), out);
    expect(" |-> ");
    value(out);
  }

  private void pair(DataOutputStream out) throws IOException {
    value(out);
    expect(" :> ");
    value(out);
  }

  private void atom(DataOutputStream out) throws IOException {
    if (skip("\"")) {
      string(restOfString(), out);
      return;
    }
    int start = at;
    String word = word();
    if (word.equals("TRUE") || word.equals("FALSE")) {
      out.writeByte(BOOLEAN);
      out.writeBoolean(word.equals("TRUE"));
    } else if (modelValues.contains(word)) {
      out.writeByte(MODEL_VALUE);
      out.writeShort(modelValues.indexOf(word));
    } else if (word.matches("-?\\d+")) {
      boolean isInterval = skip("..");
      out.writeByte(isInterval ? INTERVAL : INTEGER);
      out.writeInt(Integer.parseInt(word));
      if (isInterval) {
        out.writeInt(Integer.parseInt(word()));
      }
    } else {
      at = start;
      throw unwritable();
    }
  }

  private String restOfString() {
    var string = new StringBuilder();
    while (!skip("\"")) {
      boolean isEscaped = skip("\\");
      char next = text.charAt(at++);
      string.append(isEscaped ? "\"\\\t\n\f\r".charAt("\"\\tnfr".indexOf(next)) : next);
    }
    return string.toString();
  }

  private static void string(String string, DataOutputStream out) throws IOException {
    out.writeByte(STRING);
    // The string's place in TLC's tables, which a reader of a trace skips.
    out.writeLong(-1);
    out.writeInt(string.length());
    out.writeBytes(string);
  }

  private static void size(int size, DataOutputStream out) throws IOException {
    if (size > Short.MAX_VALUE) {
      out.writeInt(-size);
    } else {
      out.writeShort(size);
    }
  }

  private String word() throws IOException {
    if (!words.region(at, text.length()).lookingAt()) {
      throw unwritable();
    }
    at = words.end();
    return words.group();
  }

  private boolean skip(String token) {
    boolean isNext = text.startsWith(token, at);
    at += isNext ? token.length() : 0;
    return isNext;
  }

  private void expect(String token) throws IOException {
    if (!skip(token)) {
      throw unwritable();
    }
  }

  private IOException unwritable() {
    return new IOException(
        "TLC's format has only values that can be listed, and the config's model values, but the trace has "
            + text.substring(at, Math.min(text.length(), at + MAX_EXCERPT_CHARS))
            + "...");
  }
}
