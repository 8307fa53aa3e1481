package fathom.cli;

import java.io.IOException;
import java.util.List;
import org.apache.commons.cli.ParseException;

/** One of the things that {@code fathom} does. */
interface Subcommand {
  /**
   * Runs with the arguments that follow the command's name, and returns the exit code.
   *
   * @throws ParseException if they make no sense
   */
  int run(List<String> arguments) throws ParseException, IOException, InterruptedException;

  /** Prints a text that the user asked for, and returns the exit code of success. */
  static int show(String text) {
    System.out.print(text);
    return 0;
  }
}
