package fathom.report.tlc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import fathom.model.Place;
import fathom.model.Trace;
import java.io.IOException;
import java.util.Objects;

/** A trace as {@code -dumpTrace json} writes it: numbered states, and the actions between them. */
public final class TraceDump {
  private final ObjectMapper mapper = new ObjectMapper();

  private TraceDump() {}

  public static String render(Trace trace) throws IOException {
    return new TraceDump().dump(trace).toString() + "\n";
  }

  private ObjectNode dump(Trace trace) throws IOException {
    ObjectNode root = mapper.createObjectNode();
    ObjectNode graph = root.putObject("counterexample");
    ArrayNode actions = graph.putArray("action");
    ArrayNode states = graph.putArray("state");
    ArrayNode names = root.putArray("vars");
    for (Trace.Step step : trace.steps()) {
      ArrayNode numbered = mapper.createArrayNode().add(states.size() + 1);
      ObjectNode state = numbered.addObject();
      for (Trace.Variable variable : step.state()) {
        state.set(variable.name(), plain(mapper.readTree(variable.itf())));
      }
      if (states.isEmpty()) {
        step.state().forEach(variable -> names.add(variable.name()));
      } else {
        actions.addArray().add(states.get(states.size() - 1)).add(action(step)).add(numbered);
      }
      states.add(numbered);
    }
    Integer loop = trace.loop();
    if (loop != null) {
      // TLC names stuttering after the step that came before it.
      Trace.Step back = Objects.requireNonNullElse(trace.closing(), trace.steps().get(loop));
      actions.addArray().add(states.get(states.size() - 1)).add(action(back)).add(states.get(loop));
    }
    return root;
  }

  private ObjectNode action(Trace.Step step) {
    ObjectNode action = mapper.createObjectNode().put("name", step.action());
    if (step.move() != null) {
      Place place = step.move().actionPlace();
      action
          .putObject("location")
          .put("beginLine", place.line())
          .put("beginColumn", place.column())
          .put("endLine", place.endLine())
          .put("endColumn", place.endColumn())
          .put("module", TlcNotation.module(place));
    }
    return action;
  }

  /** TLC writes a set as an array, and any function but a sequence as an object. */
  private JsonNode plain(JsonNode itf) {
    if (itf.has("#set") || itf.isArray()) {
      ArrayNode items = mapper.createArrayNode();
      (itf.isArray() ? itf : itf.get("#set")).forEach(item -> items.add(plain(item)));
      return items;
    }
    ObjectNode fields = mapper.createObjectNode();
    if (itf.has("#map")) {
      for (JsonNode pair : itf.get("#map")) {
        JsonNode key = plain(pair.get(0));
        fields.set(key.isTextual() ? key.asText() : key.toString(), plain(pair.get(1)));
      }
    } else {
      itf.properties().forEach(field -> fields.set(field.getKey(), plain(field.getValue())));
    }
    return itf.isObject() ? fields : itf;
  }
}
