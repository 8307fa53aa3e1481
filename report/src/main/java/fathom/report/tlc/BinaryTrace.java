package fathom.report.tlc;

import fathom.model.Trace;
import fathom.tla.data.BinaryEncoding;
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
      BinaryEncoding.beginSet(members.count(), out);
    } else if (skip("[")) {
      members = members(this::field, ", ", "]");
      BinaryEncoding.beginRecord(members.count(), out);
    } else if (skip("<<")) {
      members = members(this::value, ", ", ">>");
      BinaryEncoding.beginFunction(true, members.count(), out);
    } else if (skip("(")) {
      members = members(this::pair, " @@ ", ")");
      BinaryEncoding.beginFunction(false, members.count(), out);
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
    BinaryEncoding.string(word(), out);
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
      BinaryEncoding.string(restOfString(), out);
      return;
    }
    int start = at;
    String word = word();
    if (word.equals("TRUE") || word.equals("FALSE")) {
      BinaryEncoding.truth(word.equals("TRUE"), out);
    } else if (modelValues.contains(word)) {
      BinaryEncoding.modelValue(modelValues.indexOf(word), out);
    } else if (word.matches("-?\\d+")) {
      if (skip("..")) {
        BinaryEncoding.interval(Integer.parseInt(word), Integer.parseInt(word()), out);
      } else {
        BinaryEncoding.integer(Integer.parseInt(word), out);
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
