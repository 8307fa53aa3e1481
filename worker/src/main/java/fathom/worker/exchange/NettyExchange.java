package fathom.worker.exchange;

import fathom.transport.Endpoint;
import fathom.transport.tls.Tls;
import fathom.worker.resource.WorkerFault;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An exchange over TCP. */
public final class NettyExchange implements Exchange {
  /** Receiving a candidate costs about an eighth of generating one. */
  private static final int PROCESSORS_PER_THREAD = 8;

  // Chunks of 1 MB and no thread caches, so that the pool stays about as large as the data in
  // flight.
  private static final int POOL_PAGE_BYTES = 8192;
  private static final int POOL_CHUNK_ORDER = 7;

  /** An arena keeps a chunk, so a small worker gets fewer arenas than it has processors. */
  private static final long HEAP_BYTES_PER_ARENA = 128 << 20;

  private final EventLoopGroup threads;
  private final ByteBufAllocator allocator;
  private final String address;
  private final @Nullable Tls tls;
  private volatile @Nullable NettyLinks links;

  private NettyExchange(Endpoint endpoint) {
    tls = endpoint.tls();
    int processors = Runtime.getRuntime().availableProcessors();
    int count = Math.max(1, processors / PROCESSORS_PER_THREAD);
    threads =
        new MultiThreadIoEventLoopGroup(
            count, new DefaultThreadFactory("fathom-exchange", true), NioIoHandler.newFactory());
    // An arena has a lock, so each thread that sends or receives gets one of its own.
    long affordable = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ARENA;
    int arenas = (int) Math.max(1, Math.min(affordable, (long) processors + count));
    allocator =
        new PooledByteBufAllocator(true, 0, arenas, POOL_PAGE_BYTES, POOL_CHUNK_ORDER, 0, 0, false);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(threads)
            .channel(NioServerSocketChannel.class)
            .childOption(ChannelOption.ALLOCATOR, allocator)
            .childHandler(new InboundInitializer())
            .bind(endpoint.host(), endpoint.port())
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
      throw new WorkerFault(String.valueOf(endpoint.cannotListen(bound.cause()).getMessage()));
    }
    int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
    address = Endpoint.bracketed(endpoint.advertised()) + ":" + port;
  }

  /**
   * Listens on an endpoint, whose TLS settings also apply to outgoing connections.
   *
   * @throws WorkerFault if that is not possible
   */
  public static NettyExchange listen(Endpoint endpoint) {
    return new NettyExchange(endpoint);
  }

  @Override
  public String address() {
    return address;
  }

  @Override
  public Links join(Peers peers) {
    Bootstrap bootstrap =
        new Bootstrap()
            .group(threads)
            .channel(NioSocketChannel.class)
            .option(ChannelOption.ALLOCATOR, allocator)
            .option(ChannelOption.TCP_NODELAY, true);
    NettyLinks joined = new NettyLinks(peers, bootstrap, tls);
    links = joined;
    return joined;
  }

  /** Closes the port and every connection. */
  @Override
  public void close() {
    if (!threads.isShuttingDown()) {
      threads.shutdownGracefully(0, 5, TimeUnit.SECONDS).awaitUninterruptibly();
    }
  }

  /** Ties each connection to the current job, so that it ends with that job. */
  private final class InboundInitializer extends ChannelInitializer<Channel> {
    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for this close.
    protected void initChannel(Channel channel) {
      NettyLinks job = links;
      if (job != null) {
        job.accept(channel);
      }
      if (job == null || job.isClosed()) {
        channel.close();
      }
    }
  }
}
