package fathom.tla.data;

import java.io.DataOutputStream;
import java.io.IOException;

/** How TLC's {@code ValueOutputStream} begins each value. The parts of a compound one follow. */
public final class BinaryEncoding {
  // The kinds of value, from TLC's ValueConstants.
  static final int BOOLEAN = 0;
  static final int INTEGER = 1;
  static final int STRING = 3;
  static final int RECORD = 4;
  static final int SET = 5;
  static final int TUPLE = 7;
  static final int FUNCTION = 9;
  static final int MODEL_VALUE = 21;
  static final int INTERVAL = 23;
  static final int REFERENCE = 26;

  /** Says of a function that its domain is an interval. */
  static final int ON_INTERVAL = 0;

  /** Says of a function that its keys are listed, and that TLC must sort them. */
  private static final int UNSORTED_KEYS = 2;

  private BinaryEncoding() {}

  public static void truth(boolean value, DataOutputStream out) throws IOException {
    out.writeByte(BOOLEAN);
    out.writeBoolean(value);
  }

  public static void integer(int value, DataOutputStream out) throws IOException {
    out.writeByte(INTEGER);
    out.writeInt(value);
  }

  public static void interval(int from, int to, DataOutputStream out) throws IOException {
    out.writeByte(INTERVAL);
    out.writeInt(from);
    out.writeInt(to);
  }

  /** Writes the model value with a number in the config's order. */
  public static void modelValue(int number, DataOutputStream out) throws IOException {
    out.writeByte(MODEL_VALUE);
    out.writeShort(number);
  }

  public static void string(String text, DataOutputStream out) throws IOException {
    out.writeByte(STRING);
    // The string's place in TLC's tables, which a reader in another run skips.
    out.writeLong(-1);
    out.writeInt(text.length());
    out.writeBytes(text);
  }

  /** A negative size has TLC sort the elements, by its own order of strings. */
  public static void beginSet(int size, DataOutputStream out) throws IOException {
    out.writeByte(SET);
    out.writeInt(-size);
  }

  public static void beginRecord(int size, DataOutputStream out) throws IOException {
    out.writeByte(RECORD);
    out.writeInt(-size);
  }

  /** Begins a tuple, or else a function whose keys and values follow in turn. */
  public static void beginFunction(boolean isTuple, int size, DataOutputStream out)
      throws IOException {
    out.writeByte(isTuple ? TUPLE : FUNCTION);
    if (size > Short.MAX_VALUE) {
      out.writeInt(-size);
    } else {
      out.writeShort(size);
    }
    if (!isTuple) {
      out.writeByte(UNSORTED_KEYS);
    }
  }
}
