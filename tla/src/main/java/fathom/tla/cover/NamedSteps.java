package fathom.tla.cover;

import fathom.model.SpecException;
import fathom.model.Trace;
import fathom.tla.expand.StepInspector;
import fathom.tla.explain.TraceBuilder;
import fathom.tla.reduce.Reduction;
import fathom.tla.reduce.Reductions;
import fathom.tla.step.ExplorationPlan;
import fathom.tla.step.StateCursor;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the steps that the constraints allow, on whole states and with the names that traces show.
 */
final class NamedSteps {
  private static final long TABLE_BYTES = 32L << 20;

  private final TraceBuilder traces;
  private final StateCursor cursor;
  private final Reduction reduction;
  private final StepInspector inspector;
  private final Map<Trace.Move, Trace.Move> moves = new HashMap<>();

  /**
   * A step, or an initial state.
   *
   * @param action TLC's name for it
   * @param fingerprint that of the state, under the reductions
   */
  record Step(String action, Trace.@Nullable Move move, List<Value> state, long fingerprint) {
    String name() {
      return move == null ? action : move.name();
    }

    String call() {
      return move == null ? action : move.call();
    }
  }

  NamedSteps(ExplorationPlan plan, TraceBuilder traces) {
    this.traces = traces;
    cursor = StateCursor.muted(plan);
    reduction = Reductions.of(plan, cursor);
    inspector = new StepInspector(plan, cursor, reduction);
  }

  void initial(Consumer<Step> sink) {
    inspector.initialStates(
        listener(sink.andThen(step -> reduction.trim(TABLE_BYTES))), () -> true);
  }

  /** Hands over the steps from a state, of which some may come twice. */
  void from(List<Value> state, int depth, Consumer<Step> sink) {
    Value[] values = state.toArray(new Value[0]);
    reduction.trim(TABLE_BYTES);
    cursor.load(values, depth);
    Map<List<Value>, Step> allowed = new LinkedHashMap<>();
    inspector.successors(listener(step -> allowed.putIfAbsent(step.state(), step)), false);
    Set<List<Value>> named = new HashSet<>();
    traces.forEachMove(
        values,
        depth,
        (action, move, successor) -> {
          Step step = allowed.get(List.of(successor));
          if (step != null) {
            named.add(step.state());
            Trace.Move shared = moves.computeIfAbsent(move, it -> it);
            sink.accept(new Step(action, shared, step.state(), step.fingerprint()));
          }
        });
    // A spec that cannot be explained has only TLC's names.
    allowed.values().stream().filter(step -> !named.contains(step.state())).forEach(sink);
  }

  private StepInspector.Listener listener(Consumer<Step> sink) {
    return new StepInspector.Listener() {
      @Override
      public void state(String action, long high, int low, long rank) {
        sink.accept(new Step(action, null, List.of(cursor.values()), high));
      }

      @Override
      public void makeRoom() {
        reduction.trim(TABLE_BYTES);
      }

      /** The search can have missed an error only under a reduction that is not proved. */
      @Override
      public void fault(StepInspector.Fault fault) {
        if (fault.problem() != null) {
          throw new SpecException(fault.finding().outcome(), fault.problem());
        }
      }
    };
  }
}
