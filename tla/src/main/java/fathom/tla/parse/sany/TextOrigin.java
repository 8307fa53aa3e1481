package fathom.tla.parse.sany;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import org.jspecify.annotations.Nullable;
import tla2sany.parser.Token;
import tla2sany.st.Location;

/**
 * Where a text came from.
 *
 * @param file the name in its places
 * @param fault the outcome of an error in it
 */
record TextOrigin(String file, Outcome fault) {
  static TextOrigin ofModule(String name) {
    return new TextOrigin(name + ".tla", Outcome.MODULE_ERROR);
  }

  Place place(Location location) {
    return new Place(
        file,
        location.beginLine(),
        location.beginColumn(),
        location.endLine(),
        location.endColumn());
  }

  Place place(Token token) {
    return new Place(file, token.beginLine, token.beginColumn, token.endLine, token.endColumn);
  }

  SpecException error(String message, @Nullable Place place) {
    return new SpecException(fault, message, place);
  }
}
