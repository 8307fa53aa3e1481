package fathom.tla.parse.pluscal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The part of a module that the PlusCal translator writes.
 *
 * @param lines all the module's lines
 * @param begin the index of the line with {@code BEGIN TRANSLATION}, which may carry checksums
 * @param end the index of the line with {@code END TRANSLATION}
 */
record Translation(List<String> lines, int begin, int end) {
  private static final Pattern BEGIN = Pattern.compile("BEGIN +TRANSLATION");
  private static final Pattern END = Pattern.compile("END +TRANSLATION");
  private static final Pattern OF_ALGORITHM = checksum("p(?:lus)?cal");
  private static final Pattern OF_TEXT = checksum("tla\\+?");

  /** Finds the translation as the translator does, by the first pair of markers. */
  static @Nullable Translation in(String text) {
    List<String> lines = List.of(text.split("\n", -1));
    int begin = indexOf(BEGIN, lines, 0);
    int end = begin < 0 ? -1 : indexOf(END, lines, begin + 1);
    return end < 0 ? null : new Translation(lines, begin, end);
  }

  /** Translates a module's algorithm, whatever characters it uses. */
  static Translation of(PlusCalTranslator tools, String file, String text, boolean addsLabels) {
    String ascii = AsciiSpelling.of(withChecksums(text));
    Translation made = in(AsciiSpelling.restore(tools.translate(file, ascii, addsLabels)));
    if (made == null) {
      throw new IllegalStateException("The translator left no markers in " + file);
    }
    // The translator's checksum is that of the text with its escapes.
    List<String> lines = new ArrayList<>(made.lines);
    Matcher old = OF_TEXT.matcher(lines.get(made.begin));
    if (old.find()) {
      StringBuilder marker = new StringBuilder(lines.get(made.begin));
      lines.set(made.begin, marker.replace(old.start(1), old.end(1), crc(made.body())).toString());
    }
    return new Translation(lines, made.begin, made.end);
  }

  /** Returns the lines between the markers. */
  List<String> body() {
    return lines.subList(begin + 1, end);
  }

  /** Returns the checksum that the algorithm had when it was translated, if one was recorded. */
  @Nullable String algorithmChecksum() {
    return recorded(OF_ALGORITHM);
  }

  /** Returns the checksum of the body as the translator wrote it, if one was recorded. */
  @Nullable String textChecksum() {
    return recorded(OF_TEXT);
  }

  /** Computes a checksum as the translator does. */
  static String crc(List<String> lines) {
    CRC32 crc = new CRC32();
    lines.forEach(line -> crc.update(line.getBytes(StandardCharsets.UTF_8)));
    return Long.toHexString(crc.getValue());
  }

  /** The translator fills checksums in, but adds none to markers that a user wrote. */
  private static String withChecksums(String text) {
    Translation old = in(text);
    if (old == null || old.lines.get(old.begin).contains("ksum(")) {
      return text;
    }
    List<String> lines = new ArrayList<>(old.lines);
    String checksums = "$0 (chksum(pcal) = \"0\" /\\\\ chksum(tla) = \"0\")";
    lines.set(old.begin, lines.get(old.begin).replaceFirst("\\\\\\* BEGIN TRANSLATION", checksums));
    return String.join("\n", lines);
  }

  private @Nullable String recorded(Pattern checksum) {
    Matcher found = checksum.matcher(lines.get(begin));
    return found.find() ? found.group(1) : null;
  }

  private static Pattern checksum(String of) {
    return Pattern.compile("(?i)ch(?:ec)?ksum\\(" + of + "\\)\\s*=\\s*\"([0-9a-f]*)\"");
  }

  private static int indexOf(Pattern marker, List<String> lines, int from) {
    for (int i = from; i < lines.size(); i++) {
      if (marker.matcher(lines.get(i)).find()) {
        return i;
      }
    }
    return -1;
  }
}
