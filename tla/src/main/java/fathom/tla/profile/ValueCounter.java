package fathom.tla.profile;

import fathom.model.Profile;
import fathom.model.Profile.Measure;
import fathom.tla.state.Contents;
import fathom.tla.state.FlatCollection;
import fathom.tla.state.IntList;
import fathom.tla.state.Layout;
import fathom.tla.state.SlotTable;
import fathom.tla.state.StateVectors;
import fathom.tla.state.StateView;
import fathom.tla.value.Atom;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.IntValue;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts the values of the variables and their parts, in the states that one thread visits.
 *
 * <p>It looks only at the slots that have changed since the last visit, and inside a value only if
 * it has not met that lately. A flat collection is never listed, and counts as its whole value
 * does.
 */
final class ValueCounter {
  private static final String ENTRIES = "[*]";

  /** A part that so many stand around is not divided further. */
  private static final int MAX_LEVEL = 6;

  private static final int RECENT_BITS = 13;

  private final StateView view;
  private final StateVectors state;
  private final SlotTable table;
  private final Layout layout;
  private final Map<String, String> fields;
  private final PartCounter[] variables;

  /** For each slot of the layout: its variable, its part once that is known, and its last hash. */
  private final int[] variableOf;

  private final @Nullable PartCounter[] slotParts;
  private final long[] slotHashes;

  /**
   * For each variable that has several slots, a hash of them all, and the last that was counted.
   */
  private final long[] sums;

  private final long[] countedSums;

  private final long[] recent = new long[1 << RECENT_BITS];
  private final IntList changed = new IntList();

  /** The end of the state's log after the last visit. */
  private long logged = -1;

  private int depth;

  /**
   * Makes a counter.
   *
   * @param fields the suffix of a part's name, for each string that is a field of records
   */
  ValueCounter(StateView view, List<String> names, Map<String, String> fields) {
    this.view = view;
    this.fields = fields;
    state = view.vectors;
    table = view.table();
    layout = view.layout();
    variables = names.stream().map(PartCounter::new).toArray(PartCounter[]::new);
    variableOf = new int[layout.slots()];
    Arrays.setAll(variableOf, layout::variableOf);
    slotParts = new PartCounter[layout.slots()];
    slotHashes = new long[layout.slots()];
    sums = new long[variables.length];
    countedSums = new long[variables.length];
  }

  /** Counts the view's current state. */
  void visit(int stateDepth) {
    depth = stateDepth;
    changed.size = 0;
    if (state.log.reaches(logged)) {
      for (long at = logged, end = state.log.end(); at < end; at++) {
        visitSlot(state.log.slotAt(at));
      }
    } else {
      IntList ids = new IntList();
      state.list(ids);
      for (int i = 0; i < ids.size; i++) {
        visitSlot(table.slot(ids.items[i]));
      }
    }
    logged = state.log.end();
    for (int i = 0; i < changed.size; i++) {
      int variable = changed.items[i];
      if (sums[variable] != countedSums[variable] && isNew(sums[variable])) {
        variables[variable].count(sums[variable], depth);
      }
      countedSums[variable] = sums[variable];
    }
  }

  private void visitSlot(int slot) {
    int owner = state.owner(slot);
    visitOwner(owner);
    int id = state.id(slot);
    if (slot != owner && id != state.absentId(slot) && isNew(table.high(id) + owner)) {
      FlatCollection.Key key = state.key(slot);
      if (key.collection.isSet) {
        add(partOf(owner).part(Profile.MEMBERS), key.value);
      } else {
        add(entry(partOf(owner), key.value), Objects.requireNonNull(table.value(id)));
      }
    }
  }

