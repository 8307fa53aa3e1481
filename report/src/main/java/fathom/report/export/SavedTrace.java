package fathom.report.export;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import fathom.report.text.TextFormat;
import fathom.tla.replay.ReplayOutcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A trace as read from an ITF file or from a result file.
 *
 * @param variables the names that its first state has
 * @param loop for a lasso, the index of the state that follows the last one
 */
public record SavedTrace(List<State> states, Set<String> variables, @Nullable Integer loop) {
  private static final int MAX_BYTES = 64 << 20;
  private static final ObjectMapper MAPPER = new ObjectMapper();

  /**
   * Reads a file.
   *
   * @param pick which of a result file's traces, from 1
   */
  public static SavedTrace read(Path file, int pick) throws IOException {
    byte[] bytes;
    try (var in = Files.newInputStream(file)) {
      bytes = in.readNBytes(MAX_BYTES + 1);
    } catch (IOException e) {
      throw new IOException("cannot read " + file + ": " + TextFormat.reason(e), e);
    }
    return parse(bytes, file.toString(), pick);
  }

  /** Does that with the contents of a file, given its name. */
  public static SavedTrace parse(byte[] bytes, String file, int pick) throws IOException {
    JsonNode root = json(bytes, file);
    List<State> states = new ArrayList<>();
    JsonNode loop = root.path("loop");
    if (root.has("verdict")) {
      List<JsonNode> traces = new ArrayList<>();
      root.path("violations").forEach(traces::add);
      root.path("reached").forEach(traces::add);
      if (pick > traces.size()) {
        throw new IOException(file + " has " + TextFormat.count(traces.size(), "trace"));
      }
      loop = traces.get(pick - 1).path("loop");
      for (JsonNode step : traces.get(pick - 1).path("trace")) {
        JsonNode values = step.path(step.has("variables") ? "variables" : "state");
        states.add(State.of(step.path("call").asText(), values));
      }
    } else {
      for (JsonNode state : root.path("states")) {
        states.add(State.of(state.at("/#meta/action").asText(), state));
      }
    }
    if (states.isEmpty() || states.stream().anyMatch(state -> state.values().isEmpty())) {
      throw new IOException(file + " is not a trace: it needs `states`, each with its variables");
    }
    boolean isLasso = !loop.isMissingNode() && !loop.isNull();
    if (isLasso && !(loop.isInt() && loop.asInt() >= 0 && loop.asInt() < states.size())) {
      throw new IOException(
          file + ": `loop` must be the index of a state, from 0 to " + (states.size() - 1));
    }
    return new SavedTrace(
        List.copyOf(states), states.get(0).values().keySet(), isLasso ? loop.asInt() : null);
  }

  private static JsonNode json(byte[] bytes, String file) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw new IOException(file + " is larger than the limit of " + (MAX_BYTES >> 20) + " MiB");
    }
    try {
      return MAPPER.readTree(bytes);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String place = at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr();
      throw new IOException(file + place + ": this is not valid JSON", e);
    }
  }

  /** A state, with the {@link #canonical(String) canonical} text of each value. */
  public record State(String call, Map<String, String> values) implements ReplayOutcome.Saved {
    static State of(String call, JsonNode state) {
      Map<String, String> values = new HashMap<>();
      state.properties().forEach(field -> values.put(field.getKey(), canonical(field.getValue())));
      values.remove("#meta");
      return new State(call, values);
    }

    @Override
    public boolean allows(String variable, String itf) {
      String saved = values.get(variable);
      return saved == null || saved.equals(canonical(itf));
    }
  }

  /** Returns a text that is the same for all ways of writing a value in ITF. */
  public static String canonical(String itf) {
    try {
      return canonical(MAPPER.readTree(itf));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Gives equal values the same text. A changed spec may order a set otherwise, and to TLA+ a list,
   * a tuple, a record and a map are all functions.
   */
  private static String canonical(JsonNode value) {
    Set<String> parts = new TreeSet<>();
    if (value.has("#bigint")) {
      return value.get("#bigint").asText();
    } else if (value.has("#tup")) {
      return canonical(value.get("#tup"));
    } else if (value.has("#set")) {
      value.get("#set").forEach(element -> parts.add(canonical(element)));
      return "{" + String.join(",", parts) + "}";
    } else if (value.has("#map")) {
      value
          .get("#map")
          .forEach(pair -> parts.add(canonical(pair.path(0)) + ":" + canonical(pair.path(1))));
    } else if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        parts.add((i + 1) + ":" + canonical(value.get(i)));
      }
    } else if (value.isObject()) {
      for (var field : value.properties()) {
        parts.add(TextNode.valueOf(field.getKey()) + ":" + canonical(field.getValue()));
      }
    } else {
      return value.toString();
    }
    return "(" + String.join(",", parts) + ")";
  }
}
