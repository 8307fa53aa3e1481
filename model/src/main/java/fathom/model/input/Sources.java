package fathom.model.input;

import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * All the text that a check needs, so that any process can load it without a file system.
 *
 * @param root the name of the module to check
 * @param modules the text of each module that is not built in, by name
 * @param configName the config file's name, for messages
 * @param constants {@code NAME=EXPR} overrides, on top of the config
 * @param invariants expressions to check as invariants, on top of the config
 * @param javaOverrides each {@code Module!Operator} that TLC would run from the user's Java code
 * @param javaCode that code, if the user allows it to run
 */
public record Sources(
    String root,
    Map<String, String> modules,
    String configName,
    String config,
    List<String> constants,
    List<String> invariants,
    List<String> javaOverrides,
    JavaCode javaCode,
    CheckRequests requests,
    Inputs inputs) {

  /** Fills in what the records of earlier releases lack. */
  public Sources {
    javaCode = Objects.requireNonNullElse(javaCode, JavaCode.NONE);
    inputs = Objects.requireNonNullElse(inputs, Inputs.NONE);
  }

  /** Returns the same sources with other data. */
  public Sources with(Inputs other) {
    return with(requests, other);
  }

  /** Returns the same sources with other requests and data. */
  public Sources with(CheckRequests asked, Inputs other) {
    return new Sources(
        root,
        modules,
        configName,
        config,
        constants,
        invariants,
        javaOverrides,
        javaCode,
        asked,
        other);
  }

  /** Makes the sources of a spec that has no Java code beside it. */
  public Sources(
      String root,
      Map<String, String> modules,
      String configName,
      String config,
      List<String> constants,
      List<String> invariants) {
    this(
        root,
        modules,
        configName,
        config,
        constants,
        invariants,
        List.of(),
        JavaCode.NONE,
        CheckRequests.NONE,
        Inputs.NONE);
  }
}
