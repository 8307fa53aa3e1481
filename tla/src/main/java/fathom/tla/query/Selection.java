package fathom.tla.query;

import fathom.tla.state.FlatCollection;
import fathom.tla.state.FlatEntries;
import fathom.tla.state.IntList;
import fathom.tla.state.Numbering;
import fathom.tla.state.Query;
import fathom.tla.state.ScannableEntries;
import fathom.tla.state.StateView;
import fathom.tla.value.BoolValue;
import fathom.tla.value.Entries;
import fathom.tla.value.EntrySet;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * {@code {x \in S : P(x)}} for a flat collection S. A run depends on no more of it than it uses:
 * its size, one element, or all of them.
 */
final class Selection implements ScannableEntries {
  /** Its answer says whether P has a value for every element, and must be asked first. */
  final ElementQuery test;

  private final FlatEntries base;
  private final StateView view;
  private final boolean readsSecond;
  private final Query size;
  private final Query whole;
  private final Map<Value, Query> memberships = new HashMap<>();

  Selection(ElementQuery test, FlatEntries base, StateView view, boolean readsSecond) {
    this.test = test;
    this.base = base;
    this.view = view;
    this.readsSecond = readsSecond;
    Numbering numbers = new Numbering(view.table());
    size = query(keys -> keys.size + 1);
    whole = query(keys -> numbers.of(base.contents.collection, keys));
  }

  private IntList keys() {
    test.answer(view.vectors);
    return test.counted;
  }

  private Query query(ToIntFunction<IntList> ofKeys) {
    return new Query(test.footprint) {
      @Override
      protected int compute() {
        return ofKeys.applyAsInt(keys());
      }
    };
  }

  @Override
  public boolean isSet() {
    return true;
  }

  @Override
  public boolean isOfState() {
    return !readsSecond;
  }

  @Override
  public @Nullable Value find(Value key) {
    return list().contains(key) ? BoolValue.TRUE : null;
  }

  @Override
  public @Nullable Entries with(Value key, @Nullable Value value) {
    return null;
  }

  @Override
  public int size() {
    return view.reads.ask(size) - 1;
  }

  @Override
  public SetValue domain() {
    return new EntrySet(this);
  }

  @Override
  public FiniteSet listKeys() {
    if (view.reads.isRecording()) {
      view.reads.ask(whole);
    }
    return FlatCollection.setOf(base.contents.collection.sorted(keys()));
  }

  @Override
  public FiniteSet list() {
    return listKeys();
  }

  @Override
  public Query.Scan scan() {
    return base.scan();
  }

  @Override
  public boolean includes(Value key) {
    return view.reads.ask(memberships.computeIfAbsent(key, this::membership)) == 2;
  }

  private Query membership(Value key) {
    view.table().charge(128);
    return query(
        keys -> {
          for (int i = 0; i < keys.size; i++) {
            if (base.contents.collection.key(keys.items[i]).value.equals(key)) {
              return 2;
            }
          }
          return 1;
        });
  }
}
