package fathom.model.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.Place;
import fathom.model.Trace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a large trace, compressed in chunks. Neighbouring states are much alike, so a step
 * takes some tens of bytes in place of a kilobyte of objects. Only the chunk that was read last is
 * unpacked, which suits a reader that goes through the steps in order.
 */
public final class PackedSteps extends AbstractList<Trace.Step> implements RandomAccess {
  /**
   * The version of a chunk's encoding, which stored results carry. Format 2 has added {@link
   * #MOVE_WITH_CHOICES}, so one reader serves both.
   */
  public static final int FORMAT = 2;

  private static final int NO_MOVE = 0;
  private static final int MOVE_WITH_CHOICES = 2;

  private static final int CHUNK_BYTES = 256 << 10;

  private final List<Chunk> chunks;

  /** The index of each chunk's first step, and last the number of all steps. */
  private final int[] starts;

  private volatile Unpacked latest = new Unpacked(-1, List.of());

  /** So many steps, encoded and deflated. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Chunk(int steps, byte[] bytes) {}

  private record Unpacked(int chunk, List<Trace.Step> steps) {}

  public PackedSteps(List<Chunk> chunks) {
    this.chunks = List.copyOf(chunks);
    starts = new int[chunks.size() + 1];
    for (int i = 0; i < chunks.size(); i++) {
      starts[i + 1] = starts[i] + chunks.get(i).steps();
    }
  }

  public List<Chunk> chunks() {
    return chunks;
  }

  @Override
  public int size() {
    return starts[chunks.size()];
  }

  @Override
  public Trace.Step get(int index) {
    int found = Arrays.binarySearch(starts, index);
    int chunk = found >= 0 ? found : -found - 2;
    Unpacked known = latest;
    if (known.chunk() != chunk) {
      known = new Unpacked(chunk, unpack(chunks.get(chunk)));
      latest = known;
    }
    return known.steps().get(index - starts[chunk]);
  }

  /** Collects steps. A trace of less than one chunk stays a plain list. */
  public static final class Builder {
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Trace.Step> open = new ArrayList<>();
    private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();

    public void add(Trace.Step step) {
      open.add(step);
      try {
        write(step, new DataOutputStream(encoded));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (encoded.size() >= CHUNK_BYTES) {
        seal();
      }
    }

    private void seal() {
      var packed = new ByteArrayOutputStream();
      try (var out = new DeflaterOutputStream(packed)) {
        encoded.writeTo(out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      chunks.add(new Chunk(open.size(), packed.toByteArray()));
      open.clear();
      encoded.reset();
    }

    public List<Trace.Step> build() {
      if (chunks.isEmpty()) {
        return List.copyOf(open);
      }
      if (!open.isEmpty()) {
        seal();
      }
      return new PackedSteps(chunks);
    }
  }

  private static void write(Trace.Step step, DataOutputStream out) throws IOException {
    write(step.action(), out);
    for (List<Trace.Variable> variables : List.of(step.state(), step.unaliased())) {
      out.writeInt(variables.size());
      for (Trace.Variable variable : variables) {
        write(variable.name(), out);
        write(variable.text(), out);
        write(variable.itf(), out);
      }
    }
    Trace.Move move = step.move();
    out.writeByte(move == null ? NO_MOVE : MOVE_WITH_CHOICES);
    if (move != null) {
      write(move.name(), out);
      out.writeInt(move.arguments().size());
      for (String argument : move.arguments()) {
        write(argument, out);
      }
      write(move.place(), out);
      write(move.comment(), out);
      write(move.actionPlace(), out);
      out.writeInt(move.choices().size());
      for (Trace.Term choice : move.choices()) {
        write(choice.text(), out);
        write(choice.value(), out);
      }
    }
    out.writeInt(step.changes().size());
    for (Trace.Change change : step.changes()) {
      write(change.path(), out);
      write(change.kind().name(), out);
      write(change.before(), out);
      write(change.after(), out);
    }
  }

  private static void write(Place place, DataOutputStream out) throws IOException {
    write(place.file(), out);
    out.writeInt(place.line());
    out.writeInt(place.column());
    out.writeInt(place.endLine());
    out.writeInt(place.endColumn());
  }

  private static void write(String text, DataOutputStream out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static List<Trace.Step> unpack(Chunk chunk) {
    try (var inflated = new InflaterInputStream(new ByteArrayInputStream(chunk.bytes()))) {
      var in = new DataInputStream(new ByteArrayInputStream(inflated.readAllBytes()));
      return list(chunk.steps(), () -> step(in));
    } catch (IOException e) {
      throw new UncheckedIOException("the steps of a trace are damaged", e);
    }
  }

  private static Trace.Step step(DataInputStream in) throws IOException {
    Reader<Trace.Variable> variable = () -> new Trace.Variable(text(in), text(in), text(in));
    Reader<Trace.Change> change =
        () -> new Trace.Change(text(in), Trace.Change.Kind.valueOf(text(in)), text(in), text(in));
    return new Trace.Step(
        text(in),
        list(in.readInt(), variable),
        list(in.readInt(), variable),
        move(in),
        list(in.readInt(), change));
  }

  private static Trace.@Nullable Move move(DataInputStream in) throws IOException {
    int kind = in.readByte();
    if (kind == NO_MOVE) {
      return null;
    }
    return new Trace.Move(
        text(in),
        list(in.readInt(), () -> text(in)),
        place(in),
        text(in),
        place(in),
        list(
            kind == MOVE_WITH_CHOICES ? in.readInt() : 0,
            () -> new Trace.Term(text(in), text(in))));
  }

  private static Place place(DataInputStream in) throws IOException {
    return new Place(text(in), in.readInt(), in.readInt(), in.readInt(), in.readInt());
  }

  private static String text(DataInputStream in) throws IOException {
    return new String(in.readNBytes(in.readInt()), UTF_8);
  }

  private static <T> List<T> list(int count, Reader<T> reader) throws IOException {
    List<T> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(reader.read());
    }
    return items;
  }

  private interface Reader<T> {
    T read() throws IOException;
  }
}
