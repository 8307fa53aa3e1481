package fathom.tla.parse.config;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;

/** A token of a config. The last one of a file has no text. */
public record ConfigToken(String text, Place place) {
  private static final int MOST_SHOWN_CHARS = 100;

  public boolean is(String other) {
    return text.equals(other);
  }

  boolean isEnd() {
    return text.isEmpty();
  }

  public SpecException fault(String message) {
    // A file that is no config may be one very long word.
    String brief =
        text.length() <= MOST_SHOWN_CHARS
            ? message
            : message.replace(text, text.substring(0, MOST_SHOWN_CHARS) + "...");
    return new SpecException(Outcome.CONFIG_ERROR, brief, place);
  }

  /** Returns the word as a message shows it. */
  String shown() {
    return isEnd() ? "the end of the file" : text;
  }
}
