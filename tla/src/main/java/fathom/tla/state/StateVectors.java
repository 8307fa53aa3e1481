package fathom.tla.state;

import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The ids of the current state, and of a second one: the successor that a step is checked on. The
 * slots of the {@link Layout} come first, and then those of the keys of flat collections. Every
 * change costs the same, however large the state.
 */
public final class StateVectors {
  /** The place in {@link #changedAt} that takes the time of what has not changed. */
  private static final int NOWHERE = 2 * Long.SIZE;

  private static final int SLOT_BITS = Long.SIZE - 1;

  /** The number of slots in the layout. */
  public final int fixedSlots;

  public final ChangeLog log = new ChangeLog();

  /**
   * At each {@link #position}, the {@link SlotTable#ordinal} of the id. The array may be replaced.
   */
  public int[] ordinals;

  /** The current state's fingerprint. */
  public long high;

  public int low;

  /** The fingerprint that {@link #hashAfter} last worked out. */
  public long nextHigh;

  public int nextLow;

  /** It grows with every change of either state. */
  long clock;

  /** The clock at the latest change of the current state. */
  long currentStamp;

  /** For each bit of a {@link Footprint}, in each state, the clock at the latest change there. */
  private final long[] changedAt = new long[2 * Long.SIZE + 1];

  private final SlotTable table;
  private int[] ids;
  private int slotCount;

  /** At the position of each key's slot, the key and the contents that it is part of. */
  private FlatCollection.Key[] keys = new FlatCollection.Key[0];

  private Contents[] contentsAt = new Contents[0];

  /** For each collection, its contents in the current state and then in the second. */
  private final List<Contents> allContents = new ArrayList<>();

  /** The slots in which the second state differs from the current one as of {@link #primedAt}. */
  private final IntList primed = new IntList();

  private long primedAt = -1;

  StateVectors(int fixedSlots, SlotTable table) {
    this.fixedSlots = fixedSlots;
    this.table = table;
    slotCount = fixedSlots;
    ids = new int[2 * fixedSlots];
    ordinals = new int[ids.length];
  }

  public static int position(int slot, boolean second) {
    return 2 * slot + (second ? 1 : 0);
  }

  /** Returns the number of slots, with those of keys. */
  public int slotCount() {
    return slotCount;
  }

  /** Returns a slot's id in the current state. */
  public int id(int slot) {
    return ids[2 * slot];
  }

  int idAt(int position) {
    return ids[position];
  }

  /** Returns the key of a slot that is not in the layout. */
  public FlatCollection.Key key(int slot) {
    return keys[slot];
  }

  /** Returns the id that says that a slot's key is absent. */
  public int absentId(int slot) {
    return keys[slot].absentId;
  }

  /** Returns the slot of the layout that a slot is, or is a part of. */
  public int owner(int slot) {
    return slot < fixedSlots ? slot : keys[slot].collection.slot;
  }

  void add(Contents contents) {
    allContents.add(contents);
  }

  /** Gives a new key the next slot. It is absent in both states. */
  FlatCollection.Key addKey(Value value, Contents current, Contents second) {
    int slot = slotCount++;
    if (slot >= keys.length) {
      keys = Arrays.copyOf(keys, 2 * slot + 16);
      contentsAt = Arrays.copyOf(contentsAt, 2 * keys.length);
      ids = Arrays.copyOf(ids, 2 * keys.length);
      ordinals = Arrays.copyOf(ordinals, ids.length);
    }
    FlatCollection.Key key = current.collection.add(value, slot);
    keys[slot] = key;
    contentsAt[2 * slot] = current;
    contentsAt[2 * slot + 1] = second;
    Arrays.fill(ids, 2 * slot, 2 * slot + 2, key.absentId);
    Arrays.fill(ordinals, 2 * slot, 2 * slot + 2, table.ordinal(key.absentId));
    return key;
  }

  /** Puts ids into the current state, with no jump that depends on whether a slot changes. */
  public void setAll(IntList others) {
    int[] changes = others.items;
    int count = others.size;
    int[] current = ids;
    int[] logged = log.room(count);
    int size = log.size;
    long sumHigh = 0;
    long sumLow = 0;
    long now = ++clock;
    for (int i = 0; i < count; i++) {
      int id = changes[i];
      int slot = table.slot(id);
      int old = current[2 * slot];
      current[2 * slot] = id;
      ordinals[2 * slot] = table.ordinal(id);
      logged[size] = slot;
      int isChanged = -(old ^ id) >>> 31;
      size += isChanged;
      if (slot < fixedSlots) {
        changedAt[NOWHERE - isChanged * (NOWHERE - (slot & SLOT_BITS))] = now;
        sumHigh += table.high(id) - table.high(old);
        sumLow += table.low(id) - table.low(old);
      } else if (old != id) {
        Contents contents = contentsAt[2 * slot];
        changedAt[contents.collection.slot & SLOT_BITS] = now;
        sumHigh -= contents.shareHigh;
        sumLow -= contents.shareLow;
        change(contents, slot, old, id);
        contents.updateShare();
        sumHigh += contents.shareHigh;
        sumLow += contents.shareLow;
      }
    }
    log.size = size;
    high += sumHigh;
    low += (int) sumLow;
    currentStamp = now;
  }

  private void change(Contents contents, int slot, int old, int id) {
    FlatCollection.Key key = keys[slot];
    contents.change(
        key.number,
        id != key.absentId,
        table.high(id) - table.high(old),
        table.low(id) - table.low(old));
  }

