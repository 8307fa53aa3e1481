package tla2sany.xml;

import fathom.shim.OriginalTool;

/**
 * Starts the real exporter of syntax trees, under the name by which editors and scripts know it.
 */
public final class XMLExporter {
  private XMLExporter() {}

  public static void main(String[] args) {
    System.exit(OriginalTool.run("tla2sany.xml.XMLExporter", args));
  }
}
