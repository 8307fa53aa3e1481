package fathom.tla.explain;

import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.runtime.ExplanationNotes;
import fathom.tla.step.ErrorReporter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Puts the notes of compiled code into the words of the spec. */
final class NoteReasons {
  private final ErrorReporter texts;
  private final Map<Place, String> comments = new HashMap<>();

  NoteReasons(ErrorReporter texts) {
    this.texts = texts;
  }

  List<Trace.Reason> of(List<ExplanationNotes.Note> notes, int indent) {
    List<Trace.Reason> reasons = new ArrayList<>();
    Map<String, String> shown = new HashMap<>();
    for (ExplanationNotes.Note note : notes) {
      ExplanationNotes.Topic topic = note.topic();
      Place formula = topic.place();
      Place definition = topic.definition();
      List<Trace.Term> values = new ArrayList<>();
      for (int i = 0; i < note.values().size(); i++) {
        String text = texts.quote(topic.subjects().get(i));
        String value = note.values().get(i);
        if (formula == null) {
          shown.put(text, value);
        }
        if (formula == null
            || !(value.equals(shown.get(text)) || value.equals(text) || value.isEmpty())) {
          values.add(new Trace.Term(text, value));
        }
      }
      Place place = formula == null ? topic.subjects().get(0) : formula;
      reasons.add(
          new Trace.Reason(
              indent + topic.depth(),
              formula == null ? "" : texts.quote(formula),
              topic.truth(),
              values,
              Objects.requireNonNullElse(definition, place),
              definition == null ? "" : comment(definition)));
    }
    return reasons;
  }

  String comment(Place definition) {
    return comments.computeIfAbsent(definition, place -> Comments.above(texts.texts(), place));
  }
}
