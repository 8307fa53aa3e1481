package fathom.bench;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Lays out comparisons as a Markdown table, one row to a run. */
final class ResultTable {
  private static final List<String> HEADINGS =
      List.of(
          "Workload",
          "Checker",
          "Cores",
          "Distinct",
          "Generated",
          "Wall s",
          "CPU s",
          "Peak MiB, each process",
          "Disk MiB",
          "Wire MiB",
          "Counts",
          "Times TLC's speed");
  private static final double BYTES_PER_MIB = 1 << 20;

  private ResultTable() {}

  static String markdown(List<Comparison> comparisons) {
    StringBuilder table = new StringBuilder(line(HEADINGS));
    table.append(line(HEADINGS.stream().map(heading -> "---").toList()));
    for (Comparison comparison : comparisons) {
      comparison.runs().forEach(run -> table.append(line(cells(comparison, run))));
    }
    return table.toString();
  }

  private static List<String> cells(Comparison comparison, Measurement run) {
    boolean isTlc = run.side() == Measurement.Side.TLC;
    ResourceUsage usage = run.usage();
    return List.of(
        run.workload(),
        ((isTlc ? "TLC " : "Fathom ") + run.setup()).strip(),
        Integer.toString(run.cores()),
        bound(run) + whole(run.counts().distinct()),
        bound(run) + whole(run.counts().generated()),
        bound(run) + tenths(usage.wallSeconds()),
        bound(run) + tenths(usage.cpuSeconds()),
        usage.peakResidentBytes().stream().map(ResultTable::mib).collect(Collectors.joining(" + ")),
        mib(usage.peakDiskBytes()),
        mib(run.wireBytes()),
        isTlc && run.ending() != Measurement.Ending.FAILED ? "" : comparison.agreement().text,
        isTlc ? "" : speedup(comparison));
  }

  private static String speedup(Comparison comparison) {
    String bound = comparison.tlc().map(ResultTable::bound).orElse("");
    return comparison.speedup().map(ratio -> bound + tenths(ratio)).orElse("");
  }

  private static String bound(Measurement run) {
    return run.ending() == Measurement.Ending.CAPPED ? "at least " : "";
  }

  private static String mib(long bytes) {
    return whole(Math.round(bytes / BYTES_PER_MIB));
  }

  private static String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  private static String tenths(double number) {
    return String.format(Locale.ROOT, "%.1f", number);
  }

  private static String line(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |\n";
  }
}
