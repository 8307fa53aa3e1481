package fathom.tla.parse.pluscal;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.tla.parse.text.SourceText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates a PlusCal algorithm in its file, and notices one that was never translated. */
public final class PlusCal {
  private PlusCal() {}

  /** Returns a better fault if a missing translation explains this one, and otherwise the same. */
  public static SpecException explain(SpecException fault, Map<String, String> modules) {
    // What a translation would have defined is missing, or the config that would have come with it.
    Pattern symptom =
        Pattern.compile(
            "Unknown operator|not define|no constant or definition|names no behavior|no such file");
    String message = fault.problem().message();
    if (!symptom.matcher(message).find()) {
      return fault;
    }
    Pattern algorithm = Pattern.compile("--(?:fair\\s+)?algorithm\\s+\\w");
    Pattern translation = Pattern.compile("(?m)^\\W*(?:VARIABLES?|Init *(?:==|≜))");
    for (Map.Entry<String, String> module : modules.entrySet()) {
      String text = module.getValue();
      Matcher start = algorithm.matcher(text);
      int marker = text.indexOf("BEGIN TRANSLATION");
      if (start.find() && !translation.matcher(text).find(marker < 0 ? start.end() : marker)) {
        String file = module.getKey() + ".tla";
        List<String> before = SourceText.lines(text.substring(0, start.start()));
        int column = before.get(before.size() - 1).length() + 1;
        Place place = fault.problem().place();
        return new SpecException(
            fault.outcome(),
            new Problem(
                "The PlusCal algorithm in %s has not been translated. Run: fathom translate %s"
                    .formatted(file, file),
                new Place(file, before.size(), column, before.size(), column),
                List.of(place == null ? message : place + ": " + message)));
      }
    }
    return fault;
  }

  /** Translates the algorithm of a module in place, and returns the files that it wrote. */
  public static List<Path> translate(PlusCalTranslator tools, Path file) {
    byte[] before = SourceText.bytes(file, Outcome.MODULE_ERROR);
    Charset charset = SourceText.charset(before);
    String name = String.valueOf(file.getFileName());
    String text = SourceText.clean(name, new String(before, charset), Outcome.MODULE_ERROR);
    Translation fresh = Translation.of(tools, name, text, false);
    byte[] after = splice(before, charset, Translation.in(text), fresh);
    List<Path> written = new ArrayList<>();
    try {
      if (!Arrays.equals(after, before)) {
        Path backup = file.resolveSibling(SourceText.stem(file) + ".old");
        Files.write(backup, before);
        Files.write(file, after);
        written.addAll(List.of(file, backup));
      }
      Path config = file.resolveSibling(SourceText.stem(file) + ".cfg");
      if (!Files.exists(config)) {
        boolean hasDefault = fresh.body().contains("CONSTANT defaultInitValue");
        Files.writeString(
            config,
            "SPECIFICATION Spec\n"
                + (hasDefault ? "CONSTANT defaultInitValue = defaultInitValue\n" : ""));
        written.add(config);
      }
    } catch (IOException e) {
      throw new SpecException(
          Outcome.MODULE_ERROR,
          "Cannot write the translation of " + file + ": " + SourceText.reason(e) + ".",
          null);
    }
    return written;
  }

  /** Puts a translation into a file's bytes, and leaves all the others as they are. */
  private static byte[] splice(
      byte[] file, Charset charset, @Nullable Translation old, Translation fresh) {
    // Latin-1 maps bytes to characters one to one, so comments that are not UTF-8 survive.
    Charset carrier =
        charset.equals(StandardCharsets.UTF_8) ? StandardCharsets.ISO_8859_1 : charset;
    String text = new String(file, carrier);
    List<String> lines = new ArrayList<>(List.of(text.split("(?<=\n)|(?<=\r)(?!\n)")));
    String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
    List<String> section = new ArrayList<>(fresh.lines().subList(fresh.begin(), fresh.end() + 1));
    if (old != null) {
      // The closing marker stays as the user has it.
      section.remove(section.size() - 1);
      lines.subList(old.begin(), old.end()).clear();
    }
    String written = String.join(lineEnd, section) + lineEnd;
    lines.add(fresh.begin(), new String(written.getBytes(charset), carrier));
    return String.join("", lines).getBytes(carrier);
  }
}