  /** Counts the whole value in a slot of the layout. */
  private void visitOwner(int slot) {
    Contents flat = view.flatSlots().contents(slot, false);
    Value held = Objects.requireNonNull(table.value(state.id(slot)));
    long hash = flat == null ? held.high() : flat.hash();
    if (hash == slotHashes[slot]) {
      return;
    }
    int variable = variableOf[slot];
    sums[variable] += Hashes.highTerm(slot + 1, hash) - term(slot);
    slotHashes[slot] = hash;
    if (Layout.isWrapper(held)) {
      add(variables[variable], Layout.unwrap(held));
      return;
    }
    PartCounter part = partOf(slot);
    if (flat == null) {
      add(part, held);
    } else {
      part.count(hash, depth);
      part.measure(Measure.SIZE, flat.size(), depth);
    }
    if (part.level > 0) {
      changed.add(variable);
    }
  }

  /** Returns what a slot has added to its variable's sum. */
  private long term(int slot) {
    return slotHashes[slot] == 0 ? 0 : Hashes.highTerm(slot + 1, slotHashes[slot]);
  }

  private PartCounter partOf(int slot) {
    PartCounter part = slotParts[slot];
    if (part == null) {
      int variable = variableOf[slot];
      FunctionValue shape = layout.shape(variable);
      part = variables[variable];
      if (shape != null) {
        measure(part, shape);
        part = entry(part, shape.key(slot - layout.firstSlot(variable)));
      }
      slotParts[slot] = part;
    }
    return part;
  }

  private void add(PartCounter part, Value value) {
    if (!isNew(value.high() + part.salt)) {
      return;
    }
    part.count(value.high(), depth);
    Value explicit = value.explicit();
    if (explicit instanceof IntValue integer) {
      part.measure(Measure.NUMBER, integer.number, depth);
    } else if (explicit instanceof Atom atom) {
      // Only a string that a step has put together can be ever longer.
      if (atom.rank == Atom.UNRANKED) {
        part.measure(Measure.SIZE, atom.text.length(), depth);
      }
    } else if (part.level == MAX_LEVEL) {
      part.measure(Measure.NESTING, nesting(explicit), depth);
    } else if (explicit instanceof FiniteSet set) {
      part.measure(Measure.SIZE, set.size(), depth);
      for (Value element : set.elements) {
        add(part.part(Profile.MEMBERS), element);
      }
    } else if (explicit instanceof FunctionValue function) {
      measure(part, function);
      for (int i = 0; i < function.values.length; i++) {
        add(entry(part, function.key(i)), function.values[i]);
      }
    }
  }

  /** A record with more fields than another is of another kind, and has not grown. */
  private void measure(PartCounter part, FunctionValue function) {
    if (function.isSequence() || field(function.key(0)) == null) {
      part.measure(Measure.SIZE, function.values.length, depth);
    }
  }

  /** Returns the part for the value at a key, and counts a key that is no field and no index. */
  private PartCounter entry(PartCounter function, Value key) {
    String field = field(key);
    if (field == null && !(key instanceof IntValue)) {
      add(function.part(Profile.MEMBERS), key);
    }
    return function.part(field == null ? ENTRIES : field);
  }

  private @Nullable String field(Value key) {
    return key instanceof StringValue name ? fields.get(name.text) : null;
  }

  /** It goes level by level, since a value may hold another many times over. */
  private static int nesting(Value value) {
    int levels = -1;
    for (Set<Value> level = Set.of(value); !level.isEmpty(); levels++) {
      Set<Value> inner = new HashSet<>();
      for (Value outer : level) {
        if (outer instanceof FiniteSet set) {
          Collections.addAll(inner, set.elements);
        } else if (outer instanceof FunctionValue function) {
          Collections.addAll(inner, function.values);
        }
      }
      level = inner;
    }
    return levels;
  }

  /** Remembers a hash for a while. A value that it has forgotten is still counted only once. */
  private boolean isNew(long hash) {
    int at = (int) (hash >>> (Long.SIZE - RECENT_BITS));
    boolean isNew = recent[at] != hash;
    recent[at] = hash;
    return isNew;
  }

  /** Returns what is new since the last call. */
  List<Profile.Part> take() {
    List<Profile.Part> parts = new ArrayList<>();
    for (PartCounter variable : variables) {
      variable.takeInto(parts);
    }
    return parts;
  }
}
