package fathom.worker.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.worker.frontier.StolenWork;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.Lz4;
import fathom.worker.resource.WorkerFault;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.lang.management.ManagementFactory;
import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A changed frame gives a message or a fault, in little memory, even if its checksum is right. */
class FrameFuzzTest {
  private static final long MOST_BYTES = 4 << 20;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @ParameterizedTest
  @EnumSource
  void aChangedFrameGivesAMessageOrAFault(PeerMessage.Kind kind) {
    var random = new Random(kind.ordinal());
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      ByteBuf frame = frameOf(kind, random);
      read(frame);
      change(frame, random);
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        read(frame);
      } catch (WorkerFault fault) {
        assertThat(fault.getMessage()).doesNotContain("java.");
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
    }
    assertThat(refused).isPositive();
  }

  private static ByteBuf frameOf(PeerMessage.Kind kind, Random random) {
    var records =
        new FingerprintRecords(
            random.nextBoolean() ? FingerprintRecords.PLAIN : FingerprintRecords.RANKED);
    for (int row = random.nextInt(3); row > 0; row--) {
      records.add(random.nextLong(), random.nextInt(), row, random.nextLong(), row);
    }
    byte[] block = new byte[16 + random.nextInt(200)];
    block[4] = 9;
    var message = new PeerMessage(kind, 3, records, block, 0.5f);
    byte[] packed = random.nextBoolean() ? Lz4.pack(block) : block;
    ByteBuf frame = Unpooled.buffer(Frames.lengthBytes(message, packed));
    Frames.write(7, message, packed, frame);
    return frame;
  }

  private static void change(ByteBuf frame, Random random) {
    int length = frame.readableBytes();
    if (random.nextInt(8) == 0) {
      length = Frames.PREFIX_BYTES + random.nextInt(length - Frames.PREFIX_BYTES);
      frame.writerIndex(length).setIntLE(Integer.BYTES, length);
    }
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      frame.setByte(random.nextInt(length), random.nextInt(random.nextBoolean() ? 16 : 256));
    }
    var crc = new CRC32C();
    crc.update(frame.nioBuffer(Frames.PREFIX_BYTES, length - Frames.PREFIX_BYTES));
    frame.setIntLE(Frames.PREFIX_BYTES - Integer.BYTES, (int) crc.getValue());
  }

  private static void read(ByteBuf frame) {
    int length = Frames.peekLength(frame);
    if (length <= frame.readableBytes()) {
      PeerMessage message = Frames.read(frame.slice(0, length)).message();
      assertThat(message.states()).isNotNegative();
      if (message.kind() == PeerMessage.Kind.STOLEN_WORK) {
        assertThat(StolenWork.decode(message.block()).rows()).isNotNegative();
      }
    }
  }
}
