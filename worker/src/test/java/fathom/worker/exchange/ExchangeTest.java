package fathom.worker.exchange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.transport.Endpoint;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.Lz4;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two exchanges on loopback, and raw sockets in the place of a peer. */
@Timeout(60)
class ExchangeTest {
  private static final long EPOCH = 5;

  private final NettyExchange sender = NettyExchange.listen(Endpoint.loopback());
  private final NettyExchange receiver = NettyExchange.listen(Endpoint.loopback());
  private final BlockingQueue<PeerMessage> arrived = new LinkedBlockingQueue<>();
  private final FailureLatch failures = new FailureLatch();

  @AfterEach
  void closeBoth() {
    sender.close();
    receiver.close();
  }

  private Exchange.Links join(Exchange exchange, Consumer<PeerMessage> taker) {
    List<String> addresses = List.of(sender.address(), receiver.address());
    return exchange.join(new Exchange.Peers(EPOCH, addresses, 1 << 20, taker, failures));
  }

  private void sendAlone(PeerMessage message) {
    Exchange.Links links = join(sender, arrived::add);
    links.send(1, message);
    links.flush();
  }

  private static PeerMessage message(int depth, int width, int blockBytes) {
    FingerprintRecords records = new FingerprintRecords(width);
    for (int row = 0; row < 100; row++) {
      records.add(-row * 977L, ~row, row, row + 3L, Long.MIN_VALUE + row);
    }
    byte[] block = new byte[blockBytes];
    block[blockBytes / 2] = 9;
    return new PeerMessage(PeerMessage.Kind.STATES, depth, records, block, 0.25f);
  }

  private static byte[] frame(long epoch, PeerMessage message) {
    byte[] packed = Lz4.pack(message.block());
    ByteBuf buffer = Unpooled.buffer(Frames.lengthBytes(message, packed));
    Frames.write(epoch, message, packed, buffer);
    return ByteBufUtil.getBytes(buffer);
  }

  private Socket connect() throws IOException {
    return new Socket("127.0.0.1", Integer.parseInt(receiver.address().replaceAll(".*:", "")));
  }

  private static void assertSame(PeerMessage actual, PeerMessage sent) {
    assertThat(actual.depth()).isEqualTo(sent.depth());
    assertThat(actual.block()).isEqualTo(sent.block());
    assertThat(actual.place()).isEqualTo(sent.place());
    assertThat(actual.records().size()).isEqualTo(sent.records().size());
    assertThat(sent.records().data()).startsWith(actual.records().data());
  }

  @ParameterizedTest
  @CsvSource({"3,10", "4,3000000"})
  void aMessageArrivesWholeEvenIfLargerThanTheWindow(int width, int bytes) throws Exception {
    join(receiver, arrived::add);
    PeerMessage message = message(8, width, bytes);
    sendAlone(message);
    assertSame(arrived.take(), message);
  }

  @Test
  void aFrameThatIsHeldForABurstMakesWayForOneThatNeedsTheWholeWindow() throws Exception {
    join(receiver, arrived::add);
    Exchange.Links links = join(sender, arrived::add);
    PeerMessage small = message(1, FingerprintRecords.PLAIN, 10);
    PeerMessage large = message(2, FingerprintRecords.PLAIN, 1 << 20);
    links.send(1, small);
    links.send(1, large);
    assertSame(arrived.take(), small);
    assertSame(arrived.take(), large);
  }

  @Test
  void aBusyReceiverHoldsTheSenderBack() throws Exception {
    Semaphore gate = new Semaphore(0);
    Semaphore taken = new Semaphore(0);
    join(
        receiver,
        message -> {
          gate.acquireUninterruptibly();
          taken.release();
        });
    Exchange.Links links = join(sender, arrived::add);
    PeerMessage message = message(1, FingerprintRecords.PLAIN, 1 << 18);
    CompletableFuture<Void> sending =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 800; i++) {
                links.send(1, message);
              }
            });
    // The sender is never further ahead than its window and the sockets' buffers.
    for (long done = 0; done < 800; done++) {
      assertThat(links.sentBytes() - done * (1 << 18)).isLessThan(64 << 20);
      Thread.sleep(done < 100 ? 5 : 0);
      gate.release();
      taken.acquire();
    }
    sending.join();
  }

  @Test
  void anOlderEpochIsRefusedAndACompressedFrameIsTaken() throws Exception {
    join(receiver, arrived::add);
    PeerMessage current = message(2, FingerprintRecords.RANKED, 50_000);
    try (Socket socket = connect()) {
      socket.getOutputStream().write(frame(EPOCH - 1, message(1, FingerprintRecords.PLAIN, 10)));
      assertThat(frame(EPOCH, current)).hasSizeLessThan(5000);
      socket.getOutputStream().write(frame(EPOCH, current));
      assertSame(arrived.take(), current);
      assertThat(failures.isRaised()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({"3,format", "7,length", "14,checksum", "500,checksum"})
  void aPeersDamagedFrameFailsTheJob(int place, String cause) throws Exception {
    join(receiver, arrived::add);
    byte[] frame = frame(EPOCH, message(1, FingerprintRecords.PLAIN, 10));
    try (Socket socket = connect()) {
      socket.getOutputStream().write(frame);
      arrived.take();
      frame[place] ^= 0x40;
      socket.getOutputStream().write(frame);
      assertThatThrownBy(() -> failures.await("a failure", millis -> false))
          .hasMessageStartingWith("a bad frame came from")
          .hasMessageContaining(cause);
    }
    assertThat(arrived).isEmpty();
  }

  @Test
  void anUnknownClientsBytesCloseOnlyItsOwnConnection() throws Exception {
    join(receiver, arrived::add);
    try (Socket socket = connect()) {
      socket.getOutputStream().write(new byte[100]);
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
    }
    PeerMessage message = message(1, FingerprintRecords.PLAIN, 10);
    sendAlone(message);
    assertSame(arrived.take(), message);
    assertThat(failures.isRaised()).isFalse();
  }

  @Test
  void aPeerThatIsGoneIsNamed() {
    Exchange.Links links = join(sender, arrived::add);
    receiver.close();
    assertThatThrownBy(() -> links.send(1, message(1, FingerprintRecords.PLAIN, 10)))
        .hasMessageContaining("the worker at " + receiver.address());
  }
}
