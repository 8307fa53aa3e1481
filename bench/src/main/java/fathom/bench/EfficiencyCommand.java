package fathom.bench;

import fathom.bench.efficiency.MeteredCheck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bench/run --efficiency}. */
@Command(
    name = "bench/run --efficiency",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Checks a workload on a cluster in this process, and bounds its efficiency on many cores.",
      "Exits with 1 if the check gives no verdict, and with 2 on bad input."
    })
public final class EfficiencyCommand implements Callable<Integer> {
  @Mixin private WorkloadOptions table = new WorkloadOptions();

  @Parameters(paramLabel = "WORKLOAD", description = "The row to run.")
  private String name = "";

  @Option(names = "--workers", paramLabel = "N", description = "How many workers.")
  private int workers = 16;

  @Option(names = "--threads", paramLabel = "N", description = "Threads of each.")
  private int threads = 4;

  @SuppressWarnings("UnusedVariable") // picocli reads it.
  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  private boolean help;

  private EfficiencyCommand() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new EfficiencyCommand()).execute(args));
  }

  @Override
  public Integer call() throws InterruptedException {
    try {
      Workload workload = table.named(List.of(name)).get(0);
      var cluster = new MeteredCheck.Cluster(workers, threads);
      Path scratch = Files.createTempDirectory(Files.createDirectories(table.results()), "run-");
      try {
        var check =
            MeteredCheck.run(workload.spec(), workload.config(), workload.libs(), cluster, scratch);
        System.out.print(name + ": " + check.report());
        return check.hasVerdict() ? 0 : 1;
      } finally {
        Runner.delete(scratch);
      }
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("error: " + e.getMessage());
      return CommandLine.ExitCode.USAGE;
    }
  }
}
