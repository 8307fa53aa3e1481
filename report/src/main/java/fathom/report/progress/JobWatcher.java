package fathom.report.progress;

import fathom.protocol.api.JobListener;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.ProgressSnapshot;

/** Shows a cluster's job as {@code check} shows its own. */
public final class JobWatcher implements JobListener {
  private final Console console;
  private final ProgressDisplay display;
  private ProgressScreen last = new ProgressScreen("", null, ProgressSnapshot.NONE);

  public JobWatcher(Console console) {
    this.console = console;
    display = new ProgressDisplay(console, true, System::nanoTime);
  }

  @Override
  public void status(JobStatus job) {
    if (!job.state().isAtRest()) {
      last = ProgressScreen.of(job);
      display.show(last);
    }
  }

  @Override
  public void printed(String line) {
    console.print(line);
  }

  @Override
  public void interrupted(String reason) {
    display.show(last.noting(reason + "; trying again"));
  }
}
