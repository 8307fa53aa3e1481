package fathom.report.progress;

import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.JobStatus;
import fathom.report.text.TextFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Shows a cluster's jobs, one to a line. */
public final class JobTable {
  private static final List<String> HEADINGS =
      List.of("JOB", "STATE", "VERDICT", "DEPTH", "DISTINCT", "SUBMITTED", "SPEC", "CONFIG");

  private JobTable() {}

  public static String render(List<JobStatus> jobs) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    jobs.forEach(job -> rows.add(cells(job).map(TextFormat::line).toList()));
    int[] widths = new int[HEADINGS.size()];
    for (List<String> row : rows) {
      Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length()));
    }
    var out = new StringBuilder();
    for (List<String> row : rows) {
      var line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        line.append(cell).append(" ".repeat(widths[column] - cell.length() + 2));
      }
      out.append(line.toString().stripTrailing()).append('\n');
    }
    return out.toString();
  }

  private static Stream<String> cells(JobStatus job) {
    return Stream.of(
        job.id(),
        job.state().word(),
        requireNonNullElse(job.verdict(), "-"),
        TextFormat.count(job.progress().depth()),
        job.progress().simulation() == null ? TextFormat.count(job.progress().distinct()) : "-",
        job.submitted(),
        job.spec(),
        job.config());
  }
}
