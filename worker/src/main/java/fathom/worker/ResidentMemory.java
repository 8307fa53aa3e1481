package fathom.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** The most memory that this process has held, as Linux reports it; 0 on other systems. */
final class ResidentMemory {
  private static final String FIELD = "VmHWM:";

  private long measuredNanos = System.nanoTime();
  private long peakBytes;

  /** A figure that may be a second old, so that a tiny level makes no system call. */
  long recentPeakBytes() {
    boolean isOld = System.nanoTime() - measuredNanos > TimeUnit.SECONDS.toNanos(1);
    if (isOld) {
      measure();
    }
    return peakBytes;
  }

  void measure() {
    measuredNanos = System.nanoTime();
    try {
      for (String line :
          Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
        if (line.startsWith(FIELD)) {
          peakBytes = Long.parseLong(line.replace(FIELD, "").replace("kB", "").strip()) * 1024;
        }
      }
    } catch (IOException e) {
      peakBytes = 0;
    }
  }
}
