package fathom.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run}. */
@Command(
    name = "bench/run",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Runs TLC and Fathom one after the other, and reports the latest measurement of each.",
      "Exits with 1 if a run failed or the counts differ, and with 2 on bad input."
    })
public final class BenchCommand implements Callable<Integer> {
  @Parameters(paramLabel = "WORKLOAD", description = "Rows to run. Without any: all but the huge.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--only", paramLabel = "tlc|fathom", description = "Run one side.")
  private Measurement.@Nullable Side only;

  @Option(names = "--report", description = "Run nothing, and report what was measured before.")
  private boolean reportOnly;

  @Option(
      names = "--simulation",
      description = "Compare the two simulators instead, on the rows of simulations.tsv.")
  private boolean simulates;

  @Option(
      names = "--options",
      paramLabel = "TEXT",
      description = "More options for Fathom, such as --options='--nodes 2'.")
  private String fathomOptions = "";

  @Option(
      names = "--tlc-classpath",
      paramLabel = "PATH",
      description = "The TLC to run, such as a tla2tools.jar and the community modules.")
  private String tlcClasspath = System.getProperty("fathom.tlc", "");

  @Option(
      names = "--reuse-tlc",
      paramLabel = "FILE",
      description = "An earlier measurements-v1.jsonl. TLC runs only the workloads that it lacks.")
  private @Nullable Path earlierFile;

  @Option(names = "--launcher", paramLabel = "FILE", description = "The Fathom to run.")
  private Path launcher = WorkloadOptions.ROOT.resolve("fathom");

  @Mixin private WorkloadOptions table = new WorkloadOptions();

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  private boolean help;

  private BenchCommand() {}

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new BenchCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      List<Workload> workloads = select();
      Results results = new Results(table.results());
      if (simulates) {
        simulate(workloads, results);
        return 0;
      }
      if (!reportOnly) {
        measure(workloads, results);
      }
      List<Measurement> measurements = results.all();
      List<Comparison> comparisons = new ArrayList<>();
      for (Workload workload : workloads) {
        comparisons.add(Comparison.latest(workload, measurements));
      }
      System.out.print(ResultTable.markdown(comparisons));
      return comparisons.stream().anyMatch(row -> row.agreement().isFault()) ? 1 : 0;
    } catch (IOException e) {
      // The file system's exceptions give only the path in their message, and the cause by type.
      System.err.println("error: " + (e.getClass() == IOException.class ? e.getMessage() : e));
      return CommandLine.ExitCode.USAGE;
    }
  }

  private List<Workload> select() throws IOException {
    return table.named(names).stream()
        .filter(row -> !names.isEmpty() || reportOnly || row.size() != Workload.Size.HUGE)
        .toList();
  }

  private void measure(List<Workload> workloads, Results results)
      throws IOException, InterruptedException {
    Runner runner = new Runner(results);
    List<Measurement> earlier = earlierFile == null ? List.of() : Results.read(earlierFile);
    int cores = Runtime.getRuntime().availableProcessors();
    for (Workload workload : workloads) {
      Optional<Measurement> reused = Comparison.latest(workload, earlier).reusableTlc(cores);
      if (reused.isPresent()) {
        results.append(reused.get());
      }
      for (Checker checker : checkers(workload, reused.isEmpty())) {
        Path log = results.log(workload, checker.side());
        System.err.println(workload.name() + " on " + checker.side() + ", output in " + log);
        runner.measure(checker, workload);
      }
    }
  }

  private List<Checker> checkers(Workload workload, boolean needsTlc) {
    List<Checker> checkers = new ArrayList<>();
    if (needsTlc && only != Measurement.Side.FATHOM && workload.size() != Workload.Size.HUGE) {
      checkers.add(new TlcChecker(tlcClasspath));
    }
    if (only != Measurement.Side.TLC) {
      checkers.add(fathom());
    }
    return checkers;
  }

  private FathomChecker fathom() {
    List<String> options =
        Arrays.stream(fathomOptions.split(" ")).filter(word -> !word.isEmpty()).toList();
    return new FathomChecker(launcher.toAbsolutePath(), options);
  }

  private void simulate(List<Workload> workloads, Results results)
      throws IOException, InterruptedException {
    Path sizes = table.file().resolveSibling("simulations.tsv");
    Map<String, Long> behaviours = Simulations.readTable(sizes);
    if (only != null
        || reportOnly
        || earlierFile != null
        || !behaviours.keySet().containsAll(names)) {
      throw new IOException("--simulation runs both checkers, and only on the rows of " + sizes);
    }
    var simulations = new Simulations(new TlcChecker(tlcClasspath), fathom(), results);
    System.out.print(Simulations.HEADING);
    for (Workload workload : workloads) {
      Long count = behaviours.get(workload.name());
      if (count != null) {
        System.out.print(simulations.compare(workload, count));
      }
    }
  }
}
