package fathom.tla.step;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.tla.codegen.Program;
import fathom.tla.compile.part.Part;
import fathom.tla.ir.CodeSite;
import fathom.tla.value.EvalError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns an error in compiled code into what the user sees. */
public record ErrorReporter(Program program, Map<String, List<String>> texts) {
  /** The message for a stack that has run out. */
  public static final String TOO_DEEP = "the recursion is too deep, and may never end";

  private static final int MAX_QUOTE_CHARS = 240;
  private static final int MAX_CHAIN = 12;

  /** Returns an error's own outcome, such as that of a failed assertion, or else the given one. */
  public static Outcome outcome(Throwable error, Outcome plain) {
    return error instanceof EvalError known && known.outcome() != Outcome.SPEC_ERROR
        ? known.outcome()
        : plain;
  }

  public Problem at(Place place, String message) {
    return new Problem(message, place, List.of("at " + quote(place)));
  }

  /** Describes an error that was thrown while a part ran. */
  public Problem of(Throwable error, Part part) {
    String message = error instanceof EvalError ? String.valueOf(error.getMessage()) : TOO_DEEP;
    List<CodeSite> sites = program.sitesOf(error);
    Place place = sites.isEmpty() ? part.place() : sites.get(0).place();
    List<String> details = new ArrayList<>(List.of("at " + quote(place)));
    String last = "";
    for (CodeSite site : sites) {
      for (CodeSite link = site;
          link != null && details.size() <= MAX_CHAIN;
          link = link.caller()) {
        String line = "in " + link.definition() + ", " + link.place();
        if (!link.definition().isEmpty()
            && !link.definition().equals(last)
            && !details.contains(line)) {
          details.add(line);
          last = link.definition();
        }
      }
    }
    return new Problem(message, place, details);
  }

  /** Returns the text at a place, on one line. */
  public String quote(Place place) {
    List<String> lines = texts.getOrDefault(place.file(), List.of());
    StringBuilder text = new StringBuilder();
    for (int at = Math.max(1, place.line()); at <= Math.min(place.endLine(), lines.size()); at++) {
      String line = lines.get(at - 1);
      int to = at == place.endLine() ? Math.min(place.endColumn(), line.length()) : line.length();
      int from = at == place.line() ? Math.min(Math.max(0, place.column() - 1), to) : 0;
      text.append(line, from, to).append(' ');
    }
    String plain = text.toString().strip().replaceAll("\\s+", " ");
    return plain.length() > MAX_QUOTE_CHARS ? plain.substring(0, MAX_QUOTE_CHARS) + " ..." : plain;
  }
}
