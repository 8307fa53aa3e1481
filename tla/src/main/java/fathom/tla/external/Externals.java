package fathom.tla.external;

import fathom.tla.data.DataStore;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Value;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a spec has outside its states. Threads share it only where the compiler has found
 * that the search changes none of it.
 */
public final class Externals {
  public final DataStore data;
  public final Traits traits;

  /** By their numbers or names. */
  public final Map<Value, Value> registers = new ConcurrentHashMap<>();

  /** They are kept up by a serial search, and otherwise set once the search has ended. */
  public final SearchCounters counters = new SearchCounters();

  /** Null unless a log is being validated. */
  public final @Nullable LogCursor log;

  /** The number of the random behaviour that a thread is running. */
  public final ThreadLocal<Long> behaviour = ThreadLocal.withInitial(() -> 0L);

  /** Gives {@code TLCGet("spec")}. */
  public Supplier<Value> spec = () -> FunctionValue.EMPTY;

  /** The most states of a random behaviour; 0 unless the run is a simulation. */
  public int simulationDepth;

  /** How many behaviours a simulation runs; null if they are not counted. */
  public @Nullable Long behaviours;

  /** The violation that postconditions are told of, if there is one. */
  public @Nullable Value counterexample;

  /** Whether the assumptions have been evaluated. */
  public volatile boolean hasBegun;

  /** Whether the spec has asked to end the run. */
  public volatile boolean exits;

  private final long startNanos = System.nanoTime();

  /**
   * What the compiler has found.
   *
   * @param serialCause why the search must run in TLC's order; null if it need not
   * @param assumptionsHaveEffects whether each process must evaluate the assumptions, since they
   *     may set registers
   */
  public record Traits(
      @Nullable String serialCause,
      boolean isDepthFirst,
      boolean assumptionsHaveEffects,
      boolean checksDeadlock,
      boolean samplesLargeSets) {}

  public Externals(DataStore data, Traits traits, @Nullable LogCursor log) {
    this.data = data;
    this.traits = traits;
    this.log = log;
  }

  public long seconds() {
    return (System.nanoTime() - startNanos) / 1_000_000_000;
  }

  public boolean isSimulation() {
    return simulationDepth > 0;
  }
}
