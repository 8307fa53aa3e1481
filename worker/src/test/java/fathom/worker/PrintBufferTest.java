package fathom.worker;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.toy.Grid;
import fathom.model.toy.Toy;
import fathom.protocol.Usage;
import fathom.protocol.WorkerStatus;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrintBufferTest {
  private final AtomicLong nanos = new AtomicLong();
  private final PrintBuffer printer = new PrintBuffer(nanos::get);

  private WorkerStatus print(int lines) {
    IntStream.range(0, lines).forEach(i -> printer.accept("line " + i));
    return printer.takeStatus(1, Usage.NONE);
  }

  @Test
  void outputTravelsInTheReportWithACountOfWhatDidNotFit(@TempDir Path dir) {
    Worker.Options options = new Worker.Options(dir, 1, WorkerTest.AMPLE_BYTES, 0, false);
    try (WorkerGroup group = new WorkerGroup(1, options, PrintBufferTest::chatty)) {
      Report report = group.start(1).ask(0, new Command.CheckAssumptions(group.epoch)).join();
      assertThat(report.status().printed()).hasSize(1000).startsWith("0", "1");
      assertThat(report.status().droppedLines()).isEqualTo(234);
    }
  }

  private static Toy chatty(Consumer<String> out) {
    return new Grid(1, 2) {
      @Override
      public void checkAssumptions() {
        IntStream.range(0, 1234).forEach(i -> out.accept(Integer.toString(i)));
      }
    };
  }

  @Test
  void frequentReportsDoNotLiftTheRate() {
    for (int report = 0; report < PrintBuffer.BURST_LINES / 100; report++) {
      assertThat(print(100).droppedLines()).isZero();
    }
    assertThat(print(100).droppedLines()).isEqualTo(100);
    nanos.addAndGet(250_000_000);
    assertThat(print(900).printed()).hasSize(PrintBuffer.LINES_PER_SECOND / 4);
  }

  @Test
  void aHugeLineIsCutAndSaysSo() {
    printer.accept("x".repeat(PrintBuffer.MAX_LINE_CHARS + 7));
    assertThat(print(0).printed().get(0)).endsWith("x... (7 more characters)");
  }
}
