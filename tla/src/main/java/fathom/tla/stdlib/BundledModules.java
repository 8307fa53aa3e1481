package fathom.tla.stdlib;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The modules that a spec can use with no file: those of the parser's jar, and Fathom's own
 * versions of TLC's later modules, of CommunityModules and of the prover's library. To add one, put
 * it into the resource directory {@code modules}.
 */
public final class BundledModules {
  private static final Set<String> STANDARD =
      Set.of(
          "Bags",
          "FiniteSets",
          "Integers",
          "Naturals",
          "Randomization",
          "RealTime",
          "Reals",
          "Sequences",
          "TLC",
          "Toolbox");

  private static final String COMMUNITY = "https://github.com/tlaplus/CommunityModules";
  private static final String PROVER = "https://github.com/tlaplus/tlapm, under library";
  private static final String APALACHE = "https://github.com/apalache-mc/apalache, under src/tla";

  private BundledModules() {}

  /** Whether a module is one of those that come with the parser. */
  public static boolean isStandard(String module) {
    return STANDARD.contains(module);
  }

  /** Returns a module's text, or null if none of that name is bundled. */
  public static @Nullable String text(String module) {
    // One search of the class path for each module: a failed one would open every jar on it.
    String directory = STANDARD.contains(module) ? "/tla2sany/StandardModules/" : "modules/";
    return resource(directory + module + ".tla");
  }

  /**
   * Returns the words of the published module that a bundled one stands for, in the order in which
   * TLC first reads them, since that decides how strings of the same spelling are ordered. It is
   * empty where the bundled text itself has that order.
   */
  public static List<String> wordOrder(String module) {
    if (STANDARD.contains(module)) {
      return List.of();
    }
    String all = Objects.requireNonNull(resource("word-order.txt"), "word-order.txt is missing");
    String heading = "\n\n" + module + ": ";
    int start = all.indexOf(heading);
    if (start < 0) {
      return List.of();
    }
    start += heading.length();
    int end = all.indexOf("\n\n", start);
    return List.of(all.substring(start, end < 0 ? all.length() : end).split("\\s+"));
  }

  /** Returns where a well-known module that is not bundled is published, or null. */
  public static @Nullable String publisher(String module) {
    return switch (module) {
      case "DifferentialEquations",
          "FiniteSetsExtTheorems_proofs",
          "FoldsTheorems_proofs",
          "FunctionTheorems_proofs",
          "GraphTheorems_proofs",
          "HTML",
          "QuorumTheorems_proofs",
          "SequencesExtTheorems_proofs",
          "ShiViz" ->
          COMMUNITY;
      case "BagsTheorems",
          "BagsTheorems_proofs",
          "FiniteSetTheorems_proofs",
          "NaturalsInduction_proofs",
          "SequenceTheorems_proofs",
          "WellFoundedInduction_proofs" ->
          PROVER;
      case "Apalache", "Option", "Variants" -> APALACHE;
      default -> null;
    };
  }

  private static @Nullable String resource(String name) {
    try (InputStream in = BundledModules.class.getResourceAsStream(name)) {
      return in == null ? null : new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
