package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a process holds of its machine, as Linux tells it. */
record ProcessLoad(long residentMib, long threads, long openFiles) {
  static ProcessLoad of(ProcessHandle process) throws IOException {
    Path self = Path.of("/proc/" + process.pid());
    String status = Files.readString(self.resolve("status"));
    try (Stream<Path> files = Files.list(self.resolve("fd"))) {
      return new ProcessLoad(field(status, "VmRSS") >> 10, field(status, "Threads"), files.count());
    }
  }

  private static long field(String status, String name) {
    return Long.parseLong(status.replaceAll("(?s).*" + name + ":\\s+(\\d+).*", "$1"));
  }

  void assertLevelWith(ProcessLoad earlier) {
    assertThat(residentMib).isLessThan(earlier.residentMib + 48);
    assertThat(threads).isLessThan(earlier.threads + 8);
    assertThat(openFiles).isLessThan(earlier.openFiles + 8);
  }
}
