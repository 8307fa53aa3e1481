package fathom.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures one checker on one workload, in a scratch directory, and records the result. */
record Runner(Results results) {

  Measurement measure(Checker checker, Workload workload) throws IOException, InterruptedException {
    for (Path input : List.of(workload.spec(), workload.config())) {
      if (!Files.isRegularFile(input)) {
        throw new IOException(workload.name() + " needs " + input + ", which is missing");
      }
    }
    // Not the system's temporary directory, which may be in memory and would hide the disk.
    Path scratch = Files.createTempDirectory(Files.createDirectories(results.directory()), "run-");
    try {
      Measurement measurement = measureIn(scratch, checker, workload);
      results.append(measurement);
      return measurement;
    } finally {
      delete(scratch);
    }
  }

  private Measurement measureIn(Path scratch, Checker checker, Workload workload)
      throws IOException, InterruptedException {
    Path log = results.log(workload, checker.side());
    ProcessBuilder command =
        new ProcessBuilder(checker.prepare(workload, scratch))
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Optional<Duration> cap = workload.tlcCap().filter(any -> checker instanceof TlcChecker);
    Meter.Run run = Meter.run(command, scratch.resolve(Checker.DATA), cap);
    Checker.Findings findings = checker.findings(scratch, log);
    return new Measurement(
        workload.name(),
        workload.digest(),
        checker.side(),
        Instant.now().toString(),
        Runtime.getRuntime().availableProcessors(),
        findings.setup(),
        run.ending(),
        findings.counts(),
        run.usage(),
        findings.wireBytes());
  }

  static void delete(Path directory) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
