package fathom.tla.data;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.ObjIntConsumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a data file as text: UTF-8, or UTF-16 after a byte-order mark, with any line ends. */
public final class TextLines {
  private TextLines() {}

  static Reader open(byte[] content) throws IOException {
    BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(content)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    return new InputStreamReader(
        in, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8);
  }

  /** Hands over each line that is not blank, with its number in the file. */
  public static void forEach(byte[] content, ObjIntConsumer<String> action) {
    try (var in = new BufferedReader(open(content))) {
      int number = 1;
      for (String line = in.readLine(); line != null; line = in.readLine(), number++) {
        // Files that were joined have a mark at the start of each.
        String text = line.startsWith("\uFEFF") ? line.substring(1) : line;
        if (!text.isBlank()) {
          action.accept(text, number);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
