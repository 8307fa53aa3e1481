package fathom.report.suite;

import org.jspecify.annotations.Nullable;

/**
 * What a suite expects of one check.
 *
 * @param place the file and the line of the check's entry
 * @param outcome {@link #PASS}, the rule that must break, or a verdict such as {@code deadlock}
 * @param after the action that must come last in one of the shortest traces
 */
public record ExpectedResult(String name, String place, String outcome, @Nullable String after) {
  public static final String PASS = "pass";

  String inWords() {
    return after == null ? outcome : outcome + " after " + after;
  }
}
