package fathom.coordinator.cluster;

import fathom.protocol.Command;
import fathom.protocol.Report;
import fathom.protocol.wire.Assembly;
import fathom.protocol.wire.Codec;
import fathom.protocol.wire.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The conversation with one worker. Pekko delivers a message at most once, so a command is repeated
 * until its report has come, and sequence numbers make the repeats harmless.
 */
final class Link {
  private static final long REPEAT_NANOS = TimeUnit.SECONDS.toNanos(5);

  final Membership.Joined peer;
  boolean isLeaving;

  private final Codec codec;
  private final Assembly assembly = new Assembly();
  private long sequence;
  private List<Message.Part> unanswered = List.of();
  private long orderedNanos;
  private long sentNanos;
  private boolean isFinishing;

  Link(Membership.Joined peer, Codec codec) {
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
  Optional<Report> take(Message.Part part) {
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
