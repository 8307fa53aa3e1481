package fathom.protocol.api;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A worker that asks to be let in.
 *
 * @param name new each time that it asks
 * @param host the address that it advertises
 */
public record Applicant(String name, String version, String host, int threads) {
  private static final Pattern WORD = Pattern.compile("[\\w.:%+#\\[\\]-]{1,300}");

  public Applicant {
    for (String word : new String[] {name, version, host}) {
      if (word == null || !WORD.matcher(word).matches()) {
        throw new IllegalArgumentException(
            "a name, a version and a host are needed, as plain words");
      }
    }
  }

  /** The workers that have joined. */
  public record Listing(List<Applicant> workers) {}
}
