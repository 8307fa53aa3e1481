package fathom.report.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An output file that is whole or absent, however the process ends: its text goes to a temporary
 * file, which is then renamed. What cannot be replaced is written in place: a pipe, a device, a
 * link such as {@code /dev/stdout}, a file that is mounted by itself or whose directory is
 * read-only.
 */
public final class WholeFile {
  private final Path path;
  private final boolean isReplaceable;

  /** Text that is written piece by piece. */
  public interface Content {
    void writeTo(Writer out) throws IOException;
  }

  private WholeFile(Path path, boolean isReplaceable) {
    this.path = path;
    this.isReplaceable = isReplaceable;
  }

  /** Removes what the file holds, and finds out whether it can be written. */
  public static WholeFile clear(Path name) throws IOException {
    if (Files.exists(name) && !Files.isRegularFile(name) && !Files.isDirectory(name)) {
      return new WholeFile(name, false);
    }
    Files.newOutputStream(name).close();
    Path directory = name.toAbsolutePath().resolveSibling("").toRealPath();
    boolean isDescriptor = directory.equals(Path.of("/dev")) || directory.endsWith("fd");
    if (isDescriptor && Files.isSymbolicLink(name)) {
      return new WholeFile(name, false);
    }
    Path target = name.toRealPath();
    return new WholeFile(target, target.toFile().delete());
  }

  /** Whether a later {@link #write} takes the place of an earlier one. */
  public boolean isReplaceable() {
    return isReplaceable;
  }

  public void write(Content content) throws IOException {
    if (!isReplaceable) {
      try (OutputStream out = Files.newOutputStream(path)) {
        write(content, out);
      }
      return;
    }
    Path partial =
        path.resolveSibling(
            ".fathom-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".partial");
    try {
      try (var out =
          FileChannel.open(partial, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        write(content, Channels.newOutputStream(out));
        out.force(false);
      }
      Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  public static void write(Content content, OutputStream out) throws IOException {
    var text = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
    content.writeTo(text);
    text.flush();
  }
}
