package fathom.model.front;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;

/** A token of a config. The last one of a file has no text. */
record Word(String text, Place place) {
  boolean is(String other) {
    return text.equals(other);
  }

  boolean isEnd() {
    return text.isEmpty();
  }

  SpecException fault(String message) {
    return new SpecException(Outcome.CONFIG_ERROR, message, place);
  }

  /** Returns the word as a message shows it. */
  String shown() {
    return isEnd() ? "the end of the file" : text;
  }
}
