package fathom.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs a command and measures its whole tree of processes through {@code /proc}. */
final class Meter {
  private static final long SAMPLE_MILLIS = 100;
  // Listing processes and files costs more than reading a known process's peak, and the meter
  // shares its cores with what it measures.
  private static final int SAMPLES_PER_SCAN = 5;
  private static final double TICKS_PER_SECOND = 100;
  // Fields 16 and 17 of proc_pid_stat(5), counted from field 3, the first after the name.
  private static final int CHILD_USER_TICKS = 13;
  private static final int CHILD_SYSTEM_TICKS = 14;

  private final Map<Long, Long> peakBytesByPid = new HashMap<>();
  private long peakDiskBytes;

  record Run(Measurement.Ending ending, ResourceUsage usage) {}

  private Meter() {}

  /**
   * Runs the command to its end or to {@code cap}, watching the size of the directory {@code data}.
   */
  static Run run(ProcessBuilder command, Path data, Optional<Duration> cap)
      throws IOException, InterruptedException {
    double cpuBeforeSeconds = childrenCpuSeconds();
    long startNanos = System.nanoTime();
    Process process = command.start();
    Thread reaper = new Thread(() -> kill(process));
    Runtime.getRuntime().addShutdownHook(reaper);
    Meter meter = new Meter();
    boolean ended;
    try {
      ended = meter.watch(process, data, cap.map(Duration::toNanos).orElse(Long.MAX_VALUE));
    } finally {
      kill(process);
      Runtime.getRuntime().removeShutdownHook(reaper);
    }
    double wallSeconds = (System.nanoTime() - startNanos) / 1e9;
    Measurement.Ending ending =
        process.waitFor() == 0 ? Measurement.Ending.COMPLETE : Measurement.Ending.FAILED;
    meter.sampleDisk(data);
    List<Long> peaks =
        meter.peakBytesByPid.values().stream()
            .filter(bytes -> bytes > 0)
            .sorted(Comparator.reverseOrder())
            .toList();
    double cpuSeconds = childrenCpuSeconds() - cpuBeforeSeconds;
    return new Run(
        ended ? ending : Measurement.Ending.CAPPED,
        new ResourceUsage(wallSeconds, cpuSeconds, peaks, meter.peakDiskBytes));
  }

  private boolean watch(Process process, Path data, long capNanos) throws InterruptedException {
    long startNanos = System.nanoTime();
    peakBytesByPid.put(process.pid(), 0L);
    for (long sample = 1; !process.waitFor(SAMPLE_MILLIS, TimeUnit.MILLISECONDS); sample++) {
      if (sample % SAMPLES_PER_SCAN == 0) {
        process.descendants().forEach(child -> peakBytesByPid.putIfAbsent(child.pid(), 0L));
        sampleDisk(data);
      }
      peakBytesByPid.replaceAll((pid, peak) -> Math.max(peak, peakResidentBytes(pid)));
      if (System.nanoTime() - startNanos > capNanos) {
        return false;
      }
    }
    return true;
  }

  private static void kill(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private void sampleDisk(Path data) {
    peakDiskBytes = Math.max(peakDiskBytes, sizeBytes(data.toFile()));
  }

  // java.io.File, because Files.walk throws when a file is deleted under it.
  private static long sizeBytes(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Meter::sizeBytes).sum();
  }

  /** The kernel's own high-water mark, so a peak between two samples is not missed. */
  private static long peakResidentBytes(long pid) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(pid), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
          .sum();
    } catch (IOException ended) {
      return 0;
    }
  }

  /** Covers every descendant that has ended and that its parent has waited for. */
  private static double childrenCpuSeconds() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return (Long.parseLong(fields[CHILD_USER_TICKS]) + Long.parseLong(fields[CHILD_SYSTEM_TICKS]))
        / TICKS_PER_SECOND;
  }
}
