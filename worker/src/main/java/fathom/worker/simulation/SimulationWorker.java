package fathom.worker.simulation;

import fathom.model.Model;
import fathom.model.Sample;
import fathom.model.Simulator;
import fathom.protocol.WorkerStatus;
import fathom.protocol.checkpoint.Sections;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.MemoryBudget;
import fathom.worker.resource.SearchThreads;
import fathom.worker.resource.WorkerFault;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's part of a simulation in one epoch. It holds nothing that a checkpoint needs. */
public final class SimulationWorker implements AutoCloseable {
  private static final int CHUNKS_PER_THREAD = 16;
  private static final int MIN_PER_THREAD = 4;
  private static final int MAX_GROWTH = 16;

  /** How many steps a thread takes between two readings of the clock. */
  private static final int STEPS_PER_CLOCK_READ = 32;

  private final Simulator simulator;
  private final MemoryBudget budget;
  private final FailureLatch failures;
  private final SearchThreads threadPool;
  private final Simulator.@Nullable Walker[] walkers;
  private @Nullable Range range;

  public SimulationWorker(Model model, int maxDepth, MemoryBudget budget, FailureLatch failures) {

    this.budget = budget;
    this.failures = failures;
    simulator = model.simulator(maxDepth);
    walkers = new Simulator.Walker[simulator.isSerial() ? 1 : budget.threads()];
    threadPool = new SearchThreads(walkers.length, failures);
  }

  /** Carries a command out. The status is asked for afterwards, so that it has what was printed. */
  public Report answer(Command command, Supplier<WorkerStatus> status) {
    if (command instanceof Command.Simulate simulate) {
      if (range == null || range.from != simulate.from()) {
        range = new Range(simulate.from(), simulate.to());
      }
      return range.run(TimeUnit.MILLISECONDS.toNanos(simulate.sliceMillis()), status);
    } else if (command instanceof Command.Retrace retrace) {
      // Free the walkers' tables, to make room for the search for a shorter trace.
      Arrays.fill(walkers, null);
      Simulator.Retraced retraced = simulator.retrace(retrace.behaviour(), retrace.goal());
      return new Report.Retraced(status.get(), retraced);
    } else if (command instanceof Command.Save) {
      return new Report.Saved(status.get(), new Sections(Map.of()));
    } else if (command instanceof Command.Sync) {
      return new Report.Synced(status.get(), true);
    }
    throw new WorkerFault("a simulation does not know " + command.getClass().getSimpleName());
  }

  private Simulator.Walker walker(int thread) {
    Simulator.Walker walker = walkers[thread];
    if (walker == null) {
      walker = simulator.newWalker(budget.explorerBytes());
      walkers[thread] = walker;
    }
    return walker;
  }

  @Override
  public void close() {
    threadPool.close();
  }

  /**
   * Some behaviours in a row, which threads claim in chunks. Each chunk is counted by itself, so
   * that those after a failure can be left out and the counts do not depend on scheduling.
   */
  private final class Range {
    final long from;
    private final long to;
    private final long chunkSize;
    private final Sample[] chunks;
    private final AtomicInteger claimed = new AtomicInteger();
    private final AtomicLong failed = new AtomicLong(Long.MAX_VALUE);

    /** The behaviour in the middle of which each thread ran out of time, or 0. */
    private final long[] paused = new long[walkers.length];

    private long spentNanos;

    Range(long from, long to) {
      this.from = from;
      this.to = to;
      chunkSize = (to - from - 1) / ((long) CHUNKS_PER_THREAD * walkers.length) + 1;
      chunks = new Sample[chunkOf(to - 1) + 1];
      Arrays.fill(chunks, Sample.NONE);
    }

    private int chunkOf(long behaviour) {
      return (int) ((behaviour - from) / chunkSize);
    }

    Report run(long sliceNanos, Supplier<WorkerStatus> status) {
      long startNanos = System.nanoTime();
      threadPool.run(chunks.length, thread -> work(thread, startNanos + sliceNanos));
      spentNanos += System.nanoTime() - startNanos;
      long failure = failed.get();
      Sample sum = Sample.NONE;
      for (int chunk = 0; chunk <= chunkOf(Math.min(failure, to - 1)); chunk++) {
        sum = sum.plus(chunks[chunk]);
      }
      boolean isComplete = Arrays.stream(paused).allMatch(at -> at == 0 || at > failure);
      double growth = Math.min(MAX_GROWTH, (double) sliceNanos / 2 / (double) (spentNanos + 1));
      long nextRangeSize =
          Math.max((long) MIN_PER_THREAD * walkers.length, (long) (growth * (double) (to - from)));
      return new Report.Simulated(
          status.get(),
          sum,
          isComplete,
          failure == Long.MAX_VALUE ? null : failure,
          nextRangeSize,
          simulator.hasExited());
    }

    private void work(int thread, long deadlineNanos) {
      Simulator.Walker walker = walker(thread);
      boolean goesOn =
          paused[thread] == 0 || simulate(walker, thread, paused[thread], deadlineNanos);
      while (goesOn) {
        long first = from + chunkSize * claimed.getAndIncrement();
        goesOn = first < Math.min(to, failed.get());
        if (goesOn) {
          walker.start(first);
          goesOn = simulate(walker, thread, first, deadlineNanos);
        }
      }
    }

    /** Goes on from a behaviour that has begun, and returns whether it got to its chunk's end. */
    private boolean simulate(Simulator.Walker walker, int thread, long begun, long deadlineNanos) {
      int chunk = chunkOf(begun);
      long end = Math.min(to, from + chunkSize * (chunk + 1));
      paused[thread] = 0;
      long at = begun;
      while (at < Math.min(end, failed.get())) {
        failures.check();
        if (walker.advance(STEPS_PER_CLOCK_READ)) {
          if (walker.hasFailed()) {
            failed.accumulateAndGet(at, Math::min);
          } else if (++at < end) {
            walker.start(at);
          }
        }
        if (at < Math.min(end, failed.get()) && System.nanoTime() - deadlineNanos >= 0) {
          paused[thread] = at;
          break;
        }
      }
      chunks[chunk] = chunks[chunk].plus(walker.take());
      return at == end;
    }
  }
}
