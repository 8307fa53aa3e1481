package fathom.worker;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks at the files of a test's own directory, and damages them. */
public final class Disk {
  private Disk() {}

  public static List<Path> files(Path dir) {
    try (Stream<Path> all = Files.walk(dir)) {
      return all.filter(Files::isRegularFile).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static List<Path> files(Path dir, String extension) {
    return files(dir).stream().filter(file -> extension(file).equals(extension)).toList();
  }

  static String extension(Path file) {
    String name = file.getFileName().toString();
    return name.substring(name.lastIndexOf('.') + 1);
  }

  /** Flips a bit near the start of a file. */
  static void damage(Path file) {
    try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
      open.seek(100);
      int value = open.read();
      open.seek(100);
      open.write(value ^ 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
