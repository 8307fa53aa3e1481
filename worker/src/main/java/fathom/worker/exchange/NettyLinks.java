package fathom.worker.exchange;

import fathom.protocol.FaultKind;
import fathom.transport.tls.Tls;
import fathom.worker.resource.Lz4;
import fathom.worker.resource.WorkerFault;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import javax.net.ssl.SSLEngine;
import org.jspecify.annotations.Nullable;

/** One job's connections: one to each worker that it sends to, and one from each that sends. */
final class NettyLinks implements Exchange.Links {
  private static final long HANDSHAKE_MILLIS = 60_000;

  /** A job that ends waits only this long to send TLS's close_notify to a stalled peer. */
  private static final long CLOSE_NOTIFY_MILLIS = 50;

  /** Frames are sent in bursts, since each wake-up of an exchange thread evicts a core's cache. */
  private static final int BURST_BYTES = 2 << 20;

  private final Exchange.Peers peers;
  private final @Nullable Tls tls;
  private final Bootstrap bootstrap;
  private final ChannelGroup channels;
  private final Map<Integer, ChannelFuture> outbound = new ConcurrentHashMap<>();
  private final int windowBytes;
  private final Semaphore window;
  private final LongAdder sentBytes = new LongAdder();
  private final AtomicLong heldBytes = new AtomicLong();
  private volatile boolean closed;

  NettyLinks(Exchange.Peers peers, Bootstrap bootstrap, @Nullable Tls tls) {
    this.tls = tls;
    this.peers = peers;
    this.bootstrap = bootstrap;
    channels = new DefaultChannelGroup(bootstrap.config().group().next(), true);
    // The other half is for frames that have partly arrived.
    windowBytes = (int) Math.max(64 << 10, Math.min(64 << 20, peers.bufferBytes() / 2));
    window = new Semaphore(windowBytes, true);
  }

  void accept(Channel channel) {
    addTls(channel, Tls::serverEngine);
    channel.pipeline().addLast(new FrameReader(peers, this::isClosed, this::fail));
    channels.add(channel);
  }

  private void addTls(Channel channel, Function<Tls, SSLEngine> engine) {
    if (tls != null) {
      var handler = new SslHandler(engine.apply(tls));
      handler.setHandshakeTimeoutMillis(HANDSHAKE_MILLIS);
      handler.setCloseNotifyFlushTimeoutMillis(CLOSE_NOTIFY_MILLIS);
      channel.pipeline().addLast(handler);
    }
  }

  @Override
  public void send(int worker, PeerMessage message) {
    Channel channel = channelTo(worker);
    byte[] packed = isNetworkBound(channel) ? Lz4.pack(message.block()) : message.block();
    int length = Frames.lengthBytes(message, packed);
    int permits = Math.min(length, windowBytes);
    acquire(permits);
    ByteBuf frame = channel.alloc().directBuffer(length, length);
    Frames.write(peers.epoch(), message, packed, frame);
    sentBytes.add(length);
    channel
        .write(frame)
        .addListener(
            written -> {
              if (!written.isSuccess()) {
                fail(new WorkerFault("cannot send to " + nameOf(worker), written.cause()));
              }
              window.release(permits);
            });
    if (heldBytes.addAndGet(length) >= Math.min(BURST_BYTES, windowBytes / 4)) {
      release();
    }
  }

  /** Sends the frames that were held back for a burst. */
  private void release() {
    if (heldBytes.getAndSet(0) > 0) {
      for (ChannelFuture connected : outbound.values()) {
        if (connected.isSuccess()) {
          connected.channel().flush();
        }
      }
    }
  }

  /** Compression pays only while frames queue for a real network. */
  private boolean isNetworkBound(Channel channel) {
    return window.availablePermits() < windowBytes / 2
        && channel.remoteAddress() instanceof InetSocketAddress peer
        && !peer.getAddress().isLoopbackAddress();
  }

  private Channel channelTo(int worker) {
    ChannelFuture connected = outbound.get(worker);
    if (connected == null) {
      connected = outbound.computeIfAbsent(worker, this::connect);
    }
    if (!connected.isSuccess()) {
      peers.failures().await("a connection to " + nameOf(worker), connected::await);
      if (!connected.isSuccess()) {
        throw new WorkerFault(FaultKind.PEER, "cannot reach " + nameOf(worker), connected.cause());
      }
    }
    return connected.channel();
  }

  private ChannelFuture connect(int worker) {
    String address = peers.addresses().get(worker);
    int colon = address.lastIndexOf(':');
    ChannelFuture connected =
        bootstrap
            .clone()
            .handler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    addTls(channel, Tls::clientEngine);
                    channel.pipeline().addLast(new Outbound(worker));
                  }
                })
            .connect(address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)));
    channels.add(connected.channel());
    return connected;
  }

  /** Senders queue only while the window is full. Otherwise this is one compare-and-set. */
  private void acquire(int permits) {
    if (window.hasQueuedThreads() || !window.tryAcquire(permits)) {
      peers.failures().await("other workers to take states", millis -> tryAcquire(permits, millis));
    }
    peers.failures().check();
  }

  private boolean tryAcquire(int permits, long millis) throws InterruptedException {
    if (window.availablePermits() < permits) {
      release();
    }
    return window.tryAcquire(permits, millis, TimeUnit.MILLISECONDS);
  }

  @Override
  public void flush() {
    acquire(windowBytes);
    window.release(windowBytes);
  }

  @Override
  public long sentBytes() {
    return sentBytes.sum();
  }

  private void fail(Throwable cause) {
    if (!closed) {
      peers
          .failures()
          .raise(
              cause instanceof WorkerFault
                  ? new WorkerFault(FaultKind.PEER, "" + cause.getMessage())
                  : cause);
    }
  }

  boolean isClosed() {
    return closed;
  }

  private String nameOf(int worker) {
    return "the worker at " + peers.addresses().get(worker);
  }

  @Override
  public void close() {
    closed = true;
    // Not through the group's future: its listeners would not run if the exchange is closed.
    for (Channel channel : channels) {
      channel.close().awaitUninterruptibly();
    }
  }

  /** Notices when a peer that is only written to goes away. */
  private final class Outbound extends ChannelInboundHandlerAdapter {
    private final int worker;

    Outbound(int worker) {
      this.worker = worker;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ReferenceCountUtil.release(message);
      fail(new WorkerFault(nameOf(worker) + " does not speak this version's format"));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      fail(new WorkerFault("lost the connection to " + nameOf(worker)));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      fail(new WorkerFault("lost the connection to " + nameOf(worker), cause));
    }
  }
}
