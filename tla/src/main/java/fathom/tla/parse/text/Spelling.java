package fathom.tla.parse.text;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the word that a user may have meant. */
public final class Spelling {
  private static final int MOST_EDITS = 3;
  private static final int LONGEST_WORD = 100;

  private Spelling() {}

  /** Returns the closest candidate that differs in case, or in about one letter of four. */
  public static @Nullable String nearest(String word, List<String> candidates) {
    if (word.length() > LONGEST_WORD) {
      return null;
    }
    String best = null;
    int least = Math.min(MOST_EDITS, word.length() / 4) + 1;
    for (String candidate : candidates) {
      int edits = edits(word.toUpperCase(Locale.ROOT), candidate.toUpperCase(Locale.ROOT));
      if (edits < least) {
        least = edits;
        best = candidate;
      }
    }
    return best;
  }

  /** Returns a sentence to add to a message, or nothing. */
  public static String hint(@Nullable String meant) {
    return meant == null ? "" : " Did you mean " + meant + "?";
  }

  /** Counts insertions, deletions, changes, and swaps of neighbours. */
  private static int edits(String a, String b) {
    if (Math.abs(a.length() - b.length()) > MOST_EDITS) {
      return Integer.MAX_VALUE;
    }
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
