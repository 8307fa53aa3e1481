package fathom.coordinator.sharing;

import fathom.model.SerialSearch;
import fathom.model.Trace;
import fathom.protocol.FaultKind;
import fathom.protocol.control.Report;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Recognises the reports that a side process may give only because it is small. A job must never
 * see one, or its result would depend on where it happened to start.
 */
final class SideLimits {
  private static final Set<FaultKind> OWN_FAULTS =
      EnumSet.of(FaultKind.FATAL, FaultKind.MACHINE, FaultKind.DISK);

  private SideLimits() {}

  static boolean areMetIn(Report report) {
    if (report instanceof Report.Failed failed) {
      return OWN_FAULTS.contains(failed.kind());
    } else if (report instanceof Report.Rejected rejected) {
      return rejected.problem().details().contains(SerialSearch.NEEDS_MEMORY);
    } else if (report instanceof Report.SearchedSerially searched
        && searched.progress().ending() != null
        && searched.progress().ending().ranOutOfMemory()) {
      return true;
    }
    return tracesIn(report).anyMatch(Trace.outOfMemory()::equals);
  }

  private static Stream<Trace> tracesIn(Report report) {
    if (report instanceof Report.Replayed replayed) {
      return Stream.of(replayed.trace());
    } else if (report instanceof Report.Retraced retraced) {
      return Stream.of(retraced.retraced().trace());
    } else if (report instanceof Report.SearchedSerially searched) {
      return Stream.ofNullable(searched.progress().ending())
          .flatMap(ending -> ending.traces().stream())
          .map(SerialSearch.Traced::trace);
    }
    return Stream.empty();
  }
}
