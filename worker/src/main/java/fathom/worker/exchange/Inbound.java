package fathom.worker.exchange;

import fathom.worker.resource.Fault;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Reads one peer's frames and hands them to the job. The job takes each on this thread, so a slow
 * receiver stops reading, and TCP holds the sender back.
 */
final class Inbound extends ByteToMessageDecoder {
  private final Exchange.Peers peers;
  private final NettyLinks links;
  private boolean isPeer;

  Inbound(Exchange.Peers peers, NettyLinks links) {
    this.peers = peers;
    this.links = links;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    // After a failure the connection stays open, so that the peers do not report it as their own.
    if (links.isClosed() || peers.alarm().isRaised()) {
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
      links.fail(new Fault("a bad frame came from " + context.channel().remoteAddress(), e));
      return;
    }
    // A frame of an older epoch is from a worker that woke from a stall, and is dropped.
    if (frame.epoch() == peers.epoch()) {
      isPeer = true;
      peers.receiver().accept(frame.parcel());
    } else if (frame.epoch() > peers.epoch()) {
      links.fail(new Fault("states of epoch " + frame.epoch() + " came in epoch " + peers.epoch()));
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) throws Exception {
    super.channelInactive(context);
    if (isPeer) {
      links.fail(new Fault("lost the connection from " + context.channel().remoteAddress()));
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof Error) {
      links.fail(cause);
    } else if (isPeer) {
      links.fail(new Fault("lost the connection from " + context.channel().remoteAddress(), cause));
    }
  }
}
