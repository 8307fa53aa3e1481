package fathom.tla.runtime;

import fathom.tla.external.Externals;
import fathom.tla.external.LogCursor;
import fathom.tla.external.ReachedState;
import fathom.tla.state.Footprint;
import fathom.tla.state.Query;
import fathom.tla.state.StateVectors;
import fathom.tla.value.Hashes;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What some operators read or write beyond the state: depth, random draws, output, registers. */
public final class EvalEnvironment {
  private final SpecRuntime runtime;
  private long fingerprint;
  private int depth;

  /** The state whose queries may have asked for the depth. */
  private @Nullable StateVectors asked;

  private long stepSeed;
  private UnaryOperator<SetValue> narrowing = UnaryOperator.identity();
  private boolean isMuted;
  private boolean hasLeftOutSteps;
  private final Draws draws;
  private @Nullable ReachedState path;
  private boolean writesWhenMuted;
  private boolean setsRegistersWhenMuted;

  /** What a muted evaluation has put into registers, which nothing else sees. */
  private @Nullable Map<Value, Value> ownRegisters;

  EvalEnvironment(SpecRuntime runtime) {
    this.runtime = runtime;
    draws = new Draws(runtime);
  }

  /** Sets the current state. Random choices in it follow from the seed and its fingerprint. */
  public void enter(long stateFingerprint, int stateDepth) {
    fingerprint = stateFingerprint;
    if (depth != stateDepth && asked != null) {
      asked.forgetAnswers();
    }
    depth = stateDepth;
    hasLeftOutSteps = false;
  }

  /** Notes that only some of the current state's steps were tried. */
  void leaveOutSteps() {
    hasLeftOutSteps = true;
  }

  public boolean hasLeftOutSteps() {
    return hasLeftOutSteps;
  }

  /** Mixes a seed into random choices, so that a simulation draws afresh in a state that recurs. */
  public void setStepSeed(long seed) {
    stepSeed = seed;
  }

  /** Says which elements of each set an initial predicate tries. */
  public void narrow(UnaryOperator<SetValue> toSubset) {
    narrowing = toSubset;
  }

  SetValue narrowed(SetValue set) {
    return narrowing.apply(set);
  }

  /** Takes over another's muting, step seed, stream sharing, narrowing and path. */
  public void copySettings(EvalEnvironment other) {
    isMuted = other.isMuted;
    stepSeed = other.stepSeed;
    draws.copySettings(other.draws);
    narrowing = other.narrowing;
    path = other.path;
  }

  /** Returns the query whose answer is the depth plus one. */
  Query depthQuery(StateVectors state) {
    asked = state;
    return new Query(new Footprint().add(Footprint.OUTSIDE, false)) {
      @Override
      public int slot() {
        return NO_SLOT;
      }

      @Override
      protected int compute() {
        return depth + 1;
      }
    };
  }

  public int depth() {
    return depth;
  }

  /** Drops what is printed, for steps that are taken a second time. */
  public void mute(boolean muted) {
    isMuted = muted;
  }

  public boolean isMuted() {
    return isMuted;
  }

  public void print(String line) {
    if (!isMuted) {
      runtime.printer().accept(line);
    }
  }

  public Externals externals() {
    return runtime.externals();
  }

  public List<String> variables() {
    return runtime.variables();
  }

  public long seed() {
    return runtime.seed();
  }

  /** Says by which path the current state was reached. */
  public void follow(ReachedState state) {
    path = state;
  }

  public @Nullable ReachedState path() {
    return path;
  }

  /** Lets a muted evaluation write files, as an alias does while a trace is built. */
  public void writeWhenMuted() {
    writesWhenMuted = true;
  }

  public boolean writesFiles() {
    return !isMuted || writesWhenMuted;
  }

  /** Lets a muted evaluation set the run's registers. */
  public void setRegistersWhenMuted() {
    setsRegistersWhenMuted = true;
  }

  public @Nullable Value register(Value key) {
    Value own = ownRegisters == null ? null : ownRegisters.get(key);
    return own != null ? own : externals().registers.get(key);
  }

  public void setRegister(Value key, Value value) {
    if (!isMuted || setsRegistersWhenMuted) {
      externals().registers.put(key, value);
    } else {
      ownRegisters = ownRegisters != null ? ownRegisters : new HashMap<>();
      ownRegisters.put(key, value);
    }
  }

  public Draws draws() {
    return draws;
  }

  /** Returns what all random choices in the current state follow from. */
  public long stateKey() {
    return Hashes.highTerm(runtime.seed(), fingerprint ^ stepSeed);
  }

  /** Returns the generator for one draw, however many numbers that takes. */
  public SplittableRandom random() {
    return draws.next(stateKey());
  }

  void restart() {
    draws.restart();
    ownRegisters = null;
  }

  Value asConstant(long salt, Supplier<Value> evaluation) {
    boolean wasMuted = isMuted;
    // A constant is evaluated only once, so what it prints cannot wait for another time.
    isMuted = false;
    LogCursor log = externals().log;
    boolean wasRecording = log != null && log.record(false);
    try {
      return draws.asConstant(salt, evaluation);
    } finally {
      isMuted = wasMuted;
      if (log != null) {
        log.record(wasRecording);
      }
    }
  }
}
