package fathom.tla.runtime;

import fathom.tla.state.IntList;
import fathom.tla.state.SlotTable;
import fathom.tla.value.Entries;
import fathom.tla.value.EntrySet;
import fathom.tla.value.EvalError;
import fathom.tla.value.Hashes;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import fathom.tla.value.Values;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes a closure out of the run that made it, so that it can be told from others and run again in
 * other states. A lazy argument is described by its code and not by its value, so that each later
 * run evaluates it again, and has its reads recorded.
 */
public final class Detachment {
  /** A closure that is made of more parts than this is left alone. */
  private static final int MAX_PARTS = 48;

  /** What a closure is made of, hashed. */
  public record Key(long high, long low) {}

  private final EvalContext context;
  private final IdentityHashMap<Entries, Integer> entryNumbers = new IdentityHashMap<>();
  private final Map<BitSet, Frame> frames = new HashMap<>();
  private final Frame withoutStep;
  private long high;
  private long low;
  private int parts;
  private long keyBytes;

  public Detachment(EvalContext context) {
    this.context = context;
    withoutStep = frameGiven(new BitSet());
  }

  /** Returns the number that a closure shares with those made at the same place in the spec. */
  public static int siteOf(Closure closure) {
    return closure.method;
  }

  /**
   * Returns the frame in which to run a detached closure that is met now, or null if none will do.
   * It can read no successor that is still being built.
   */
  public @Nullable Frame frame() {
    Frame frame = context.frame;
    if (context.keepsFunctionsLazy || frame.current != null) {
      return null;
    }
    return frame.isStepGiven ? frame : frame.isPrimed ? null : withoutStep;
  }

  /**
   * Does the same for an operator whose reads are known. That can read the variables that an action
   * has assigned so far, once the given changes are in the second state.
   */
  public @Nullable Frame frame(int[] primedReads, int[] reads, IntList changes) {
    Frame frame = context.frame;
    int[] wanted = frame.isPrimed ? reads : primedReads;
    if (wanted.length == 0 || context.keepsFunctionsLazy || !context.isBuilding()) {
      return frame();
    }
    BitSet given = new BitSet();
    try {
      for (int variable : wanted) {
        if (context.isAssigned(variable)) {
          given.set(variable);
          context.writeChanges(variable, changes);
        }
      }
    } catch (EvalError e) {
      // No state can hold the value, which is no error unless the action takes this step.
      return null;
    }
    return frame.isPrimed ? frameGiven(given).primed() : frameGiven(given);
  }

  /** Returns the frame for a closure that may read all that the action has assigned so far. */
  Frame frameOfAssigned() {
    BitSet given = new BitSet();
    for (int variable = 0; variable < context.frame.next.length; variable++) {
      if (context.isAssigned(variable)) {
        given.set(variable);
      }
    }
    return frameGiven(given);
  }

  private Frame frameGiven(BitSet variables) {
    Frame frame = frames.get(variables);
    if (frame == null) {
      frame = Frame.given(context.frame.next.length, variables);
      frames.put(variables, frame);
    }
    return frame;
  }

  /** Whether code in a frame can read the second state. */
  public boolean readsSecond(Frame frame) {
    return frame != withoutStep;
  }

  /** Whether the step that the frames from here are to see is still being built. */
  public boolean isBuilding() {
    return !context.frame.isStepGiven;
  }

  /** Returns the key of a closure in a frame, or null if it holds something that has none. */
  public @Nullable Key keyOf(Closure closure, Frame frame) {
    high = 0;
    low = 0;
    parts = 0;
    keyBytes = 0;
    mix(frame.isPrimed ? 1 : 0, frame.given == null ? 0 : 1);
    for (int at = -1; frame.given != null && (at = frame.given.nextSetBit(at + 1)) >= 0; ) {
      mix(1, at);
    }
    return add(closure) ? new Key(high, low) : null;
  }

  /** Returns about how much memory a copy of the closure of the last key would keep alive. */
  public long keyBytes() {
    return keyBytes;
  }

  private boolean add(Object part) {
    if (++parts > MAX_PARTS) {
      return false;
    } else if (part instanceof Thunk thunk) {
      return addCode(2, thunk.method, thunk.captured);
    } else if (part instanceof Closure closure) {
      return closure.method >= 0 && addCode(3, closure.method, closure.captured);
    } else if (part instanceof Integer number) {
      mix(4, number);
      return true;
    } else if (part instanceof Value value) {
      return addValue(value);
    }
    return false;
  }

  private boolean addValue(Value value) {
    Entries entries = Entries.of(value);
    if (entries != null && entries.isOfState()) {
      entryNumbers.putIfAbsent(entries, entryNumbers.size());
      mix(value instanceof SetValue ? 5 : 6, entryNumbers.get(entries));
      return true;
    }
    if (!Values.isListedThroughout(value)) {
      return false;
    }
    keyBytes += SlotTable.hashAndWeigh(value);
    high = Hashes.highTerm(high, value.high());
    low = Hashes.lowTerm(low, value.low());
    return true;
  }

  private boolean addCode(int kind, int method, Object[] captured) {
    mix(kind, method);
    for (Object part : captured) {
      if (!add(part)) {
        return false;
      }
    }
    return true;
  }

  private void mix(int kind, int number) {
    long both = (long) kind << 32 | Integer.toUnsignedLong(number);
    high = Hashes.highTerm(high + 1, both);
    low = Hashes.lowTerm(low + 1, both);
  }

  /** Returns a closure that has a key, with nothing in it that a run has evaluated or listed. */
  public Closure copy(Closure closure) {
    return new Closure(closure.code, closure.method, copy(closure.captured));
  }

  private Object[] copy(Object[] captured) {
    Object[] copy = captured.clone();
    for (int i = 0; i < copy.length; i++) {
      if (copy[i] instanceof Thunk thunk) {
        copy[i] = new Thunk(thunk.code, thunk.method, copy(thunk.captured), context);
      } else if (copy[i] instanceof Closure closure) {
        copy[i] = copy(closure);
      } else if (copy[i] instanceof Value value) {
        Entries entries = Entries.of(value);
        if (entries != null) {
          copy[i] = value instanceof SetValue ? new EntrySet(entries) : entries.asValue();
        }
      }
    }
    return copy;
  }

  /**
   * Runs a copy of a closure in the midst of any other run. Returns null if it fails, or needs what
   * a detached closure does not have.
   *
   * @param element the argument of a quantifier's body
   */
  public @Nullable Value run(Closure closure, Frame frame, @Nullable Value element) {
    Frame outer = context.frame;
    boolean wasLazy = context.keepsFunctionsLazy;
    int mark = context.mark();
    context.frame = frame;
    context.keepsFunctionsLazy = false;
    try {
      Closure fresh = copy(closure);
      return element == null ? fresh.run(context) : fresh.applyToTwo(context, element, element);
    } catch (EvalError | SideEffectSignal | StackOverflowError e) {
      return null;
    } finally {
      context.recover(outer, mark);
      context.keepsFunctionsLazy = wasLazy;
    }
  }

  /** Runs a copy of an assignment's code, and takes back and returns what that has assigned. */
  public Object assigned(Closure assignment, int variable) {
    int mark = context.mark();
    copy(assignment).run(context);
    Object value = Objects.requireNonNull(context.frame.next[variable]);
    context.trail.undo(mark, context.frame.next);
    return value;
  }

  /** Drops what belongs to the epoch that has ended. */
  public void clear() {
    entryNumbers.clear();
  }
}
