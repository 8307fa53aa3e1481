package fathom.report;

import fathom.protocol.Engine;
import fathom.report.text.TextFormat;

/** What the command line says of Fathom's version. */
public final class Version {
  private Version() {}

  public static String number() {
    return Engine.current().version();
  }

  /** Tells the user, if a stored result is not this engine's. */
  public static void noteIfOther(Engine ofResult) {
    if (!ofResult.equals(Engine.current())) {
      System.err.println(
          TextFormat.line(
              "This result was given by %s. This is %s, whose verdict may differ."
                  .formatted(ofResult, Engine.current())));
    }
  }
}
