package fathom.tla.ir;

import fathom.model.Place;
import org.jspecify.annotations.Nullable;

/**
 * Where a piece of code comes from.
 *
 * @param definition the definition in which the place lies
 * @param caller where that definition was used, if it was compiled into its user
 */
public record CodeSite(Place place, String definition, @Nullable CodeSite caller) {}
