package tla2sany;

import fathom.shim.OriginalTool;

/** Starts the real parser, under the name by which editors and scripts know it. */
public final class SANY {
  private SANY() {}

  public static void main(String[] args) {
    System.exit(OriginalTool.run("tla2sany.SANY", args));
  }
}
