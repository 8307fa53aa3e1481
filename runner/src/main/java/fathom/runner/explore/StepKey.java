package fathom.runner.explore;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.Trace;
import fathom.model.encoding.Digest;
import fathom.report.export.SavedTrace;
import fathom.tla.replay.ReplayOutcome;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Names a step of a path in a way that outlasts the process and a change to the spec.
 *
 * @param hasChoices false for a step from a file, which does not say what it chose
 * @param values a digest of each variable's value after the step
 */
record StepKey(
    String call, boolean hasChoices, List<Trace.Term> choices, Map<String, String> values)
    implements ReplayOutcome.Saved {
  private static final int DIGEST_BYTES = 8;

  StepKey {
    call = Objects.requireNonNullElse(call, "");
  }

  static StepKey of(Trace.Step step) {
    Map<String, String> values = new TreeMap<>();
    step.variables().forEach(it -> values.put(it.name(), digest(SavedTrace.canonical(it.itf()))));
    return new StepKey(step.call(), true, step.choices(), values);
  }

  static StepKey of(SavedTrace.State state) {
    Map<String, String> values = new TreeMap<>(state.values());
    values.replaceAll((name, canonical) -> digest(canonical));
    return new StepKey(state.call(), false, List.of(), values);
  }

  private static String digest(String text) {
    return HexFormat.of().formatHex(Digest.sha256(text.getBytes(UTF_8)), 0, DIGEST_BYTES);
  }

  @Nullable List<Trace.Term> knownChoices() {
    return hasChoices ? choices : null;
  }

  @Override
  public boolean allows(String variable, String itf) {
    String saved = values.get(variable);
    return saved == null || saved.equals(digest(SavedTrace.canonical(itf)));
  }
}
