package fathom.report.progress;

import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.JobStatus;
import fathom.report.text.Table;
import fathom.report.text.TextFormat;
import java.util.ArrayList;
import java.util.List;

/** Shows a cluster's jobs, one to a line. */
public final class JobTable {
  private static final List<String> HEADINGS =
      List.of("JOB", "STATE", "VERDICT", "DEPTH", "DISTINCT", "SUBMITTED", "SPEC", "CONFIG");

  private JobTable() {}

  public static String render(List<JobStatus> jobs) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    jobs.forEach(job -> rows.add(cells(job)));
    return Table.render(rows, "l".repeat(HEADINGS.size()));
  }

  private static List<String> cells(JobStatus job) {
    return List.of(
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
