package fathom.report.tlc;

import fathom.model.Place;
import fathom.model.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What TLC's parser prints, from which an editor takes the modules' files and their errors. */
final class SanyOutput {
  /** A detail of a problem that is one more error, with its own place. */
  private static final Pattern FURTHER_ERROR = Pattern.compile("(\\w+\\.tla):(\\d+):(\\d+): (.*)");

  private SanyOutput() {}

  /** Lists the files, given by the names of their modules with the root first. */
  static String files(Map<String, Path> files) {
    var out = new StringBuilder();
    files.values().forEach(file -> out.append("Parsing file " + file + "\n"));
    return out.toString();
  }

  /** An editor puts each error into the file of the module that was last said to be processed. */
  static String errors(Problem problem, Map<String, Path> files) {
    var first = new StringBuilder(problem.message());
    List<String> further = new ArrayList<>();
    for (String detail : problem.details()) {
      Matcher error = FURTHER_ERROR.matcher(detail);
      if (error.matches()) {
        int line = Integer.parseInt(error.group(2));
        int column = Integer.parseInt(error.group(3));
        further.add(
            error(new Place(error.group(1), line, column, line, column), error.group(4), files));
      } else {
        first.append('\n').append(detail);
      }
    }
    return error(problem.place(), first.toString(), files) + String.join("", further);
  }

  private static String error(@Nullable Place place, String message, Map<String, Path> files) {
    boolean hasFile = place != null && files.containsKey(TlcNotation.module(place));
    // A module that is no file of its own is most often a later section of the root's.
    String module =
        place != null && hasFile ? TlcNotation.module(place) : files.keySet().iterator().next();
    String where = place == null ? "" : TlcNotation.location(place) + "\n\n";
    return "Semantic processing of module %s\n*** Errors: 1\n\n%s%s\n\n"
        .formatted(module, where, message.replace("\n", "\n  "));
  }
}
