package pcal;

import fathom.shim.OriginalTool;

/** Starts the real PlusCal translator, under the name by which editors and scripts know it. */
public final class trans {
  private trans() {}

  public static void main(String[] args) {
    System.exit(OriginalTool.run("pcal.trans", args));
  }
}
