package fathom.report.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import fathom.model.Trace;
import fathom.protocol.Result.Violation;
import fathom.report.text.EscapingWriter;
import fathom.report.text.TraceView;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/** Writes a trace in the Informal Trace Format of Apalache and Quint. */
final class Itf {
  private Itf() {}

  static void write(Path spec, Violation violation, Writer out) throws IOException {
    write(spec, TraceView.headline(violation), violation.trace(), out);
  }

  static void write(Path spec, String description, Trace trace, Writer out) throws IOException {
    var text = new EscapingWriter(out);
    var factory = new JsonFactory();
    try (JsonGenerator json = factory.createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeObjectFieldStart("#meta");
      json.writeStringField("format", "ITF");
      json.writeStringField("source", String.valueOf(spec.getFileName()));
      json.writeStringField("description", description);
      json.writeEndObject();
      json.writeArrayFieldStart("vars");
      for (Trace.Variable variable :
          trace.steps().isEmpty() ? List.<Trace.Variable>of() : trace.steps().get(0).variables()) {
        json.writeString(variable.name());
      }
      json.writeEndArray();
      json.writeArrayFieldStart("states");
      for (int i = 0; i < trace.steps().size(); i++) {
        state(factory, json, i, trace.steps().get(i));
      }
      json.writeEndArray();
      if (trace.loop() != null) {
        json.writeNumberField("loop", trace.loop());
      }
      json.writeEndObject();
    }
    out.write('\n');
  }

  private static void state(JsonFactory factory, JsonGenerator json, int index, Trace.Step step)
      throws IOException {
    json.writeStartObject();
    json.writeObjectFieldStart("#meta");
    json.writeNumberField("index", index);
    json.writeStringField("action", step.call());
    json.writeEndObject();
    for (Trace.Variable variable : step.variables()) {
      json.writeFieldName(variable.name());
      json.writeRawValue(withBigInts(factory, variable.itf()));
    }
    json.writeEndObject();
  }

  /** The format allows {@code #bigint} for every integer, and Quint writes no other kind. */
  private static String withBigInts(JsonFactory factory, String itf) throws IOException {
    var text = new StringWriter();
    try (JsonParser in = factory.createParser(itf);
        JsonGenerator out = factory.createGenerator(text)) {
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        if (token == JsonToken.VALUE_NUMBER_INT) {
          out.writeStartObject();
          out.writeStringField("#bigint", in.getText());
          out.writeEndObject();
        } else {
          out.copyCurrentEvent(in);
        }
      }
    }
    return text.toString();
  }
}
