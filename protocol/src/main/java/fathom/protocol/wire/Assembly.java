package fathom.protocol.wire;

import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Puts together the parts that one peer sends. It gives each value once, in the order of their
 * sequence numbers, however often and in whatever order its parts arrive.
 */
public final class Assembly {
  private final SortedMap<Integer, byte[]> parts = new TreeMap<>();
  private long completed;

  /** Takes a part, and returns the whole value if that was the last one missing. */
  public Optional<byte[]> add(Message.Part part) {
    if (part.sequence() != completed + 1) {
      return Optional.empty();
    }
    parts.put(part.index(), part.bytes());
    if (parts.size() < part.count()) {
      return Optional.empty();
    }
    var whole = new ByteArrayOutputStream();
    parts.values().forEach(whole::writeBytes);
    parts.clear();
    completed++;
    return Optional.of(whole.toByteArray());
  }
}
