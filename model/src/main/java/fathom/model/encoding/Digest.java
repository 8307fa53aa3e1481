package fathom.model.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * A 64-bit hash of numbers and texts, which is the same in every process. It tells builds and
 * models apart that differ by accident, and is no defence against forgery. SHA-256 would add the
 * loading of a security provider to the start of every check.
 */
public final class Digest {
  private long value;

  /** Adds a number, through the finaliser of SplitMix64. */
  public Digest add(long number) {
    long mixed = value + number + 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
    value = mixed ^ (mixed >>> 31);
    return this;
  }

  /** Adds a text by two checksums, which are quick even before the JIT has compiled anything. */
  public Digest add(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    var high = new CRC32();
    var low = new CRC32C();
    high.update(bytes);
    low.update(bytes);
    return add(high.getValue() << 32 | low.getValue());
  }

  public long value() {
    return value;
  }

  /** The value, as 16 hexadecimal digits. */
  public String hex() {
    return HexFormat.of().toHexDigits(value);
  }

  /** Returns the SHA-256 of some bytes, for where a collision must be out of reach. */
  public static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
