package fathom.tla.profile;

import fathom.model.Profile;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.step.StateCursor;
import fathom.tla.syntax.Spec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the {@link Profile} of one thread's cursor. */
public final class Profiler {
  private final StateCursor cursor;
  private final ValueCounter values;
  private final TimeSamples time;
  private final StackSampler.Watch watch;
  private long states;

  /** What the profilers of one model have in common. */
  public static final class Shared {
    /** A name in a record, or in a set of records. */
    private static final Pattern FIELD = Pattern.compile("[\\[,\\s](\\w++)\\s*+(\\|->|↦|:)");

    private final StackSampler sampler = new StackSampler();
    private final Map<String, String> fields = new HashMap<>();

    /**
     * To TLA+, a function on servers that are strings is a record too. Its entries are to be
     * counted together, so only a string that the text uses as a field is taken for one.
     */
    public Shared(Spec spec) {
      for (List<String> lines : spec.texts().values()) {
        for (Matcher field = FIELD.matcher(String.join("\n", lines)); field.find(); ) {
          fields.put(field.group(1), "." + field.group(1));
        }
      }
    }
  }

  public Profiler(Shared shared, CompiledSpec spec, StateCursor cursor) {
    this.cursor = cursor;
    values = new ValueCounter(cursor.view, spec.runtime().variables(), shared.fields);
    time = new TimeSamples(spec);
    watch = shared.sampler.new Watch(time);
  }

  /** Times the calling thread, until the profile is next taken. */
  public void startTiming() {
    watch.open();
  }

  /** Does that, and counts the cursor's state, which must be new to the search. */
  public void visit() {
    watch.open();
    states++;
    values.visit(cursor.depth);
  }

  /** Returns what was counted since the last call. */
  public Profile take() {
    watch.close();
    Profile taken = time.take(states, values.take());
    states = 0;
    return taken;
  }
}
