package fathom.report;

import fathom.protocol.Engine;

/** What the command line says of Fathom's version. */
public final class Version {
  private Version() {}

  public static String number() {
    return Engine.current().version();
  }
}