  /** Says that something outside the state, which a query may read, has changed. */
  public void forgetAnswers() {
    currentStamp = ++clock;
    changedAt[Footprint.OUTSIDE] = clock;
  }

  /** Whether any slot of a footprint may have changed after a time of the clock. */
  boolean hasChanged(Footprint footprint, long since) {
    return hasChanged(footprint.second, Long.SIZE, since)
        || hasChanged(footprint.current, 0, since);
  }

  private boolean hasChanged(long bits, int offset, long since) {
    for (long rest = bits; rest != 0; rest &= rest - 1) {
      if (changedAt[offset + Long.numberOfTrailingZeros(rest)] > since) {
        return true;
      }
    }
    return false;
  }

  /**
   * Exchanges ids with those in their slots of the current state, so that a second call undoes the
   * first. In between, the state may only be read: its fingerprint and its log are not kept up.
   */
  public void swap(IntList others) {
    currentStamp = ++clock;
    for (int i = 0; i < others.size; i++) {
      int id = others.items[i];
      int slot = table.slot(id);
      int old = ids[2 * slot];
      others.items[i] = old;
      changedAt[owner(slot) & SLOT_BITS] = clock;
      ids[2 * slot] = id;
      ordinals[2 * slot] = table.ordinal(id);
      if (slot >= fixedSlots) {
        change(contentsAt[2 * slot], slot, old, id);
      }
    }
  }

  private void setSecond(int slot, int id) {
    int old = ids[2 * slot + 1];
    if (old != id) {
      ids[2 * slot + 1] = id;
      ordinals[2 * slot + 1] = table.ordinal(id);
      changedAt[Long.SIZE + (owner(slot) & SLOT_BITS)] = ++clock;
      if (slot >= fixedSlots) {
        change(contentsAt[2 * slot + 1], slot, old, id);
      }
    }
  }

  /** Makes the second state the current one with some ids put in. */
  public void prime(int[] changes, int from, int to) {
    if (log.reaches(primedAt)) {
      for (long at = primedAt, end = log.end(); at < end; at++) {
        setSecond(log.slotAt(at), id(log.slotAt(at)));
      }
      for (int i = 0; i < primed.size; i++) {
        setSecond(primed.items[i], id(primed.items[i]));
      }
    } else {
      for (int slot = 0; slot < slotCount; slot++) {
        setSecond(slot, id(slot));
      }
    }
    primedAt = log.end();
    primed.size = 0;
    primeFurther(changes, from, to);
  }

  /** Puts more ids into the second state. */
  public void primeFurther(int[] changes, int from, int to) {
    for (int i = from; i < to; i++) {
      int slot = table.slot(changes[i]);
      if (ids[2 * slot + 1] != changes[i]) {
        primed.add(slot);
        setSecond(slot, changes[i]);
      }
    }
  }

  /**
   * Works out the fingerprint that the current state would have with some ids put in. Those of one
   * collection's keys must stand together.
   */
  public void hashAfter(int[] changes, int from, int to) {
    long sumHigh = high;
    long sumLow = low;
    for (int i = from; i < to; i++) {
      int id = changes[i];
      int slot = table.slot(id);
      if (slot < fixedSlots) {
        int old = ids[2 * slot];
        sumHigh += table.high(id) - table.high(old);
        sumLow += table.low(id) - table.low(old);
        continue;
      }
      Contents contents = contentsAt[2 * slot];
      long valueHigh = contents.high;
      long valueLow = contents.low;
      while (true) {
        int old = ids[2 * table.slot(changes[i])];
        valueHigh += table.high(changes[i]) - table.high(old);
        valueLow += table.low(changes[i]) - table.low(old);
        if (i + 1 == to || contentsAt[2 * table.slot(changes[i + 1])] != contents) {
          break;
        }
        i++;
      }
      sumHigh += contents.shareHigh(valueHigh) - contents.shareHigh;
      sumLow += contents.shareLow(valueLow) - contents.shareLow;
    }
    nextHigh = sumHigh;
    nextLow = (int) sumLow;
  }

  /** Works out, as the next fingerprint, what some slots of the layout add to the current one. */
  public void hashOf(int[] slots) {
    nextHigh = 0;
    nextLow = 0;
    for (int slot : slots) {
      nextHigh += table.high(id(slot));
      nextLow += (int) table.low(id(slot));
    }
    for (int i = 0; i < allContents.size(); i++) {
      Contents contents = allContents.get(i);
      if (!contents.isSecond && Arrays.binarySearch(slots, contents.collection.slot) >= 0) {
        nextHigh += contents.shareHigh;
        nextLow += contents.shareLow;
      }
    }
  }

  /** Appends the ids of the current state, without those of absent keys. */
  public void list(IntList into) {
    for (int slot = 0; slot < fixedSlots; slot++) {
      into.add(id(slot));
    }
    for (int at = 0; at < allContents.size(); at += 2) {
      Contents contents = allContents.get(at);
      IntList members = contents.members();
      for (int i = 0; i < members.size; i++) {
        into.add(id(contents.collection.key(members.items[i]).slot));
      }
    }
  }

  /** Drops all ids and keys. No state is then current. */
  void clear() {
    Arrays.fill(ids, 0);
    Arrays.fill(ordinals, 0);
    Arrays.fill(keys, null);
    slotCount = fixedSlots;
    high = 0;
    low = 0;
    currentStamp = ++clock;
    Arrays.fill(changedAt, clock);
    log.clear();
    for (Contents contents : allContents) {
      contents.clear();
      contents.collection.clear();
    }
  }
}
