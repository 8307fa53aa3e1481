package fathom.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** How to start a model checker, and how to read what it found. */
interface Checker {
  /** The directory, inside a run's scratch directory, that holds its states. */
  String DATA = "data";

  /** What a run says of itself. Its setup is that of a {@link Measurement}. */
  record Findings(String setup, Counts counts, long wireBytes) {}

  Measurement.Side side();

  /** Readies {@code scratch}, and gives the command to run in it. */
  List<String> prepare(Workload workload, Path scratch) throws IOException, InterruptedException;

  Findings findings(Path scratch, Path log) throws IOException;
}
