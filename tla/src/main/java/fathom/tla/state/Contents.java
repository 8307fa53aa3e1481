package fathom.tla.state;

import fathom.tla.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Which keys a {@link FlatCollection} has in one state, as a bit set, and the hash of its value.
 */
public final class Contents {
  public final FlatCollection collection;

  /** Whether this is of the second state. */
  public final boolean isSecond;

  /** A bit for each key's number. No one else may change it. */
  public long[] bits = new long[1];

  int size;

  /** The hash of the whole value. */
  long high;

  long low;

  /** What the entries add to the state's fingerprint, beyond the term of the empty value. */
  long shareHigh;

  int shareLow;

  /** The whole value, until the next change. */
  @Nullable Value listed;

  private final long emptyHigh;
  private final long emptyLow;
  private final IntList members = new IntList();
  private boolean hasMembers;

  Contents(FlatCollection collection, boolean isSecond) {
    this.collection = collection;
    this.isSecond = isSecond;
    emptyHigh = SlotTable.highTerm(collection.slot, collection.empty().high());
    emptyLow = SlotTable.lowTerm(collection.slot, collection.empty().low());
    clear();
  }

  public int size() {
    return size;
  }

  /** Returns the {@link Value#high} of the whole value. */
  public long hash() {
    return high;
  }

  long shareHigh(long valueHigh) {
    return SlotTable.highTerm(collection.slot, valueHigh) - emptyHigh;
  }

  int shareLow(long valueLow) {
    return (int) (SlotTable.lowTerm(collection.slot, valueLow) - emptyLow);
  }

  /** Notes the change of a key's entry, and by how much its term has grown. */
  void change(int number, boolean isPresent, long moreHigh, long moreLow) {
    int word = number >>> 6;
    if (word >= bits.length) {
      bits = Arrays.copyOf(bits, word + 1 + word / 8);
    }
    if (isPresent != ((bits[word] & (1L << number)) != 0)) {
      bits[word] ^= 1L << number;
      size += isPresent ? 1 : -1;
      hasMembers = false;
    }
    high += moreHigh;
    low += moreLow;
    listed = null;
  }

  void updateShare() {
    shareHigh = shareHigh(high);
    shareLow = shareLow(low);
  }

  /** Returns the numbers of the keys that are present. The list is valid until the next call. */
  public IntList members() {
    if (!hasMembers) {
      members.size = 0;
      members.reserve(size);
      for (int word = 0; members.size < size; word++) {
        for (long rest = bits[word]; rest != 0; rest &= rest - 1) {
          members.items[members.size++] = word << 6 | Long.numberOfTrailingZeros(rest);
        }
      }
      hasMembers = true;
    }
    return members;
  }

  void clear() {
    bits = new long[1];
    size = 0;
    high = collection.empty().high();
    low = collection.empty().low();
    shareHigh = 0;
    shareLow = 0;
    listed = null;
    hasMembers = false;
  }
}
