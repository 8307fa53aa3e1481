package fathom.protocol.api;

import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A worker that asks to be let in.
 *
 * @param name new each time that it asks
 * @param engine the digest of its code; empty from the first release, which sends none
 * @param host the address that it advertises
 * @param sideKey what a worker and its side process have in common, through any restart of either;
 *     null from a worker that has no memory for one
 * @param isSide whether this is the side process
 */
public record JoinRequest(
    String name,
    String version,
    String engine,
    String host,
    int threads,
    @Nullable String sideKey,
    boolean isSide) {
  private static final Pattern WORD = Pattern.compile("[\\w.:%+#\\[\\]-]{1,300}");

  public JoinRequest {
    for (String word : new String[] {name, version, host}) {
      if (word == null || !WORD.matcher(word).matches()) {
        throw new IllegalArgumentException(
            "a name, a version and a host are needed, as plain words");
      }
    }
    engine = Objects.requireNonNullElse(engine, "");
    if (!engine.matches("[0-9a-f]{0,64}")) {
      throw new IllegalArgumentException("the engine must be a digest in hexadecimal");
    }
    if (sideKey == null ? isSide : !WORD.matcher(sideKey).matches()) {
      throw new IllegalArgumentException("a side process needs a sideKey, as a plain word");
    }
  }
}
