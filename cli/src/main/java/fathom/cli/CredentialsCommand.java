package fathom.cli;

import fathom.report.text.TextFormat;
import fathom.runner.remote.CertificateAuthority;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.ParseException;

/** {@code fathom credentials}. */
final class CredentialsCommand implements Subcommand {
  private static final String HELP =
      """
      fathom credentials DIR

      Makes a new cluster's credentials, for mutual TLS:
        DIR/coordinator.pem   for the coordinator
        DIR/worker.pem        for every worker
        DIR/client.pem        for everyone who submits or watches jobs
        DIR/authority.pem     public; other HTTP clients check the coordinator by it
      """;

  @Override
  public int run(List<String> words) throws ParseException, IOException {
    var arguments = new Arguments(words, List.of());
    if (arguments.asksForHelp()) {
      return Subcommand.show(HELP);
    }
    for (Path file : CertificateAuthority.create(Path.of(arguments.operand("folder")))) {
      System.out.println("Wrote " + TextFormat.line(file.toString()));
    }
    return 0;
  }
}
