package fathom.tla.compile.part;

import fathom.model.Place;

/**
 * An action as a reader knows it. Compiled code gives each step the number of one; number 0 is the
 * initial predicate.
 *
 * @param isWrapper whether it only passes on to other actions
 */
public record ActionLabel(String name, Place place, boolean isWrapper) {}
