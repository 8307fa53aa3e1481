package fathom.runner.tlc;

import fathom.report.tlc.StateDump;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file that one of TLC's flags asks for. */
public sealed interface TlcFile {
  Path path();

  /** The formats of {@code -dumpTrace}, by TLC's names. */
  enum TraceFormat {
    JSON,
    TLC,
    TLA,
    TLCPLAIN
  }

  /** The trace to the violation, from {@code -dumpTrace}. */
  record OfTrace(Path path, TraceFormat format) implements TlcFile {}

  /** The states, from {@code -dump}; as a graph if there is a style. */
  record OfStates(Path path, StateDump.@Nullable DotStyle style) implements TlcFile {}

  /**
   * A file for each behaviour, from {@code -simulate file=}.
   *
   * @param path what their names begin with
   * @param workers among how many TLC would divide them, and so number them
   */
  record OfBehaviours(Path path, long workers) implements TlcFile {}
}
