package fathom.coordinator.jobs;

import fathom.protocol.WorkerStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The first lines that a job's spec has printed. Any thread may use it. */
final class PrintedLines {
  private static final int MAX_LINES = 10_000;
  private static final int MAX_CHARS = 4 << 20;

  private final List<String> lines = new ArrayList<>();
  private long chars;
  private long droppedLines;

  /** Goes on from the text of an earlier run. */
  PrintedLines(String text) {
    text.lines().forEach(this::add);
  }

  synchronized void add(WorkerStatus status) {
    droppedLines += status.droppedLines();
    status.printed().stream().flatMap(String::lines).forEach(this::add);
  }

  private void add(String line) {
    chars += line.length();
    if (lines.size() < MAX_LINES && chars <= MAX_CHARS) {
      lines.add(line);
    } else {
      droppedLines++;
    }
  }

  synchronized List<String> from(int first) {
    return List.copyOf(lines.subList(Math.min(first, lines.size()), lines.size()));
  }

  synchronized String text() {
    String kept = lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    return droppedLines == 0
        ? kept
        : kept + "(Left out " + droppedLines + " more lines of Print output.)\n";
  }
}
