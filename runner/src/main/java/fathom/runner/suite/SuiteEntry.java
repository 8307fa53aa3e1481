package fathom.runner.suite;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One check of a suite. An entry of the file that sweeps becomes several.
 *
 * @param place the file and the line of the entry
 * @param arguments what {@code fathom check} would be given
 * @param expected {@link #PASS}, the rule that must break, or a verdict such as {@code deadlock}
 * @param after the action that must come last in one of the shortest traces
 */
public record SuiteEntry(
    String name, String place, List<String> arguments, String expected, @Nullable String after) {
  static final String PASS = "pass";

  /** Puts the expected result in words. */
  String expectation() {
    return after == null ? expected : expected + " after " + after;
  }
}
