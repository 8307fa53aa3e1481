package fathom.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Times the two simulators, on all cores, in behaviours of at most 100 steps. */
record Simulations(TlcChecker tlc, FathomChecker fathom, Results results) {
  static final String HEADING =
      """
      | Workload | Checker | Behaviours | Steps | States checked | Wall s | Steps/s | Checked/s \
      | Times TLC's steps/s | Times TLC's checked/s |
      |---|---|--:|--:|--:|--:|--:|--:|--:|--:|
      """;

  private static final int STEPS = 100;
  private static final String FATHOM_TIME = "25s";

  /** TLC's untimed run has this share of the behaviours of its timed one. */
  private static final int UNTIMED_DIVISOR = 4;

  private static final Pattern CHECKED = Pattern.compile("Progress: (\\d+) states checked");

  /** What a simulator did in its whole wall time. */
  record Pace(long behaviours, long steps, long checked, double seconds) {
    String row(String workload, String checker, Pace peer) {
      return String.format(
          Locale.ROOT,
          "| %s | %s | %,d | %,d | %,d | %.1f | %,.0f | %,.0f | %.1f | %.1f |\n",
          workload,
          checker,
          behaviours,
          steps,
          checked,
          seconds,
          steps / seconds,
          checked / seconds,
          steps / seconds / (peer.steps / peer.seconds),
          checked / seconds / (peer.checked / peer.seconds));
    }
  }

  /** Reads how many behaviours keep TLC busy for about as long as Fathom runs, by workload. */
  static Map<String, Long> readTable(Path table) throws IOException {
    Map<String, Long> behaviours = new LinkedHashMap<>();
    for (String line : Files.readAllLines(table).stream().skip(1).toList()) {
      if (!line.matches("[^\t]+\t\\d{1,15}")) {
        throw new IOException(table + " needs a workload, a tab and a number, not: " + line);
      }
      String[] cells = line.split("\t", -1);
      behaviours.put(cells[0], Long.parseLong(cells[1]));
    }
    return behaviours;
  }

  /** Returns a row for each checker. */
  String compare(Workload workload, long tlcBehaviours) throws IOException, InterruptedException {
    Path scratch = Files.createTempDirectory(Files.createDirectories(results.directory()), "run-");
    try {
      Pace theirs = paceOfTlc(workload, tlcBehaviours, scratch);
      Pace ours = paceOfFathom(workload, scratch);
      return theirs.row(workload.name(), "TLC", theirs)
          + ours.row(workload.name(), ("Fathom " + fathom.setup()).strip(), theirs);
    } finally {
      Runner.delete(scratch);
    }
  }

  /** TLC prints no count of steps, so an untimed run writes behaviours out for their length. */
  private Pace paceOfTlc(Workload workload, long behaviours, Path scratch)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(tlc.prepare(workload, scratch));
    // The 1.7 releases take the last word for a spec, even after -simulate.
    int settings = command.size() + 1;
    command.addAll(List.of("-simulate", "", "-nowarning", "-seed", "1", "-depth", "" + STEPS));
    // Each of TLC's workers runs as many as it is told.
    int workers = Runtime.getRuntime().availableProcessors();
    long each = Math.max(UNTIMED_DIVISOR, behaviours / workers);
    Path log = log(workload, Measurement.Side.TLC);

    command.set(settings, "file=behaviour,num=" + each / UNTIMED_DIVISOR);
    run(command, scratch, log);
    double meanSteps = meanSteps(scratch);

    command.set(settings, "num=" + each);
    double seconds = run(command, scratch, log);
    long checked =
        CHECKED
            .matcher(Files.readString(log))
            .results()
            .mapToLong(match -> Long.parseLong(match.group(1)))
            .max()
            .orElseThrow(() -> new IOException(log + " has no count of states"));
    return new Pace(each * workers, Math.round(meanSteps * each * workers), checked, seconds);
  }

  private static double meanSteps(Path directory) throws IOException {
    List<Long> steps = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, "behaviour_*")) {
      for (Path file : files) {
        long states = Files.readAllLines(file).stream().filter(l -> l.startsWith("STATE_")).count();
        // The 1.7 releases leave out the state after the last step that the depth allows.
        steps.add(states == STEPS ? states : states - 1);
      }
    }
    return steps.stream()
        .mapToLong(count -> count)
        .average()
        .orElseThrow(() -> new IOException("TLC wrote no behaviour"));
  }

  private Pace paceOfFathom(Workload workload, Path scratch)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(fathom.prepare("simulate", workload, scratch));
    command.addAll(List.of("--seed=1", "--max-depth=" + (STEPS + 1), "--max-time=" + FATHOM_TIME));
    double seconds = run(command, scratch, log(workload, Measurement.Side.FATHOM));
    JsonNode result = new ObjectMapper().readTree(scratch.resolve(FathomChecker.RESULT).toFile());
    return new Pace(
        result.path("behaviours").asLong(),
        result.path("steps").asLong(),
        result.path("generated").asLong(),
        seconds);
  }

  private Path log(Workload workload, Measurement.Side side) {
    return results.directory().resolve(workload.name() + ".simulation." + side + ".log");
  }

  private static double run(List<String> command, Path scratch, Path log)
      throws IOException, InterruptedException {
    ProcessBuilder process =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Meter.Run run = Meter.run(process, scratch.resolve(Checker.DATA), Optional.empty());
    if (run.ending() != Measurement.Ending.COMPLETE) {
      throw new IOException("a simulation failed: see " + log);
    }
    return run.usage().wallSeconds();
  }
}
