package fathom.worker.exchange;

import fathom.model.Explorer;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.Lz4;
import fathom.worker.resource.WorkerFault;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * Encodes a message for the wire. {@code docs/storage.md} has the layout; every number is
 * little-endian.
 */
final class Frames {
  /** The start of a frame, which says how long it is: magic, length, checksum. */
  static final int PREFIX_BYTES = 12;

  /** "FTM" and the format's version. */
  private static final int MAGIC = 'F' | 'T' << 8 | 'M' << 16 | 3 << 24;

  private static final int HEADER_BYTES = PREFIX_BYTES + 24;
  private static final int MAX_BYTES = 1 << 28;
  private static final List<PeerMessage.Kind> KINDS = List.of(PeerMessage.Kind.values());

  private Frames() {}

  /** The length of the frame for a message whose block is sent as {@code packed}. */
  static int lengthBytes(PeerMessage message, byte[] packed) {
    if (message.block().length > MAX_BYTES / 2) {
      throw new WorkerFault("a batch of " + message.block().length + " bytes is too large to send");
    }
    FingerprintRecords records = message.records();
    return HEADER_BYTES + records.size() * recordBytes(records.width()) + packed.length;
  }

  /** Writes a frame to an empty buffer that has room for it. */
  static void write(long epoch, PeerMessage message, byte[] packed, ByteBuf into) {
    int length = lengthBytes(message, packed);
    FingerprintRecords records = message.records();
    ByteBuffer out = into.nioBuffer(0, length).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(MAGIC).putInt(length).putInt(0).putLong(epoch).putInt(message.depth());
    out.putShort((short) records.size()).put((byte) records.width());
    out.put((byte) message.kind().ordinal());
    out.putInt(message.block().length).putFloat(message.place());
    for (int i = 0; i < records.size(); i++) {
      out.putLong(records.high(i)).putInt(records.low(i)).putLong(records.parent(i));
      if (records.width() == FingerprintRecords.RANKED) {
        out.putLong(records.rank(i));
      }
    }
    out.put(packed);
    out.putInt(PREFIX_BYTES - Integer.BYTES, checksum(out));
    into.writerIndex(length);
  }

  /** Reads the length of the next frame from its prefix, without taking anything. */
  static int peekLength(ByteBuf in) {
    if (in.getIntLE(in.readerIndex()) != MAGIC) {
      throw new WorkerFault("it is not in this version's format");
    }
    int length = in.getIntLE(in.readerIndex() + Integer.BYTES);
    if (length < HEADER_BYTES || length > MAX_BYTES) {
      throw new WorkerFault("its length is " + length);
    }
    return length;
  }

  /** A frame that has been read. */
  record Frame(long epoch, PeerMessage message) {}

  /** Reads a buffer that holds exactly one frame. */
  static Frame read(ByteBuf frame) {
    ByteBuffer in = frame.nioBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
    if (in.getInt(PREFIX_BYTES - Integer.BYTES) != checksum(in)) {
      throw new WorkerFault("its checksum is wrong");
    }
    long epoch = in.position(PREFIX_BYTES).getLong();
    int depth = in.getInt();
    int count = in.getShort();
    int width = in.get();
    int kind = Byte.toUnsignedInt(in.get());
    int blockBytes = in.getInt();
    float place = in.getFloat();
    if (kind >= KINDS.size()
        || count < 0
        || count > Explorer.Batch.MAX_STATES
        || (width != FingerprintRecords.PLAIN && width != FingerprintRecords.RANKED)
        || count * recordBytes(width) > in.remaining()
        || blockBytes < in.remaining() - count * recordBytes(width)
        || blockBytes > MAX_BYTES) {
      throw new WorkerFault("its sizes do not add up");
    }
    FingerprintRecords records = readRecords(in, count, width);
    byte[] packed = new byte[in.remaining()];
    in.get(packed);
    byte[] block = Lz4.unpack(packed, blockBytes);
    var message = new PeerMessage(KINDS.get(kind), depth, records, block, place);
    if (message.startsWithCount() && (block.length < 2 * Integer.BYTES || message.states() < 0)) {
      throw new WorkerFault("its block has no count of states");
    }
    return new Frame(epoch, message);
  }

  private static FingerprintRecords readRecords(ByteBuffer in, int count, int width) {
    FingerprintRecords records = new FingerprintRecords(width);
    records.resize(count);
    records.clear();
    for (int row = 0; row < count; row++) {
      records.add(
          in.getLong(),
          in.getInt(),
          row,
          in.getLong(),
          width == FingerprintRecords.RANKED ? in.getLong() : 0);
    }
    return records;
  }

  private static int recordBytes(int width) {
    return width * Long.BYTES - Integer.BYTES;
  }

  private static int checksum(ByteBuffer frame) {
    CRC32C crc = new CRC32C();
    crc.update(frame.duplicate().position(PREFIX_BYTES));
    return (int) crc.getValue();
  }
}
