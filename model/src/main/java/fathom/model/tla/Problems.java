package fathom.model.tla;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.codegen.Program;
import fathom.model.compile.Part;
import fathom.model.ir.Site;
import fathom.model.value.EvalError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns an error in compiled code into what the user sees. */
final class Problems {
  private static final int MAX_QUOTE_CHARS = 240;
  private static final int MAX_CHAIN = 12;

  private final Program program;
  private final Map<String, List<String>> texts;

  Problems(Program program, Map<String, List<String>> texts) {
    this.program = program;
    this.texts = texts;
  }

  /** Returns what an error amounts to, given what a plain evaluation error is at that point. */
  static Outcome outcome(Throwable error, Outcome plain) {
    return error instanceof EvalError known && known.outcome() != Outcome.SPEC_ERROR
        ? known.outcome()
        : plain;
  }

  Problem at(Place place, String message) {
    return new Problem(message, place, List.of("at " + quote(place)));
  }

  /** Describes an error that was thrown while a part ran. */
  Problem of(Throwable error, Part part) {
    String message =
        error instanceof EvalError
            ? String.valueOf(error.getMessage())
            : "the recursion is too deep, and may never end";
    List<Site> sites = program.sitesOf(error);
    Place place = sites.isEmpty() ? part.place() : sites.get(0).place();
    List<String> details = new ArrayList<>(List.of("at " + quote(place)));
    String last = "";
    for (Site site : sites) {
      for (Site link = site; link != null && details.size() <= MAX_CHAIN; link = link.caller()) {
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
  String quote(Place place) {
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
