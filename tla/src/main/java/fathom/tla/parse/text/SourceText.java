package fathom.tla.parse.text;

import fathom.model.Outcome;
import fathom.model.SpecException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BOMInputStream;

/** Reads files within the size limit, and makes text the same however it was saved. */
public final class SourceText {
  private static final int TAB_COLUMNS = 8;

  private SourceText() {}

  public static byte[] bytes(Path file, Outcome fault) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(InputLimits.FILE_BYTES + 1);
      checkSize(file.toString(), bytes.length, fault);
      return bytes;
    } catch (IOException e) {
      throw new SpecException(fault, "Cannot read " + file + ": " + reason(e) + ".", null);
    }
  }

  public static String read(Path file, Outcome fault) {
    byte[] bytes = bytes(file, fault);
    return clean(file.toString(), new String(bytes, charset(bytes)), fault);
  }

  /** Returns the encoding that a byte-order mark names, and otherwise UTF-8. */
  public static Charset charset(byte[] bytes) {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setByteArray(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      return in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Drops a byte-order mark, and ends each line with a line feed alone. */
  public static String clean(String name, String text, Outcome fault) {
    checkSize(name, text.length(), fault);
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  /**
   * Splits text into lines with tabs expanded as SANY counts them, so that a column is an index.
   */
  public static List<String> lines(String text) {
    List<String> lines = new ArrayList<>();
    for (String line : text.split("\n", -1)) {
      lines.add(line.indexOf('\t') < 0 ? line : expandTabs(line));
    }
    return List.copyOf(lines);
  }

  /** Returns how many columns a line fills once a character is added to it. */
  public static int advance(int columns, char next) {
    return next == '\t' ? columns + TAB_COLUMNS - columns % TAB_COLUMNS : columns + 1;
  }

  /** Returns a file's name without its extension. */
  public static String stem(Path file) {
    return FilenameUtils.removeExtension(String.valueOf(file.getFileName()));
  }

  public static String reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "there is no such file";
    }
    return e instanceof AccessDeniedException
        ? "permission denied"
        : String.valueOf(e.getMessage());
  }

  private static String expandTabs(String line) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      char c = line.charAt(i);
      if (c == '\t') {
        out.append(" ".repeat(advance(out.length(), c) - out.length()));
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }

  private static void checkSize(String name, int size, Outcome fault) {
    if (size > InputLimits.FILE_BYTES) {
      String limit = (InputLimits.FILE_BYTES >> 20) + " MiB for a file.";
      throw new SpecException(fault, name + " is larger than the limit of " + limit, null);
    }
  }
}
