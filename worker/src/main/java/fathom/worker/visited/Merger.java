package fathom.worker.visited;

import fathom.worker.resource.Fault;
import fathom.worker.resource.Records;
import fathom.worker.resource.Scale;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges runs a bucket at a time: it takes each run's part of the bucket, and sorts them together.
 * That fits the processor's first cache, and costs the same for any number of runs.
 */
final class Merger {
  /** The mean number of states in a bucket. */
  static final int BUCKET_STATES = 1024;

  private final Sorter sorter = new Sorter();
  private final Records gathered = new Records(Records.PLAIN);
  private final Records sorted = new Records(Records.PLAIN);

  static Scale bucketsOf(Span span) {
    return new Scale(span.first(), span.last(), Math.toIntExact(span.states() / BUCKET_STATES + 1));
  }

  /** Uses the runs up, and hands over every bucket of the scale in order. */
  void merge(List<? extends Source> runs, Scale scale, Workbench bench, Consumer<Records> out) {
    List<Input> inputs = new ArrayList<>();
    long states = 0;
    try {
      runs.forEach(run -> inputs.add(new Input(run.consume(bench))));
      for (int bucket = 0; bucket < scale.slots(); bucket++) {
        gathered.clear();
        for (Input input : inputs) {
          input.take(scale, bucket, gathered);
        }
        Records result = gathered;
        if (inputs.size() > 1) {
          sorter.sort(gathered, sorted);
          result = sorted;
        }
        states += result.size();
        out.accept(result);
      }
    } finally {
      inputs.forEach(input -> input.reader.close());
    }
    if (states != Span.of(runs).states()) {
      throw new Fault("a merge of " + Span.of(runs).states() + " visited states gave " + states);
    }
  }

  private static final class Input {
    private final Source.Reader reader;
    private final Records ahead = new Records(Records.PLAIN);
    private int at;

    Input(Source.Reader reader) {
      this.reader = reader;
    }

    void take(Scale scale, int bucket, Records into) {
      do {
        int end = endOf(scale, bucket);
        into.addAll(ahead.data(), at, end - at);
        at = end;
      } while (at == ahead.size() && refill());
    }

    private int endOf(Scale scale, int bucket) {
      int from = at;
      int to = ahead.size();
      while (from < to) {
        int middle = (from + to) >>> 1;
        if (scale.slot(ahead.high(middle)) <= bucket) {
          from = middle + 1;
        } else {
          to = middle;
        }
      }
      return from;
    }

    private boolean refill() {
      ahead.clear();
      at = 0;
      return reader.next(ahead);
    }
  }
}
