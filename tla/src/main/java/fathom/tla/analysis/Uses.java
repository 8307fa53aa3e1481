package fathom.tla.analysis;

import fathom.model.Place;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Some parts of the state, each with the first place where it is used. It is never changed. */
record Uses(SortedMap<StatePath, Place> places) {
  static final Uses NONE = new Uses(new TreeMap<>());

  /** Stands for a place in an argument of the current call. */
  private static final Place IN_ARGUMENT = new Place("", 0, 0, 0, 0);

  static Uses of(StatePath path, Place place) {
    return new Uses(new TreeMap<>(Map.of(path, place)));
  }

  boolean has(StatePath path) {
    return places.containsKey(path);
  }

  Uses plus(Uses other) {
    if (places.isEmpty()) {
      return other;
    } else if (places.keySet().containsAll(other.places.keySet())) {
      return this;
    }
    SortedMap<StatePath, Place> all = new TreeMap<>(other.places);
    all.putAll(places);
    return new Uses(all);
  }

  /** Forgets the places, so that calls which differ in nothing else share a result. */
  Uses asArgument() {
    SortedMap<StatePath, Place> all = new TreeMap<>(places);
    all.replaceAll((path, place) -> IN_ARGUMENT);
    return new Uses(all);
  }

  /** Undoes {@link #asArgument} in the result of a call. */
  Uses placedBy(Uses arguments) {
    if (!places.containsValue(IN_ARGUMENT)) {
      return this;
    }
    SortedMap<StatePath, Place> all = new TreeMap<>(places);
    all.replaceAll(
        (path, place) ->
            place.equals(IN_ARGUMENT) ? arguments.places.getOrDefault(path, place) : place);
    return new Uses(all);
  }
}
