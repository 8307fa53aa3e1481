package fathom.tla.parse.pluscal;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds PlusCal translations that are not those of their algorithms, by translating again.
 *
 * <p>A difference alone does not say which side has changed. The recorded checksums do: if the
 * translation is still as the translator wrote it, the algorithm has.
 */
public final class StaleTranslations {
  private static final Pattern ALGORITHM = Pattern.compile("--(fair\\s+)?algorithm\\b");
  private static final Pattern OPTIONS = Pattern.compile("PlusCal\\s+options\\s*\\(");

  /** White space, and the place in the message of an assertion. */
  private static final Pattern LAYOUT = Pattern.compile("\\s|\"Failure of assertion[^\"]*\"");

  /** Later translators give every {@code --fair algorithm} this checksum, whatever it says. */
  private static final String FAIR_CHECKSUM = Translation.crc(List.of("fair"));

  /** A frame condition that translators write in two ways. */
  private static final Pattern KEPT_VARIABLE = Pattern.compile("(?m)\\b(\\w+)' = \\1 *$");

  /** The shapes of the definitions that differ with the translator's version and options. */
  private static final Pattern OF_TRANSLATOR =
      Pattern.compile("\\{(Spec|Next|Terminating|Termination) ==");

  /**
   * What is wrong with some modules' translations, a sentence each.
   *
   * @param doubts why a pass may say nothing about an algorithm
   */
  public record Differences(List<String> warnings, List<String> doubts) {}

  private enum Status {
    CURRENT,
    /** It differs, but it may have been edited by hand. */
    DIFFERENT,
    /** Its steps differ, and no checksum says that it was edited by hand. */
    DOUBTFUL,
    STALE
  }

  private final PlusCalTranslator tools;
  private final String file;
  private final String text;
  private final Translation written;
  private final List<String> details = new ArrayList<>();

  private StaleTranslations(
      PlusCalTranslator tools, String file, String text, Translation written) {
    this.tools = tools;
    this.file = file;
    this.text = text;
    this.written = written;
  }

  /**
   * Returns a warning for each translation that differs from its algorithm.
   *
   * @param refuses whether a stale one is a fault. A job that was saved earlier must still open.
   */
  public static Differences check(
      PlusCalTranslator tools, Map<String, String> modules, boolean refuses) {
    List<String> warnings = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    for (Map.Entry<String, String> module : modules.entrySet()) {
      String file = module.getKey() + ".tla";
      String text = module.getValue();
      Translation written = ALGORITHM.matcher(text).find() ? Translation.in(text) : null;
      if (written == null) {
        continue;
      }
      StaleTranslations check = new StaleTranslations(tools, file, text, written);
      Status status = check.status();
      if (status == Status.STALE && refuses) {
        throw check.refusal();
      }
      if (status == Status.DOUBTFUL) {
        doubts.add(
            "The PlusCal algorithm in %s may have changed since it was translated, and no checksum tells."
                .formatted(file));
      }
      if (status != Status.CURRENT) {
        warnings.add(
            ("The translation in %s is not that of its PlusCal algorithm, and the translation is"
                    + " what is checked. Unless that is meant, run: fathom translate %s")
                .formatted(file, file));
      }
    }
    warnings.sort(null);
    doubts.sort(null);
    return new Differences(List.copyOf(warnings), List.copyOf(doubts));
  }

  private Status status() {
    Translation fresh;
    try {
      fresh = translate(text);
    } catch (SpecException e) {
      details.add(e.problem().message());
      if (written.textChecksum() == null) {
        return Status.DOUBTFUL;
      }
      return isUnedited(List.of()) ? Status.STALE : Status.DIFFERENT;
    }
    if (Translation.crc(fresh.body()).equals(written.textChecksum())
        || saysTheSame(fresh)
        || hasSameAlgorithm(fresh)) {
      return Status.CURRENT;
    } else if (written.textChecksum() == null) {
      return hasStepsOf(fresh) ? Status.DIFFERENT : Status.DOUBTFUL;
    }
    return isUnedited(fresh.body()) ? Status.STALE : Status.DIFFERENT;
  }

