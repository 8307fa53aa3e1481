package fathom.worker.search;

import fathom.model.Coverage;
import fathom.model.Finding;
import fathom.protocol.control.Witness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What one thread, or all of them together, counted and found during one command. */
final class ExpansionCounts {
  private final long[] sent;
  private final Map<Finding, Long> leastStates = new HashMap<>();
  private long taken;
  private long generated;
  private boolean held = true;
  private Coverage coverage = Coverage.NONE;

  ExpansionCounts(int workers) {
    sent = new long[workers];
  }

  void count(long takenStates, long generatedStates, boolean invariantsHeld) {
    taken += takenStates;
    generated += generatedStates;
    held &= invariantsHeld;
  }

  /** Leaves out what the only worker has generated and sent in earlier levels. */
  void deduct(long generatedStates, long sentStates) {
    generated -= generatedStates;
    sent[0] -= sentStates;
  }

  void note(Coverage noted) {
    coverage = coverage.plus(noted);
  }

  Coverage coverage() {
    return coverage;
  }

  /** Adds how many candidates went to each worker. */
  void countSent(long[] candidates) {
    for (int worker = 0; worker < sent.length; worker++) {
      sent[worker] += candidates[worker];
    }
  }

  /** Keeps the least state of each finding, so that its trace does not depend on scheduling. */
  void witness(Finding finding, long state) {
    leastStates.merge(finding, state, Math::min);
  }

  synchronized void add(ExpansionCounts other) {
    count(other.taken, other.generated, other.held);
    note(other.coverage);
    countSent(other.sent);
    for (Map.Entry<Finding, Long> entry : other.leastStates.entrySet()) {
      witness(entry.getKey(), entry.getValue());
    }
  }

  long taken() {
    return taken;
  }

  long generated() {
    return generated;
  }

  long[] sent() {
    return sent;
  }

  boolean invariantsHeld() {
    return held;
  }

  boolean hasWitnesses() {
    return !leastStates.isEmpty();
  }

  List<Witness> witnesses() {
    List<Witness> witnesses = new ArrayList<>();
    for (Map.Entry<Finding, Long> entry : leastStates.entrySet()) {
      witnesses.add(new Witness(entry.getKey(), entry.getValue()));
    }
    return witnesses;
  }
}
