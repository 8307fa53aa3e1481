package fathom.tla.parse.config;

import fathom.tla.parse.text.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keywords of a config. */
public enum Keyword {
  CONSTANT("CONSTANTS"),
  SPECIFICATION(null),
  INIT(null),
  NEXT(null),
  INVARIANT("INVARIANTS"),
  PROPERTY("PROPERTIES"),
  CONSTRAINT("CONSTRAINTS"),
  ACTION_CONSTRAINT("ACTION_CONSTRAINTS"),
  POSTCONDITION("POSTCONDITIONS"),
  SYMMETRY(null),
  VIEW(null),
  ALIAS(null),
  CHECK_DEADLOCK(null),
  /** It has no plural, but takes a list. */
  _POSSIBLE("_POSSIBLE"),
  /** It only steers a kind of simulation that Fathom does not have. */
  _RL_REWARD(null);

  /** Keywords of TLC that Fathom lacks. */
  static final Set<String> UNSUPPORTED = Set.of("_PERIODIC");

  private final @Nullable String plural;

  Keyword(@Nullable String plural) {
    this.plural = plural;
  }

  static @Nullable Keyword of(String text) {
    for (Keyword keyword : values()) {
      if (text.equals(keyword.name()) || text.equals(keyword.plural)) {
        return keyword;
      }
    }
    return null;
  }

  /** Returns the keyword of which a word may be a misspelling. */
  public static @Nullable String nearest(String text) {
    List<String> spellings = new ArrayList<>();
    for (Keyword keyword : values()) {
      spellings.add(keyword.name());
      if (keyword.plural != null) {
        spellings.add(keyword.plural);
      }
    }
    return text.equalsIgnoreCase("SPEC") ? SPECIFICATION.name() : Spelling.nearest(text, spellings);
  }

  /** Whether any number of entries may follow it, and it may be repeated. */
  public boolean takesList() {
    return plural != null;
  }
}
