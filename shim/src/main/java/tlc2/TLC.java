package tlc2;

import fathom.shim.FathomCommand;
import fathom.shim.OriginalTool;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** Starts {@code fathom tlc}, under the name by which editors and scripts know TLC. */
public final class TLC {
  private TLC() {}

  public static void main(String[] args) throws IOException {
    boolean needsTlc =
        Stream.of(args)
            .anyMatch(word -> word.equals("-debugger") || word.equalsIgnoreCase("-loadTrace"));
    if (needsTlc && OriginalTool.isOnClassPath("tlc2.TLC")) {
      System.err.println(
          "Note: Fathom has no -debugger and no -loadTrace, so TLC runs this check.");
      System.exit(OriginalTool.run("tlc2.TLC", args));
    } else {
      System.exit(FathomCommand.tlc(List.of(args)));
    }
  }
}
