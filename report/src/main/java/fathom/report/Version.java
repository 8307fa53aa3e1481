package fathom.report;

import fathom.protocol.Engine;

/** Fathom's version, as reports show it. */
public final class Version {
  private Version() {}

  public static String number() {
    return Engine.current().version();
  }
}
