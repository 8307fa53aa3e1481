package fathom.transport.pekko;

import java.io.ByteArrayOutputStream;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Puts together the parts that one peer sends. It gives each value at most once, however often and
 * in whatever order its parts arrive, and never after one with a higher sequence number.
 */
public final class MessageAssembler {
  private final SortedMap<Integer, byte[]> parts = new TreeMap<>();
  private long awaited = 1;

  /** Takes a part, and returns the whole value if that was the last one missing. */
  public Optional<byte[]> add(ControlMessage.Part part) {
    if (part.sequence() < awaited) {
      return Optional.empty();
    }
    if (part.sequence() > awaited) {
      awaited = part.sequence();
      parts.clear();
    }
    parts.put(part.index(), part.bytes());
    if (parts.size() < part.count()) {
      return Optional.empty();
    }
    var whole = new ByteArrayOutputStream();
    parts.values().forEach(whole::writeBytes);
    parts.clear();
    awaited++;
    return Optional.of(whole.toByteArray());
  }
}
