package fathom.worker.visited;

import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.ChunkReader;
import fathom.worker.checkpoint.files.ChunkWriter;
import fathom.worker.checkpoint.files.ReadAhead;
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
        long digest = write(run, out);
        parts.add(SectionPart.ofRun(shard.number(), run.span().states(), out.endExtent(), digest));
      }
    }
    shard.markSaved();
    return parts;
  }

  /** Returns the digest of what it has written. */
  private static long write(SortedRun run, ChunkWriter out) {
    long digest = 0;
    RunSpan span = run.span();
    out.room(3 * Long.BYTES).putLong(span.states()).putLong(span.first()).putLong(span.last());
    var group = new FingerprintRecords(FingerprintRecords.PLAIN);
    try (MergeSource.Reader reader = run.read()) {
      for (; reader.next(group); group.clear()) {
        ByteBuffer room = out.room(Integer.BYTES + group.size() * STATE_BYTES).putInt(group.size());
        room.position(encode(group.data(), group.size(), room.array(), room.position()));
        digest += group.digest();
      }
    }
    return digest;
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

  /**
   * Cuts a shard from an earlier epoch back to what a checkpoint holds, and returns how many of the
   * checkpoint's parts it then has. A run stays only if it has exactly the states of the next
   * parts, by their number and their digest. The first that does not goes, and so do all newer
   * ones: it has states from after the checkpoint, or from a search that was rolled back.
   */
  static int match(VisitedShard shard, List<SectionPart> parts) {
    int keptRuns = 0;
    int keptParts = 0;
    for (SortedRun run : shard.runs()) {
      long states = 0;
      long digest = 0;
      int end = keptParts;
      for (; end < parts.size() && states < run.span().states(); end++) {
        Long known = parts.get(end).digest();
        if (known == null) {
          break;
        }
        states += parts.get(end).states();
        digest += known;
      }
      if (states != run.span().states() || digest != run.digest()) {
        break;
      }
      keptRuns++;
      keptParts = end;
    }
    shard.truncate(keptRuns);
    shard.markSaved();
    return keptParts;
  }

  /** How much memory the parts would take as runs. */
  static long memoryBytesOf(List<SectionPart> parts) {
    return parts.stream().mapToLong(part -> MemoryRun.bytesOf(part.states())).sum();
  }

  /** The newest parts go to memory, as far as they fit. Returns how many go to disk. */
  private static int storedCount(List<SectionPart> parts, long roomBytes) {
    int stored = 0;
    while (stored < parts.size()
        && memoryBytesOf(parts.subList(stored, parts.size())) > roomBytes) {
      stored++;
    }
    return stored;
  }

  /** The parts that make each run of a restore, and so are read side by side. */
  static List<List<SectionPart>> groups(List<SectionPart> parts, long roomBytes) {
    int stored = storedCount(parts, roomBytes);
    List<List<SectionPart>> groups = new ArrayList<>();
    for (int from = 0; from < stored; from += MERGED_PARTS) {
      groups.add(parts.subList(from, Math.min(stored, from + MERGED_PARTS)));
    }
    parts.subList(stored, parts.size()).forEach(part -> groups.add(List.of(part)));
    return groups;
  }

  /** Adds the parts to the shard's runs, and returns them with the digests that older ones lack. */
  static List<SectionPart> restore(
      VisitedShard shard,
      List<SectionPart> parts,
      long roomBytes,
      long filterLimitBytes,
      ReadAhead source,
      MergeBuffers buffers) {
    int stored = storedCount(parts, roomBytes);
    double storedStates =
        (double) shard.states()
            + parts.subList(0, stored).stream().mapToDouble(SectionPart::states).sum();
    List<SectionPart> restored = new ArrayList<>();
    for (List<SectionPart> group : groups(parts, roomBytes)) {
      List<Opened> inputs = group.stream().map(part -> new Opened(part, source)).toList();
      if (restored.size() < stored) {
        shard.appendStored(inputs, filterLimitBytes / storedStates, buffers);
      } else {
        shard.append(buffers.mergeInMemory(inputs));
      }
      inputs.forEach(input -> restored.add(input.withDigest()));
    }
    shard.markSaved();
    return restored;
  }

  /** A part that is being read. */
  private static final class Opened implements MergeSource, MergeSource.Reader {
    private final SectionPart part;
    private final ChunkReader in;
    private final RunSpan span;
    private long statesRead;
    private long lastHigh;
    private long digest;

    Opened(SectionPart part, ReadAhead source) {
      this.part = part;
      in = new ChunkReader(source, part.firstExtent());
      ByteBuffer item = in.next(3 * Long.BYTES);
      span = new RunSpan(item.getLong(), item.getLong(), item.getLong());
      in.require(span.states() == part.states() && span.first() <= span.last(), "a wrong span");
      lastHigh = span.first();
    }

    /** The part, once it has been read to its end. */
    SectionPart withDigest() {
      return SectionPart.ofRun(part.firstShard(), part.states(), part.firstExtent(), digest);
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
        in.require(part.digest() == null || part.digest() == digest, "a wrong digest");
        return false;
      }
      into.resize(in.nextCount(STATE_BYTES));
      ByteBuffer item = in.next((long) into.size() * STATE_BYTES);
      item.position(decode(item.array(), item.position(), into.data(), into.size()));
      statesRead += into.size();
      digest += into.digest();
      for (int i = 0; i < into.size(); i++) {
        in.require(lastHigh <= into.high(i) && into.high(i) <= span.last(), "states out of order");
        lastHigh = into.high(i);
      }
      return true;
    }

    @Override
    public void close() {}
  }
}
