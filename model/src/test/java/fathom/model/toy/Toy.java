package fathom.model.toy;

import fathom.model.Explorer;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Trace;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/** A model whose states are longs. A test overrides what it is about. */
public abstract class Toy implements Model {
  /** Hands over the successors of a state. */
  public abstract void next(long state, LongConsumer out);

  public void initial(LongConsumer out) {
    out.accept(0);
  }

  public boolean isGood(long state) {
    return true;
  }

  /** What the steps from a state break. */
  public List<Finding> findings(long state) {
    return List.of();
  }

  public long high(long state) {
    return mix(state + 1);
  }

  public int low(long state) {
    return (int) mix(~state);
  }

  public long rank(long state) {
    return 0;
  }

  /** How many bytes a state takes in a block. */
  public int stateBytes() {
    return Long.BYTES;
  }

  /** After how many states an explorer's tables are full. */
  public long tableStates() {
    return Long.MAX_VALUE;
  }

  /** Called for each state that is taken from a frontier to be checked. */
  public void checked(long state, int depth) {}

  public static long mix(long value) {
    long x = value * 0x9E3779B97F4A7C15L;
    x = (x ^ x >>> 30) * 0xBF58476D1CE4E5B9L;
    x = (x ^ x >>> 27) * 0x94D049BB133111EBL;
    return x ^ x >>> 31;
  }

  public static Finding broken() {
    return new Finding(fathom.model.Outcome.INVARIANT, "Good", "Next", true);
  }

  @Override
  public Description description() {
    return new Description(
        List.of(), List.of(), List.of(), List.of(), List.of(), false, List.of(), List.of(),
        List.of(), List.of(), false, List.of(), "", null, null, List.of());
  }

  @Override
  public boolean isReduced() {
    return false;
  }

  @Override
  public void checkAssumptions() {}

  @Override
  public void checkPostconditions(long distinct, long generated, int depth) {}

  /** Follows the path through the model, and names each state by its value. */
  @Override
  public Trace replay(long[] path, Finding finding) {
    List<Long> choices = new ArrayList<>();
    List<Trace.Step> steps = new ArrayList<>();
    initial(choices::add);
    for (long high : path) {
      long state = choices.stream().filter(s -> high(s) == high).findFirst().orElseThrow();
      steps.add(new Trace.Step(Long.toString(state), List.of()));
      choices.clear();
      next(state, choices::add);
    }
    return new Trace(steps, null);
  }

  @Override
  public Explorer newExplorer(long budgetBytes) {
    return new Walker();
  }

  private final class Walker implements Explorer, LongConsumer {
    private final List<Pile> piles = new ArrayList<>();
    private ByteBuffer block;
    private Sink sink;
    private long current;
    private int depth;
    private long handed;
    private long generated;
    private long generatedAtReset;

    @Override
    public void accept(long state) {
      handed = state;
      generated++;
      sink.state(high(state), low(state), rank(state));
    }

    @Override
    public long initialStates(Sink to) {
      long before = generated;
      sink = to;
      initial(this);
      return generated - before;
    }

    @Override
    public int open(byte[] bytes) {
      block = ByteBuffer.wrap(bytes);
      return bytes.length / stateBytes();
    }

    @Override
    public void select(int index, int atDepth) {
      current = block.getLong(index * stateBytes());
      depth = atDepth;
    }

    @Override
    public long fingerprint() {
      return high(current);
    }

    @Override
    public boolean holds() {
      checked(current, depth);
      return isGood(current);
    }

    @Override
    public long expand(Sink to) {
      long before = generated;
      sink = to;
      next(current, this);
      findings(current).forEach(to::finding);
      return generated - before;
    }

    @Override
    public void diagnose(Sink to) {
      findings(current).forEach(to::finding);
      next(
          current,
          state -> {
            if (!isGood(state)) {
              to.finding(broken());
            }
          });
    }

    @Override
    public Batch newBatch() {
      piles.add(new Pile());
      return piles.get(piles.size() - 1);
    }

    @Override
    public boolean isFull() {
      return generated - generatedAtReset > tableStates();
    }

    /** Loses what was not sealed, as a real batch would lose the meaning of its ids. */
    @Override
    public void reset() {
      generatedAtReset = generated;
      piles.forEach(Pile::seal);
    }

    private final class Pile implements Batch {
      private final ByteBuffer states = ByteBuffer.allocate(MAX_STATES * stateBytes());
      private int bytes;

      @Override
      public void add() {
        states.putLong(bytes, handed);
        bytes += stateBytes();
      }

      @Override
      public byte[] seal() {
        byte[] sealed = Arrays.copyOf(states.array(), bytes);
        bytes = 0;
        return sealed;
      }
    }
  }
}
