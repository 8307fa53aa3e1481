package fathom.cli;

import fathom.cli.output.Text;
import fathom.protocol.Engine;

/** What the command line says of Fathom's version. */
final class Version {
  private Version() {}

  static String number() {
    return Engine.current().version();
  }

  /** Tells the user, if a stored result is not this engine's. */
  static void noteIfOther(Engine ofResult) {
    if (!ofResult.equals(Engine.current())) {
      System.err.println(
          Text.line(
              "This result was given by %s. This is %s, whose verdict may differ."
                  .formatted(ofResult, Engine.current())));
    }
  }
}
