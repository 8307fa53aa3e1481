package fathom.worker.visited;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.CheckpointFiles;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.records.FingerprintRecords;
import fathom.worker.resource.PagePool;
import fathom.worker.visited.run.MemoryRun;
import fathom.worker.visited.run.MergeSource;
import fathom.worker.visited.run.RunSpan;
import fathom.worker.visited.run.SortedRun;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * A shard's runs as parts of a checkpoint. A part is one run as it was when it was saved: its span,
 * and then groups of states, each a count and 20 bytes a state.
 *
 * <p>Runs and parts both list the shard's states from the oldest on. So a run that starts and ends
 * at the same positions in that order as some parts holds exactly their states, and is not written
 * again.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every chunk is made by ByteBuffer.allocate.
final class SavedRuns {
  /** A run that was merged from more parts than this is written anew, to keep the parts few. */
  private static final int MAX_PARTS = 16;

  /** How many parts a restore reads at once, to make one stored run of them. */
  private static final int MERGED_PARTS = 8;

  private static final int STATE_BYTES = 20;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private SavedRuns() {}

  static List<SectionPart> save(VisitedShard shard, List<SectionPart> saved, ChunkWriter out) {
    List<SectionPart> parts = new ArrayList<>();
    long runEnd = 0;
    long partEnd = 0;
    int next = 0;
    for (SortedRun run : shard.runs()) {
      boolean startsAlike = partEnd == runEnd;
      int first = next;
      runEnd += run.span().states();
      while (next < saved.size() && partEnd < runEnd) {
        partEnd += saved.get(next++).states();
      }
      if (startsAlike && partEnd == runEnd && next - first <= MAX_PARTS) {
        parts.addAll(saved.subList(first, next));
      } else {
        write(run, out);
        int number = shard.number();
        parts.add(new SectionPart(number, number, run.span().states(), List.of(out.endExtent())));
      }
    }
    shard.markSaved();
    return parts;
  }

  private static void write(SortedRun run, ChunkWriter out) {
    RunSpan span = run.span();
    out.room(3 * Long.BYTES).putLong(span.states()).putLong(span.first()).putLong(span.last());
    var group = new FingerprintRecords(FingerprintRecords.PLAIN);
    try (MergeSource.Reader reader = run.read()) {
      for (; reader.next(group); group.clear()) {
        ByteBuffer room = out.room(Integer.BYTES + group.size() * STATE_BYTES).putInt(group.size());
        room.position(encode(group.data(), group.size(), room.array(), room.position()));
      }
    }
  }

  private static int encode(long[] records, int states, byte[] into, int from) {
    int at = from;
    for (int i = 0;
        i < states * FingerprintRecords.PLAIN;
        i += FingerprintRecords.PLAIN, at += STATE_BYTES) {
      LONGS.set(into, at, records[i]);
      INTS.set(into, at + Long.BYTES, (int) (records[i + 1] >> 32));
      LONGS.set(into, at + Long.BYTES + Integer.BYTES, records[i + 2]);
    }
    return at;
  }

  private static int decode(byte[] bytes, int from, long[] records, int states) {
    int at = from;
    for (int i = 0;
        i < states * FingerprintRecords.PLAIN;
        i += FingerprintRecords.PLAIN, at += STATE_BYTES) {
      records[i] = (long) LONGS.get(bytes, at);
      records[i + 1] = (long) (int) INTS.get(bytes, at + Long.BYTES) << 32;
      records[i + 2] = (long) LONGS.get(bytes, at + Long.BYTES + Integer.BYTES);
    }
    return at;
  }

  /** Puts the newest parts in memory, as far as they fit, and the others on disk. */
  static void restore(
      VisitedShard shard,
      List<SectionPart> parts,
      long memoryLimitBytes,
      long filterLimitBytes,
      CheckpointFiles files,
      MergeBuffers buffers) {
    int stored = parts.size();
    for (long bytes = 0; stored > 0; stored--) {
      bytes += MemoryRun.bytesOf(parts.get(stored - 1).states());
      if (bytes > memoryLimitBytes) {
        break;
      }
    }
    double storedStates = parts.subList(0, stored).stream().mapToDouble(SectionPart::states).sum();
    for (int from = 0; from < stored; from += MERGED_PARTS) {
      List<Opened> inputs = new ArrayList<>();
      try {
        for (SectionPart part : parts.subList(from, Math.min(stored, from + MERGED_PARTS))) {
          inputs.add(new Opened(part, files));
        }
        shard.appendStored(inputs, filterLimitBytes / storedStates, buffers);
      } finally {
        inputs.forEach(Opened::close);
      }
    }
    for (SectionPart part : parts.subList(stored, parts.size())) {
      try (var input = new Opened(part, files)) {
        shard.append(buffers.mergeInMemory(List.of(input)));
      }
    }
    shard.markSaved();
  }

  /** A part that is being read. */
  private static final class Opened implements MergeSource, MergeSource.Reader {
    private final ChunkReader in;
    private final RunSpan span;
    private long statesRead;
    private long lastHigh;

    Opened(SectionPart part, CheckpointFiles files) {
      in = new ChunkReader(files, part.extents().get(0));
      try {
        ByteBuffer item = in.next(3 * Long.BYTES);
        span = new RunSpan(item.getLong(), item.getLong(), item.getLong());
        in.require(span.states() == part.states() && span.first() <= span.last(), "a wrong span");
        lastHigh = span.first();
      } catch (RuntimeException e) {
        in.close();
        throw e;
      }
    }

    @Override
    public RunSpan span() {
      return span;
    }

    @Override
    public Reader consume(PagePool.Local pool) {
      return this;
    }

    @Override
    public boolean next(FingerprintRecords into) {
      if (!in.hasNext()) {
        in.require(statesRead == span.states(), "a wrong number of states");
        return false;
      }
      into.resize(in.nextCount(STATE_BYTES));
      ByteBuffer item = in.next((long) into.size() * STATE_BYTES);
      item.position(decode(item.array(), item.position(), into.data(), into.size()));
      statesRead += into.size();
      for (int i = 0; i < into.size(); i++) {
        in.require(lastHigh <= into.high(i) && into.high(i) <= span.last(), "states out of order");
        lastHigh = into.high(i);
      }
      return true;
    }

    @Override
    public void close() {
      in.close();
    }
  }
}
