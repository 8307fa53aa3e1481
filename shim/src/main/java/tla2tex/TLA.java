package tla2tex;

import fathom.shim.OriginalTool;

/** Starts the real typesetter, under the name by which editors and scripts know it. */
public final class TLA {
  private TLA() {}

  public static void main(String[] args) {
    System.exit(OriginalTool.run("tla2tex.TLA", args));
  }
}
