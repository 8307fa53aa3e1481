package fathom.cli.tlc;

import fathom.protocol.Sampling;
import fathom.runner.tlc.TlcFile;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What TLC's command line says of a simulation. Its flags may come in any order. */
final class TlcSimulationFlags {
  private static final long DEFAULT_STEPS = 100;

  /** TLC counts steps, and takes -1 for no bound. */
  @Nullable Long depth;

  long workers = 1;
  boolean samplesLargeSets;
  private boolean simulates;
  private @Nullable Path file;
  private long perWorker = Sampling.MAX_NUMBER;

  /** Takes {@code -simulate}, and the word after it if that is a list such as {@code num=5}. */
  void begin(Deque<String> words, List<String> notes) throws TlcFlagException {
    simulates = true;
    String next = words.peek();
    if (next == null || !next.matches("(num|file|stats|sched)=.*")) {
      return;
    }
    for (String setting : words.remove().split(",", -1)) {
      if (setting.matches("num=0*[1-9]\\d*")) {
        perWorker = (long) Math.min(Sampling.MAX_NUMBER, Double.parseDouble(setting.substring(4)));
      } else if (setting.startsWith("num=")) {
        throw TlcFlagException.wrong("-simulate needs a whole number from 1 in " + setting + ".");
      } else if (setting.startsWith("file=")) {
        file = Path.of(setting.substring("file=".length()));
      } else {
        notes.add("-simulate " + setting + " has no meaning here, and is ignored.");
      }
    }
    if (file != null && perWorker == Sampling.MAX_NUMBER) {
      throw TlcFlagException.wrong("-simulate file= needs a number too, as in num=5,file=trace.");
    }
  }

  boolean simulates() {
    return simulates;
  }

  /** Returns the files of the behaviours, if they were asked for. */
  List<TlcFile> files() {
    return file == null ? List.of() : List.of(new TlcFile.OfBehaviours(file, workers));
  }

  /** Returns the options of the same simulation, once all flags have been read. */
  List<String> options(List<String> notes) throws TlcFlagException {
    if (!simulates) {
      if (depth != null) {
        notes.add("-depth has no meaning here, and is ignored.");
      }
      return List.of();
    }
    long steps = depth == null ? DEFAULT_STEPS : depth;
    if (steps < -1) {
      throw TlcFlagException.wrong("-depth needs a number from -1.");
    } else if (steps == -1 || steps >= Sampling.MAX_DEPTH) {
      steps = Sampling.MAX_DEPTH - 1;
      notes.add("a behaviour ends after " + Sampling.MAX_DEPTH + " states, whatever -depth says.");
    }
    // TLC's num is for each of its workers.
    long behaviours = (long) Math.min(Sampling.MAX_NUMBER, (double) perWorker * (double) workers);
    return List.of("--simulate", "--max-depth=" + (steps + 1), "--behaviours=" + behaviours);
  }
}
