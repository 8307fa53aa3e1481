package fathom.protocol.api;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * A worker that asks to be let in.
 *
 * @param name new each time that it asks
 * @param engine the digest of its code; empty from the first release, which sends none
 * @param host the address that it advertises
 */
public record JoinRequest(String name, String version, String engine, String host, int threads) {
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
  }

  /** The workers that have joined. */
  public record Listing(List<JoinRequest> workers) {}
}
