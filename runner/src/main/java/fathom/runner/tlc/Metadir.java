package fathom.runner.tlc;

import fathom.report.text.TextFormat;
import fathom.runner.local.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its states. As with TLC, each run has a dated directory in {@code -metadir}.
 */
final class Metadir {
  private Metadir() {}

  /** Makes or finds the run's directory; null if the flags leave that open. */
  static @Nullable Path of(TlcOptions tlc) throws IOException {
    Path recover = tlc.recover();
    Path parent = tlc.metadir();
    try {
      if (recover != null) {
        return latest(recover);
      }
      var format = DateTimeFormatter.ofPattern("yy-MM-dd-HH-mm-ss.", Locale.ROOT);
      return parent == null
          ? null
          : Files.createTempDirectory(
              Files.createDirectories(parent),
              LocalDateTime.now(ZoneId.systemDefault()).format(format));
    } catch (IOException e) {
      throw new IOException(
          "cannot use " + (recover != null ? recover : parent) + ": " + TextFormat.reason(e), e);
    }
  }

  /** Takes a run's own directory, or the directory of runs. */
  private static Path latest(Path given) throws IOException {
    try (Stream<Path> runs = Files.list(given)) {
      return hasStore(given)
          ? given
          : runs.filter(Metadir::hasStore).max(Comparator.naturalOrder()).orElse(given);
    }
  }

  private static boolean hasStore(Path run) {
    return Files.isDirectory(run.resolve(ScratchDirectory.CHECKPOINTS));
  }
}
