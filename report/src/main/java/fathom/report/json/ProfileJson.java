package fathom.report.json;

import com.fasterxml.jackson.core.JsonGenerator;
import fathom.model.Place;
import fathom.model.Profile;
import fathom.report.profile.ProfileFindings;
import fathom.report.profile.ValueGrowth;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields that {@code --profile} adds to the result file. */
record ProfileJson(JsonGenerator json, ProfileFindings profile, Places places) {
  private static final int MAX_POINTS = 64;

  /** Writes the field of a place, as the rest of the file does. */
  interface Places {
    void write(@Nullable Place place) throws IOException;
  }

  void write() throws IOException {
    parts("variables", profile.variables());
    json.writeObjectFieldStart("profile");
    json.writeNumberField("states", profile.states());
    json.writeNumberField("samples", profile.samples());
    seconds("seconds", profile.nanos());
    json.writeObjectFieldStart("activities");
    for (ProfileFindings.ActivityTime time : profile.activities()) {
      seconds(word(time.activity()), time.nanos());
    }
    json.writeEndObject();
    actions();
    definitions();
    json.writeEndObject();
  }

  private void parts(String field, List<ValueGrowth> parts) throws IOException {
    json.writeArrayFieldStart(field);
    for (ValueGrowth part : parts) {
      json.writeStartObject();
      json.writeStringField("name", part.name());
      json.writeNumberField("values", part.values());
      json.writeBooleanField("exact", part.isExact());
      json.writeBooleanField("seemsUnbounded", part.seemsUnbounded());
      Profile.Peak largest = part.largest();
      if (largest != null) {
        json.writeObjectFieldStart("largest");
        json.writeNumberField(word(largest.measure()), largest.amount());
        json.writeNumberField("depth", largest.depth());
        json.writeEndObject();
      }
      json.writeArrayFieldStart("growth");
      for (ValueGrowth.Point point : part.curve(profile.wholeDepth(), MAX_POINTS)) {
        json.writeArray(new long[] {point.depth(), point.values()}, 0, 2);
      }
      json.writeEndArray();
      parts("parts", part.parts());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void actions() throws IOException {
    json.writeArrayFieldStart("actions");
    for (ProfileFindings.ActionTime time : profile.actions()) {
      json.writeStartObject();
      json.writeStringField("name", time.use().action());
      seconds("evaluatingSeconds", time.evaluatingNanos());
      seconds("successorSeconds", time.successorNanos());
      places.write(time.place());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void definitions() throws IOException {
    json.writeArrayFieldStart("definitions");
    for (Profile.Site time : profile.definitions()) {
      json.writeStartObject();
      json.writeStringField("name", time.definition());
      seconds("seconds", time.nanos());
      seconds("ownSeconds", time.ownNanos());
      places.write(time.place());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void seconds(String field, long nanos) throws IOException {
    json.writeNumberField(field, (double) Math.round((double) nanos / 1e6) / 1000);
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
