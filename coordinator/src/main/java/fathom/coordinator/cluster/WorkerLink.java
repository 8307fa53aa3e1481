package fathom.coordinator.cluster;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.transport.pekko.ControlCodec;
import fathom.transport.pekko.ControlMessage;
import fathom.transport.pekko.MessageAssembler;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The conversation with one worker. Pekko delivers a message at most once, so a command is repeated
 * until its report has come, and sequence numbers make the repeats harmless.
 */
final class WorkerLink {
  private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(5);

  final Membership.Joined peer;
  boolean isLeaving;

  private final ControlCodec codec;
  private final MessageAssembler assembly = new MessageAssembler();
  private long sequence;
  private List<ControlMessage.Part> unanswered = List.of();
  private long orderedNanos;
  private long sentNanos;
  private boolean isFinishing;

  WorkerLink(Membership.Joined peer, ControlCodec codec) {
    this.peer = peer;
    this.codec = codec;
  }

  void send(Command command) {
    unanswered = codec.encode(peer.worker(), ++sequence, command);
    orderedNanos = System.nanoTime();
    isFinishing = command instanceof Command.Finish;
    transmit();
  }

  void repeatIfDue() {
    if (isBusy() && System.nanoTime() - sentNanos > REPEAT_NANOS) {
      transmit();
    }
  }

  private void transmit() {
    sentNanos = System.nanoTime();
    unanswered.forEach(peer.actor()::tell);
  }

  /** Takes a part, and returns the report if that was its last. */
  Optional<Report> take(ControlMessage.Part part) {
    Optional<Report> report = assembly.add(part).map(bytes -> codec.decode(bytes, Report.class));
    if (report.isPresent() && part.sequence() == sequence) {
      unanswered = List.of();
    }
    return report;
  }

  boolean isBusy() {
    return !unanswered.isEmpty();
  }

  /** Whether the worker is busy with a command that it got less than this long ago. */
  boolean isBusyWithin(Duration time) {
    return isBusy() && System.nanoTime() - orderedNanos < time.toNanos();
  }

  /** Whether the worker has answered the command that ends its part in a job. */
  boolean hasFinished() {
    return isFinishing && !isBusy();
  }
}
