package fathom.coordinator.cluster;

import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.transport.pekko.ControlCodec;
import fathom.transport.pekko.ControlMessage;
import fathom.transport.pekko.MessageAssembler;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The commands to one worker, and its reports. Pekko delivers a message at most once, so a command
 * is resent until its report has come, and sequence numbers make the duplicates harmless.
 *
 * <p>Pekko's reliable delivery would do this too, and its chunking, which comes only with it, would
 * replace {@link MessageAssembler}. They are not used for two reasons. The documentation of Pekko
 * 1.7 advises against that module in production. And it puts a controller actor at each end of each
 * direction, with a request or a confirmation for every message, while a deep state space is
 * already bound by the time of a round trip. Here the report is the only acknowledgement.
 */
final class WorkerLink {
  private static final long RESEND_NANOS = TimeUnit.SECONDS.toNanos(5);

  final Membership.Joined peer;
  boolean isLeaving;

  private final ControlCodec codec;
  private final MessageAssembler assembler = new MessageAssembler();
  private long sequence;
  private List<ControlMessage.Part> unanswered = List.of();
  private long sentNanos;
  private boolean isFinishing;

  WorkerLink(Membership.Joined peer, ControlCodec codec) {
    this.peer = peer;
    this.codec = codec;
  }

  void send(Command command) {
    unanswered = codec.encode(peer.worker(), ++sequence, command);
    isFinishing = command instanceof Command.Finish;
    transmit();
  }

  void resendIfDue() {
    if (isBusy() && System.nanoTime() - sentNanos > RESEND_NANOS) {
      transmit();
    }
  }

  private void transmit() {
    sentNanos = System.nanoTime();
    unanswered.forEach(peer.actor()::tell);
  }

  /** Takes a part, and returns the report if that was its last. */
  Optional<Report> receive(ControlMessage.Part part) {
    Optional<Report> report = assembler.add(part).map(bytes -> codec.decode(bytes, Report.class));
    if (report.isPresent() && part.sequence() == sequence) {
      unanswered = List.of();
    }
    return report;
  }

  private boolean isBusy() {
    return !unanswered.isEmpty();
  }

  /** Whether the worker has answered the command that ends its part in a job. */
  boolean hasFinished() {
    return isFinishing && !isBusy();
  }
}
