package fathom.report.progress;

import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.JobStatus;
import fathom.protocol.api.UserListing;
import fathom.report.text.Table;
import fathom.report.text.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;

/** Shows a cluster's jobs, or their owners, one to a line. */
public final class JobTable {
  private static final String NONE = "-";

  /** The first release's columns keep their order, and those that may hold spaces come last. */
  private static final List<String> HEADINGS =
      List.of(
          "JOB",
          "STATE",
          "VERDICT",
          "DEPTH",
          "DISTINCT",
          "SUBMITTED",
          "SPEC",
          "CONFIG",
          "OWNER",
          "PRIORITY",
          "PLACE",
          "WORKERS",
          "LABEL",
          "CONSTANTS");

  private JobTable() {}

  public static String render(List<JobStatus> jobs) {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    jobs.forEach(job -> rows.add(cells(job)));
    return Table.render(rows, "l".repeat(HEADINGS.size()));
  }

  private static List<String> cells(JobStatus job) {
    int workers = job.progress().workers().size();
    return List.of(
        job.id(),
        job.state().word(),
        requireNonNullElse(job.verdict(), NONE),
        TextFormat.count(job.progress().depth()),
        job.progress().simulation() == null ? TextFormat.count(job.progress().distinct()) : NONE,
        job.submitted(),
        job.spec(),
        job.config(),
        job.owner(),
        Integer.toString(job.priority()),
        Objects.toString(job.place(), NONE),
        workers == 0 ? NONE : Integer.toString(workers),
        job.label() == null || job.label().isBlank() ? NONE : job.label(),
        job.constants().isEmpty() ? NONE : String.join(" ", job.constants()));
  }

  /** The caller, each owner of a job, and each user who is shut out. */
  public static String renderUsers(UserListing users, List<JobStatus> jobs) {
    SortedSet<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    names.add(users.you());
    jobs.forEach(job -> names.add(job.owner()));
    names.addAll(users.revoked());
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("USER", "JOBS", "UNFINISHED", "NOTE")));
    for (String name : names) {
      List<JobStatus> own =
          jobs.stream().filter(job -> job.owner().equalsIgnoreCase(name)).toList();
      String note = "";
      if (users.revoked().stream().anyMatch(name::equalsIgnoreCase)) {
        note = "revoked";
      } else if (name.equals(users.you())) {
        note = users.isAdministrator() ? "you, an administrator" : "you";
      }
      long unfinished = own.stream().filter(job -> !job.state().isAtRest()).count();
      rows.add(List.of(name, TextFormat.count(own.size()), TextFormat.count(unfinished), note));
    }
    return Table.render(rows, "llll");
  }
}
