package fathom.cli.remote;

import fathom.cli.output.Console;
import fathom.cli.output.Display;
import fathom.cli.output.Screen;
import fathom.protocol.api.JobStatus;
import fathom.protocol.api.Snapshot;

/** Shows a cluster's job as {@code check} shows its own. */
public final class Watch implements Client.Listener {
  private final Console console;
  private final Display display;
  private Screen last = new Screen("", null, Snapshot.NONE);

  public Watch(Console console) {
    this.console = console;
    display = new Display(console, true, System::nanoTime);
  }

  @Override
  public void status(JobStatus job) {
    if (!job.state().isAtRest()) {
      last = Screen.of(job);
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
