package fathom.tla.external;

import fathom.model.Place;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A state, with the path on which it was reached. Paths share their beginnings. */
public final class ReachedState {
  public final @Nullable ReachedState parent;
  public final Value[] state;
  public final int depth;

  /** TLC's name for the action that led here, and the place of its text. */
  public final String action;

  public final Place place;

  /** The state's position in the order of discovery. */
  public int number;

  /** The entry of the log that its steps are about, once it has been expanded. */
  public LogCursor.@Nullable Position position;

  public ReachedState(@Nullable ReachedState parent, Value[] state, String action, Place place) {
    this.parent = parent;
    this.state = state;
    this.action = action;
    this.place = place;
    depth = parent == null ? 1 : parent.depth + 1;
  }

  /** Returns the states from the initial one to this. */
  public List<ReachedState> states() {
    List<ReachedState> all = new ArrayList<>();
    for (ReachedState at = this; at != null; at = at.parent) {
      all.add(at);
    }
    Collections.reverse(all);
    return all;
  }

  /** Returns the state as a record of its variables. */
  public FunctionValue stateRecord(Names names, List<String> variables) {
    Map<Value, Value> fields = new HashMap<>();
    for (int i = 0; i < state.length; i++) {
      fields.put(names.string(variables.get(i)), state[i]);
    }
    return FunctionValue.of(fields);
  }

  /** Returns the record by which TLC describes an action, a rule or a variable. */
  public static FunctionValue describe(Names names, String name, Place place) {
    FunctionValue location =
        names.record(
            Map.of(
                "module", names.string(place.file().replaceFirst("\\.tla$", "")),
                "beginLine", IntValue.of(place.line()),
                "beginColumn", IntValue.of(place.column()),
                "endLine", IntValue.of(place.endLine()),
                "endColumn", IntValue.of(place.endColumn())));
    return names.record(Map.of("name", names.string(name), "location", location));
  }
}