  private Translation translate(String module) {
    try {
      return Translation.of(tools, file, module, false);
    } catch (SpecException e) {
      // It may have been translated with -label on the command line.
      return Translation.of(tools, file, module, true);
    }
  }

  /**
   * Whether the algorithm is as it was, though it now translates differently. Its checksum does not
   * cover the options that the file gives the translator, the alignment of bulleted lists, or the
   * word {@code fair} in {@code --fair algorithm}.
   */
  private boolean hasSameAlgorithm(Translation fresh) {
    String checksum = written.algorithmChecksum();
    return checksum != null
        && checksum.equals(fresh.algorithmChecksum())
        && !checksum.equals(FAIR_CHECKSUM)
        && !OPTIONS.matcher(text).find()
        && !withoutLayout(written).equals(withoutLayout(fresh))
        && !wasMadeWithOppositeFairness();
  }

  private static String withoutLayout(Translation translation) {
    return LAYOUT.matcher(ascii(translation)).replaceAll("");
  }

  /**
   * The option {@code -wf} can give the same translation as a {@code --fair} that has since been
   * deleted. Later translators, which list the variables in another order, record that word with
   * {@link #FAIR_CHECKSUM}, so in their work it can only have been the option.
   */
  private boolean wasMadeWithOppositeFairness() {
    Matcher start = ALGORITHM.matcher(text);
    boolean isFair = start.find() && start.group(1) != null;
    try {
      Translation opposite =
          translate(start.replaceFirst(isFair ? "--algorithm" : "--fair algorithm"));
      return isFair
          ? saysTheSame(opposite)
          : withoutLayout(written).equals(withoutLayout(opposite));
    } catch (SpecException doesNotTranslate) {
      return false;
    }
  }

  /** A newer translator keeps an algorithm's Unicode symbols. */
  private static String ascii(Translation translation) {
    return AsciiSpelling.of(String.join("\n", translation.body()));
  }

  private boolean saysTheSame(Translation fresh) {
    try {
      return ascii(written).equals(ascii(fresh)) || shape(written).equals(shape(fresh));
    } catch (SpecException doesNotParse) {
      return false;
    }
  }

  /** Whether it has the other's variables, initial states and actions, whatever its fairness. */
  private boolean hasStepsOf(Translation fresh) {
    try {
      Set<String> units = shape(written);
      return shape(fresh).stream()
          .allMatch(unit -> units.contains(unit) || OF_TRANSLATOR.matcher(unit).lookingAt());
    } catch (SpecException doesNotParse) {
      return false;
    }
  }

  private Set<String> shape(Translation translation) {
    String body = KEPT_VARIABLE.matcher(ascii(translation)).replaceAll("UNCHANGED $1");
    return tools.shapeOfTranslation(file, body);
  }

  /**
   * Editors trim the ends of lines unasked, so those are also tried as a translation has them. The
   * translator leaves a space where it breaks a line after a comma.
   */
  private boolean isUnedited(List<String> fresh) {
    Map<String, String> untrimmed = new HashMap<>();
    fresh.forEach(line -> untrimmed.put(line.stripTrailing(), line));
    List<String> restored =
        written.body().stream().map(line -> untrimmed.getOrDefault(line, line)).toList();
    List<String> spaced =
        restored.stream()
            .map(line -> line.endsWith(",") && !untrimmed.containsKey(line) ? line + " " : line)
            .toList();
    return Stream.of(written.body(), restored, spaced)
        .anyMatch(body -> Translation.crc(body).equals(written.textChecksum()));
  }

  private SpecException refusal() {
    details.add(
        "If the translator was given options such as -wf, write them into the file, as in"
            + " (* PlusCal options (wf) *).");
    details.add("To check the translation as it stands, delete the checksums from this line.");
    int line = written.begin() + 1;
    return new SpecException(
        Outcome.MODULE_ERROR,
        new Problem(
            "The PlusCal algorithm in %s has changed since it was translated. Run: fathom translate %s"
                .formatted(file, file),
            new Place(file, line, 1, line, 1),
            details));
  }
}
