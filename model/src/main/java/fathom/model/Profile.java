package fathom.model;

import fathom.model.sketch.DistinctValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Where a search's states and time come from. It is added up as part of the {@link Coverage}.
 *
 * @param states how many states the values are from
 * @param parts each variable, and each part of one
 * @param samples how many times a thread's stack was looked at
 * @param shares the time of all threads, without overlap
 * @param sites the time in compiled code
 */
public record Profile(
    long states, List<Part> parts, long samples, List<Share> shares, List<Site> sites) {
  /** How many of its latest peaks a part keeps. */
  public static final int MAX_PEAKS = 16;

  /** Ends the name of the part that holds the elements of a set, or the keys of a function. */
  public static final String MEMBERS = "{*}";

  /**
   * A variable, or a part of one such as {@code log[*].term}.
   *
   * @param parent the name of the part around it; empty for a variable
   * @param peaks the latest depths at which it was larger than ever before, in order
   */
  public record Part(String name, String parent, DistinctValues values, List<Peak> peaks) {
    Part plus(Part other) {
      List<Peak> all = new ArrayList<>(peaks);
      all.addAll(other.peaks);
      all.sort(Comparator.comparingInt(Peak::depth).thenComparingLong(peak -> -peak.magnitude()));
      List<Peak> rising = new ArrayList<>();
      for (Peak peak : all) {
        if (rising.isEmpty() || peak.magnitude() > rising.get(rising.size() - 1).magnitude()) {
          rising.add(peak);
        }
      }
      rising.subList(0, Math.max(0, rising.size() - MAX_PEAKS)).clear();
      return new Part(name, parent, values.plus(other.values), rising);
    }
  }

  /** How large a value at some depth is. */
  public record Peak(int depth, Measure measure, int amount) {
    public long magnitude() {
      return Math.abs((long) amount);
    }
  }

  /** The ways in which a value can be large. */
  public enum Measure {
    /** The number of its elements, keys or characters. */
    SIZE,
    /** How deeply values stand inside it. */
    NESTING,
    /** The integer that it is. */
    NUMBER
  }

  /** What a thread does while it expands states. */
  public enum Activity {
    EVALUATING,
    RECALLING,
    RULES,
    TEMPORAL,
    REDUCING,
    SUCCESSORS,
    PROFILING
  }

  /**
   * The time of an activity.
   *
   * @param action the one that was being evaluated; empty if there is no single one
   */
  public record Share(Activity activity, String action, long nanos) {
    Share plus(Share other) {
      return new Share(activity, action, nanos + other.nanos);
    }
  }

  /**
   * The time at one place in a definition.
   *
   * @param nanos with the definitions that it uses
   * @param ownNanos without them
   */
  public record Site(String definition, Place place, long nanos, long ownNanos) {
    public Site plus(Site other) {
      return new Site(definition, place, nanos + other.nanos, ownNanos + other.ownNanos);
    }
  }

  public Profile plus(Profile other) {
    return new Profile(
        states + other.states,
        KeyedLists.merge(parts, other.parts, Part::name, Part::plus),
        samples + other.samples,
        KeyedLists.merge(shares, other.shares, it -> it.activity() + it.action(), Share::plus),
        KeyedLists.merge(sites, other.sites, it -> it.definition() + " " + it.place(), Site::plus));
  }
}
