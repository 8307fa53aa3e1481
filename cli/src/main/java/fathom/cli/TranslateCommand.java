package fathom.cli;

import fathom.report.text.TextFormat;
import fathom.tla.parse.FrontEnd;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.ParseException;

/** {@code fathom translate}. */
final class TranslateCommand implements Subcommand {
  private static final String HELP =
      """
      fathom translate SPEC.tla

      Translates the module's PlusCal algorithm, in place. The former text is kept
      as SPEC.old, and a config is written if there is none.
      """;

  @Override
  public int run(List<String> words) throws ParseException {
    var arguments = new Arguments(words, List.of());
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP);
    }
    List<Path> written = FrontEnd.translate(arguments.spec());
    written.forEach(file -> System.out.println("Wrote " + TextFormat.line(file.toString())));
    return Subcommand.show(written.isEmpty() ? "The translation is up to date.\n" : "");
  }
}
