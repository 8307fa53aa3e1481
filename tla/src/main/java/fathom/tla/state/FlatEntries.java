package fathom.tla.state;

import fathom.tla.value.EntrySet;
import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.IntValue;
import fathom.tla.value.SetValue;
import fathom.tla.value.Value;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link FlatCollection} in one of the two states, as compiled code reads it. */
public final class FlatEntries extends SlotEntries implements ScannableEntries {
  private static final int NO_BAG = 1;

  public final Contents contents;
  private final FlatCollection collection;
  private final StateVectors state;
  private final SlotTable table;
  private final ReadLog reads;
  private final Function<Value, FlatCollection.@Nullable Key> keys;
  private final Query.Scan scan;
  private final Query size;
  private final Query bagSize;
  private final Query isBag;
  private Query whole;
  private Query domain;

  /** Makes the entries, given how to find or add a key. */
  FlatEntries(
      Contents contents,
      StateVectors state,
      SlotTable table,
      ReadLog reads,
      Function<Value, FlatCollection.@Nullable Key> keys) {
    this.contents = contents;
    this.state = state;
    this.table = table;
    this.reads = reads;
    this.keys = keys;
    collection = contents.collection;
    scan = new Query.Scan(contents);
    size = new Summary(Summary.Kind.SIZE);
    bagSize = new Summary(Summary.Kind.BAG_SIZE);
    isBag = new Summary(Summary.Kind.IS_BAG);
    whole = new Summary(Summary.Kind.WHOLE);
    domain = collection.isSet ? whole : new Summary(Summary.Kind.DOMAIN);
  }

  /** Frees the numbers of all the values so far. The epoch must end too. */
  void clear() {
    whole = new Summary(Summary.Kind.WHOLE);
    domain = collection.isSet ? whole : new Summary(Summary.Kind.DOMAIN);
  }

  @Override
  public boolean isSet() {
    return collection.isSet;
  }

  @Override
  int slotOf(Value key) {
    FlatCollection.Key known = keys.apply(key);
    return known == null ? NO_SLOT : known.slot;
  }

  @Override
  @Nullable Value at(int slot) {
    int position = StateVectors.position(slot, contents.isSecond);
    reads.add(position);
    return table.value(state.idAt(position));
  }

  private Value valueOf(FlatCollection.Key key) {
    int id = state.idAt(StateVectors.position(key.slot, contents.isSecond));
    return Objects.requireNonNull(table.value(id));
  }

  @Override
  Value keyOf(int slot) {
    return state.key(slot).value;
  }

  @Override
  boolean hasVaryingDomain() {
    return true;
  }

  @Override
  public boolean isOfState() {
    return !contents.isSecond;
  }

  @Override
  public int size() {
    return reads.ask(size) - 1;
  }

  @Override
  public SetValue domain() {
    return new EntrySet(this);
  }

  /** Returns the numbers of the keys, and has the run depend on which they are. */
  IntList readMembers() {
    dependOn(domain);
    return contents.members();
  }

  /** Numbering a value takes memory, so it is spared where nothing is recorded. */
  private void dependOn(Query query) {
    if (reads.isRecording()) {
      reads.ask(query);
    }
  }

  /** Whether the run so far depends on the whole value. */
  boolean wasReadWhole() {
    return whole.wasRead;
  }

  @Override
  public FiniteSet listKeys() {
    dependOn(domain);
    Value listed = listed();
    return listed instanceof FiniteSet set ? set : ((FunctionValue) listed).domain().explicit();
  }

  @Override
  public Value list() {
    dependOn(whole);
    return listed();
  }

  private Value listed() {
    if (contents.listed == null) {
      FlatCollection.Key[] sorted = collection.sorted(contents.members());
      FiniteSet set = FlatCollection.setOf(sorted);
      Value[] values = new Value[collection.isSet ? 0 : sorted.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = valueOf(sorted[i]);
      }
      contents.listed = collection.isSet ? set : FunctionValue.of(set, values);
    }
    return contents.listed;
  }

  @Override
  public boolean isSurelyBag() {
    return !isSet() && reads.ask(isBag) != NO_BAG;
  }

  @Override
  public int bagSize() {
    return isSet() ? -1 : reads.ask(bagSize) - NO_BAG - 1;
  }

  @Override
  public Query.Scan scan() {
    return scan;
  }

  @Override
  public boolean includes(Value key) {
    return true;
  }

  /** A query about all the entries together. */
  private final class Summary extends Query {
    enum Kind {
      SIZE,
      BAG_SIZE,
      IS_BAG,
      DOMAIN,
      WHOLE
    }

    private final Kind kind;
    private final Numbering numbers = new Numbering(table);

    Summary(Kind kind) {
      super(new Footprint().add(collection.slot, contents.isSecond));
      this.kind = kind;
    }

    @Override
    public int slot() {
      return collection.slot;
    }

    @Override
    protected int compute() {
      return switch (kind) {
        case SIZE -> contents.size + 1;
        case BAG_SIZE -> sumOfCopies();
        case IS_BAG -> Math.min(bagSize.answer(state), NO_BAG + 1);
        case DOMAIN -> numbers.of(collection, contents.members());
        case WHOLE -> numbers.of(contents.high, contents.low);
      };
    }

    private int sumOfCopies() {
      IntList members = contents.members();
      long sum = NO_BAG + 1;
      for (int i = 0; i < members.size; i++) {
        if (!(valueOf(collection.key(members.items[i])) instanceof IntValue copies)
            || copies.number <= 0) {
          return NO_BAG;
        }
        sum += copies.number;
      }
      return sum > Integer.MAX_VALUE ? NO_BAG : (int) sum;
    }
  }
}
