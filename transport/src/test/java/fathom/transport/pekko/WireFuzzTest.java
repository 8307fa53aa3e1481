package fathom.transport.pekko;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.model.Coverage;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.control.ShardMap;
import fathom.protocol.liveness.CycleTask;
import java.io.NotSerializableException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A changed message arrives as a value, or is refused as unreadable, in little memory. */
class WireFuzzTest {
  private static final long MOST_BYTES = 16 << 20;
  private static final String SIGNS = "0123456789-.e\"{}[],:";
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static final ControlCodec CODEC = new ControlCodec();
  private static final MessageSerializer SERIALIZER = new MessageSerializer();

  static Stream<Object> values() {
    var sources = new Sources("M", Map.of("M", "text"), "M.cfg", "", List.of("N=1"), List.of());
    var job = new Job(sources, -3, true, 4, Job.UNBOUNDED, null);
    return Stream.of(
        new ControlMessage.Hello("worker", "actor", 1, "host:1"),
        new ControlMessage.Leave("worker"),
        new Command.Load(7, job, ShardMap.even(4, List.of("a:1", "b:2")), 1, false),
        new Command.Superstep(
            7, 1, 2, new CycleTask.FindPath(3, new long[] {4}, new long[0], new long[] {5}), 6),
        new Report.Expanded(
            WorkerStatus.of(7), 3, new long[] {1, 2}, 4, 1, true, List.of(), Coverage.NONE));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aChangedMessageArrivesOrIsRefused(Object value) throws NotSerializableException {
    Object message = value instanceof ControlMessage ? value : CODEC.encode("w", 1, value).get(0);
    String manifest = SERIALIZER.manifest(message);
    byte[] good = SERIALIZER.toBinary(message);
    Class<?> type = value instanceof Command ? Command.class : Report.class;
    read(good, manifest, type);
    var random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      int at = random.nextInt(good.length);
      byte[] bytes = Arrays.copyOf(good, random.nextInt(8) == 0 ? at + 1 : good.length);
      int sign = SIGNS.charAt(random.nextInt(SIGNS.length()));
      bytes[at] = (byte) (random.nextBoolean() ? sign : random.nextInt());
      long before = THREADS.getCurrentThreadAllocatedBytes();
      try {
        read(bytes, manifest, type);
      } catch (NotSerializableException | UncheckedIOException unreadable) {
        refused++;
      }
      assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MOST_BYTES);
    }
    assertThat(refused).isPositive();
  }

  private static void read(byte[] bytes, String manifest, Class<?> type)
      throws NotSerializableException {
    if (SERIALIZER.fromBinary(bytes, manifest) instanceof ControlMessage.Part part) {
      assertThat(part.index()).isBetween(0, part.count() - 1);
      new MessageAssembler()
          .add(part)
          .ifPresent(whole -> assertThat(CODEC.decode(whole, type)).isInstanceOf(type));
    }
  }
}
