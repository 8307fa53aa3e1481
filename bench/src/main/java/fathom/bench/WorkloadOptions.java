package fathom.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that say where the workloads are, and where their runs may write. */
final class WorkloadOptions {
  static final Path ROOT = Path.of(System.getProperty("fathom.root", "")).toAbsolutePath();

  @Option(names = "--workloads", paramLabel = "FILE", description = "The table of workloads.")
  private Path table = ROOT.resolve("bench/workloads.tsv");

  @Option(
      names = "--inputs",
      paramLabel = "DIR",
      defaultValue = "${env:FATHOM_INPUTS:-${sys:user.home}/fathom-inputs}",
      description = "What $FATHOM_INPUTS stands for in the table.")
  private Path inputs = ROOT;

  @Option(names = "--results", paramLabel = "DIR", description = "Where measurements are kept.")
  private Path results = ROOT.resolve("bench/results");

  Path file() {
    return table;
  }

  Path results() {
    return results.toAbsolutePath();
  }

  /** Returns the rows with these names in the table's order, or every row if none is named. */
  List<Workload> named(List<String> names) throws IOException {
    List<Workload> all = Workload.readTable(table, inputs);
    List<String> known = all.stream().map(Workload::name).toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw new IOException(table + " has no workload " + name + ". It has " + known);
      }
    }
    return all.stream().filter(row -> names.isEmpty() || names.contains(row.name())).toList();
  }
}
