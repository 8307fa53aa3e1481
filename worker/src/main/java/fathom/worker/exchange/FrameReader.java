package fathom.worker.exchange;

import fathom.worker.resource.WorkerFault;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Reads one peer's frames and passes them to the job. The job takes each on this thread, so a slow
 * receiver stops reading, and TCP holds the sender back.
 *
 * <p>A connection counts as a peer's only once it has delivered a valid frame. Until then, bad
 * input only closes it. That loses no state, since a real peer fails the job when its connection
 * closes.
 */
final class FrameReader extends ByteToMessageDecoder {
  private final Exchange.Peers peers;
  private final BooleanSupplier isClosed;
  private final Consumer<Throwable> onFailure;
  private boolean isPeer;

  FrameReader(Exchange.Peers peers, BooleanSupplier isClosed, Consumer<Throwable> onFailure) {
    this.peers = peers;
    this.isClosed = isClosed;
    this.onFailure = onFailure;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    // After a failure the connection stays open, so that the peers do not report it as their own.
    if (isClosed.getAsBoolean() || peers.failures().isRaised()) {
      in.skipBytes(in.readableBytes());
      return;
    }
    Frames.Frame frame;
    try {
      if (in.readableBytes() < Frames.PREFIX_BYTES || in.readableBytes() < Frames.peekLength(in)) {
        return;
      }
      frame = Frames.read(in.readSlice(Frames.peekLength(in)));
    } catch (RuntimeException e) {
      in.skipBytes(in.readableBytes());
      refuse(
          context,
          new WorkerFault("a bad frame came from " + context.channel().remoteAddress(), e));
      return;
    }
    isPeer |= peers.deliver(frame.epoch(), frame.message());
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    if (isPeer) {
      onFailure.accept(
          new WorkerFault("lost the connection from " + context.channel().remoteAddress()));
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof Error) {
      onFailure.accept(cause);
    } else {
      refuse(
          context,
          new WorkerFault("lost the connection from " + context.channel().remoteAddress(), cause));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for this close.
  private void refuse(ChannelHandlerContext context, WorkerFault fault) {
    if (isPeer) {
      onFailure.accept(fault);
    } else if (context.channel().isOpen()) {
      System.err.println(
          "fathom: closed a connection from an unknown client: " + fault.getMessage());
      context.close();
    }
  }
}
